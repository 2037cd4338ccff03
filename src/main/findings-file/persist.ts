import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../errors.js';
import { causeOf, readInput } from '../read-input.js';
import type { Destination } from './destination.js';
import { instant } from './document.js';

/** Writes the file, and returns what the user must be told. */
export function persistFindings(document: string, { folder, memoryRoot, reason }: Destination, now: Date): string[] {
  try {
    const notes = memoryRoot === null ? [] : guard(memoryRoot);
    mkdirSync(folder, { recursive: true });
    const stem = join(folder, `${instant(now).replace(/[-:]/g, '')}-cant-fail-tests`);
    return [...notes, `wrote ${writeUnderFreeName(stem, document)} (${reason}).`];
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`cannot write a findings file in ${folder}: ${causeOf(error)}.`);
  }
}

/** Keeps findings files out of commits, without editing any file of the user's. */
function guard(memoryRoot: string): string[] {
  if (isIgnoredWhole(memoryRoot)) return [];
  const path = join(memoryRoot, '.gitignore');
  if (existsSync(path)) {
    throw new InputError(`no findings file was written: ${path} needs a line "*", so that git ignores the folder.`);
  }
  mkdirSync(memoryRoot, { recursive: true });
  writeFileSync(path, '*\n', { flag: 'wx' });
  return [`created ${path} with "*", so that git ignores the folder.`];
}

/** A folder of `--findings-dir` can lie below a memory root that has its guard already. */
function isIgnoredWhole(folder: string): boolean {
  if (existsSync(join(folder, '.git')) || dirname(folder) === folder) return false;
  const path = join(folder, '.gitignore');
  return (existsSync(path) && /^\* *$/m.test(readInput(path, 'ignore file'))) || isIgnoredWhole(dirname(folder));
}

function writeUnderFreeName(stem: string, document: string): string {
  for (let attempt = 1; ; attempt++) {
    const path = attempt === 1 ? `${stem}.md` : `${stem}-${attempt}.md`;
    try {
      writeFileSync(path, document, { flag: 'wx' });
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}
