import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../../../shared/errors.js';
import { causeOf, readInput } from '../../../system/read-input.js';
import { saveNew } from '../../../system/write-output.js';
import type { Destination } from './destination.js';
import { instant } from './document.js';

/** Writes the file, and returns what the user must be told. */
export async function persistFindings(document: string, destination: Destination, now: Date): Promise<string[]> {
  const { folder, memoryRoot, reason } = destination;
  try {
    const notes = memoryRoot === null ? [] : await guard(memoryRoot);
    mkdirSync(folder, { recursive: true });
    const stem = join(folder, `${instant(now).replace(/[-:]/g, '')}-cant-fail-tests`);
    return [...notes, `wrote ${await writeUnderFreeName(stem, document)} (${reason}).`];
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`cannot write a findings file in ${folder}: ${causeOf(error)}.`);
  }
}

/** Keeps findings files out of commits, without editing any file of the user's. */
async function guard(memoryRoot: string): Promise<string[]> {
  if (isIgnoredWhole(memoryRoot)) return [];
  const path = join(memoryRoot, '.gitignore');
  mkdirSync(memoryRoot, { recursive: true });
  if (await saveNew(path, '*\n')) return [`created ${path} with "*", so that git ignores the folder.`];
  // Another run may just have written it.
  if (isIgnoredWhole(memoryRoot)) return [];
  throw new InputError(`no findings file was written: ${path} needs a line "*", so that git ignores the folder.`);
}

/** A folder of `--findings-dir` can lie below a memory root that has its guard already. */
function isIgnoredWhole(folder: string): boolean {
  if (existsSync(join(folder, '.git')) || dirname(folder) === folder) return false;
  const path = join(folder, '.gitignore');
  return (existsSync(path) && /^\* *$/m.test(readInput(path, 'ignore file'))) || isIgnoredWhole(dirname(folder));
}

async function writeUnderFreeName(stem: string, document: string): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    const path = attempt === 1 ? `${stem}.md` : `${stem}-${attempt}.md`;
    if (await saveNew(path, document)) return path;
  }
}
