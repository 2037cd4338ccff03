/** Runs one read: starts the runner outside the repository, and returns a valid answer or an error. */
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import { onExit } from '../../system/cleanup.js';
import { pathBelow } from '../../system/paths.js';
import { causeOf, oneLine } from '../../system/read-input.js';
import { type ProcessResult, runProcess, singleQuoted } from '../../system/run-process.js';
import { parseReply, type Read } from './reply.js';
import type { Runner } from './runners.js';

export type Answer = { read: Read } | { error: string };

export interface AskOptions {
  runner: Runner;
  /** The top of the scanned repository. */
  top: string;
  timeoutMs: number;
}

/** Only this much of the end of a runner's stdout is kept. */
const MAX_STDOUT = 2 ** 22;
const MAX_QUOTED = 300;

export async function ask(prompt: string, options: AskOptions): Promise<Answer> {
  const first = await attempt(prompt, options);
  if (!('fault' in first)) return first;
  const reminder = `An earlier reply to this could not be used (${first.fault}). Keep to the format.\n`;
  const second = await attempt(`${prompt}\n${reminder}`, options);
  if (!('fault' in second)) return second;
  const quotation = second.reply.trim() && `. It ended: ${ending(second.reply)}`;
  return { error: `the reply was malformed twice: ${second.fault}${quotation}` };
}

async function attempt(prompt: string, options: AskOptions): Promise<Answer | { fault: string; reply: string }> {
  const { stdout, output, exitCode, timedOut } = await run(prompt, options);
  const tooSlow = { error: `the runner timed out after ${options.timeoutMs / 1000} s` };
  let reply: string;
  try {
    reply = options.runner.extract(stdout);
  } catch (error) {
    return timedOut ? tooSlow : { error: `the runner failed: ${ending((error as Error).message ?? String(error))}` };
  }
  const parsed = parseReply(reply);
  // A valid answer is kept even if the runner then hangs, since it has been paid for.
  if (timedOut) return 'read' in parsed ? parsed : tooSlow;
  if (exitCode === 0) return 'read' in parsed ? parsed : { ...parsed, reply };
  const how = exitCode === null ? 'was ended by a signal' : `exited with ${exitCode}`;
  return { error: [`the runner ${how}`, ending(output)].filter(Boolean).join(': ') };
}

async function run(input: string, { runner, top, timeoutMs }: AskOptions): Promise<ProcessResult & { stdout: string }> {
  const { command, args, shell, model, env } = withAbsolutePaths(runner);
  const cwd = emptyFolderOutside(top);
  const remove = () => rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  const stopWatching = onExit(remove);
  let stdout = '';
  try {
    const result = await runProcess(command, args, {
      cwd,
      input,
      shell,
      timeoutMs,
      env: { ...env, PWD: cwd, USELESS_MODEL: model },
      whenMissing: `${command} is not installed, or not on the PATH. Choose another --runner, or give a --command.`,
      onStdout(text) {
        stdout = (stdout + text).slice(-MAX_STDOUT);
      },
    });
    return { ...result, stdout };
  } finally {
    stopWatching();
    remove();
  }
}

/** Agents obey the hooks, settings and instruction files of the folder that they start in, and of those above it. */
function emptyFolderOutside(top: string): string {
  try {
    const parent = realpathSync.native(tmpdir());
    if (pathBelow(top, parent) !== null) throw new Error('it is inside the scanned repository');
    return mkdtempSync(join(parent, 'useless-read-'));
  } catch (error) {
    throw new InputError(`cannot start the runner in ${tmpdir()}: ${causeOf(error)}. Set TMPDIR to another folder.`);
  }
}

function ending(text: string): string {
  const line = oneLine(text.slice(-4 * MAX_QUOTED)).trim();
  return line.length > MAX_QUOTED ? `…${line.slice(-MAX_QUOTED)}` : line;
}

/** A word of a command line, quotes included. `=` ends one too, for `--config=model.json`. */
const SHELL_WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\|&;<>()=])+/g;
const QUOTING = process.platform === 'win32' ? /"([^"]*)"/g : /'([^']*)'|"([^"]*)"|\\(.)/g;

/** A runner starts in an empty folder, so the relative paths in its command are made absolute first. */
function withAbsolutePaths(runner: Runner): Runner {
  const { command, args, shell } = runner;
  return {
    ...runner,
    command: shell ? absolutizeLine(command) : (absolutePath(command, true) ?? command),
    args: args.map((arg) => absolutePath(arg, false) ?? arg),
  };
}

function absolutizeLine(line: string): string {
  return line.replace(SHELL_WORD, (word: string, offset: number) => {
    const isProgram = /(?:^|[|&;(])\s*$/.test(line.slice(0, offset));
    const path = absolutePath(
      word.replace(QUOTING, (_, ...groups) => groups.slice(0, -2).join('')),
      isProgram,
    );
    return path === undefined ? word : quoted(path);
  });
}

/** A program without a slash is looked up on PATH. An argument needs a slash or an extension to count as a path. */
function absolutePath(word: string, isProgram: boolean): string | undefined {
  const looksLikePath = /[\\/]/.test(word) || (!isProgram && /\.\w+$/.test(word));
  return looksLikePath && !isAbsolute(word) && existsSync(word) ? resolve(word) : undefined;
}

function quoted(path: string): string {
  return process.platform === 'win32' ? `"${path}"` : singleQuoted(path);
}
