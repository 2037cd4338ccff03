/** The `--out` file. Reads cost money, so it is never half written, and nothing is ever dropped from it. */

import { randomUUID } from 'node:crypto';
import { accessSync, constants, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../errors.js';
import { causeOf, readJsonInput } from '../read-input.js';
import { printableJson } from '../report/inert.js';
import { checkWritable } from '../report/output.js';
import { byRating, type FileRead, fileReadSchema } from './result.js';

/** Refuses a file that holds anything but reads, so that it is not overwritten. */
export function loadResults(path: string): FileRead[] {
  if (!existsSync(path)) return [];
  const stats = statSync(path);
  if (!stats.isFile()) throw new InputError(`cannot write ${path}: it is not a regular file. Name another --out.`);
  if (stats.size === 0) return [];
  try {
    return readJsonInput(path, 'file', z.array(fileReadSchema));
  } catch (error) {
    throw new InputError(`${(error as Error).message} Only a file of reads is added to; name another --out.`);
  }
}

/** Fails before the first read if that could not be saved. */
export async function checkResultsPath(path: string): Promise<void> {
  await checkWritable(path);
  try {
    accessSync(dirname(realPath(path)), constants.W_OK);
  } catch (error) {
    throw new InputError(`cannot write in the folder of ${path}: ${causeOf(error)}.`);
  }
}

/**
 * Replaces these files' entries. It is synchronous, so an interrupt finds no save under way, and it loads the file
 * again, so that it keeps what a run on other files has added.
 */
export function saveResults(path: string, results: FileRead[]): void {
  const byFile = new Map([...loadResults(path), ...results].map((result) => [result.file, result]));
  const target = realPath(path);
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    const mode = statSync(target, { throwIfNoEntry: false })?.mode;
    writeFileSync(draft, `${printableJson([...byFile.values()].sort(byRating))}\n`, { mode, flush: true });
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new InputError(`cannot write ${path}: ${causeOf(error)}.`);
  }
}

/** A rename would replace a link, and not the file behind it. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}
