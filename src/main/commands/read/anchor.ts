/** A runner starts in an empty folder, so the relative paths in its command are made absolute first. */

import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { singleQuoted } from '../../system/run-process.js';
import type { Runner } from './runners.js';

/** A word of a command line, quotes included. `=` ends one too, for `--config=model.json`. */
const SHELL_WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\|&;<>()=])+/g;
const QUOTING = process.platform === 'win32' ? /"([^"]*)"/g : /'([^']*)'|"([^"]*)"|\\(.)/g;

export function anchored(runner: Runner): Runner {
  const { command, args, shell } = runner;
  return {
    ...runner,
    command: shell ? anchoredLine(command) : (absolutePath(command, true) ?? command),
    args: args.map((arg) => absolutePath(arg, false) ?? arg),
  };
}

function anchoredLine(line: string): string {
  return line.replace(SHELL_WORD, (word: string, offset: number) => {
    const isProgram = /(?:^|[|&;(])\s*$/.test(line.slice(0, offset));
    const path = absolutePath(
      word.replace(QUOTING, (_, ...groups) => groups.slice(0, -2).join('')),
      isProgram,
    );
    return path === undefined ? word : quoted(path);
  });
}

/** A program without a slash is one on the PATH, and a plain word is no path even if a file has that name. */
function absolutePath(word: string, isProgram: boolean): string | undefined {
  const looksLikePath = /[\\/]/.test(word) || (!isProgram && /\.\w+$/.test(word));
  return looksLikePath && !isAbsolute(word) && existsSync(word) ? resolve(word) : undefined;
}

function quoted(path: string): string {
  return process.platform === 'win32' ? `"${path}"` : singleQuoted(path);
}
