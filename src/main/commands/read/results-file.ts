/** The `--out` file. Reads cost money, so none is ever dropped, even when several runs write to it at once. */

import { existsSync, statSync } from 'node:fs';
import PQueue from 'p-queue';
import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { printableJson } from '../../output/inert.js';
import { whileLocked } from '../../system/file-lock.js';
import { isStream } from '../../system/paths.js';
import { readJsonInput } from '../../system/read-input.js';
import { save } from '../../system/write-output.js';
import { byRating, consensusOf, type FileRead, fileReadSchema, resumed } from './result.js';

export class ResultsFile {
  /** What the file held when it was opened. */
  readonly stored: FileRead[];
  readonly #storedFor: Map<string, FileRead>;
  /** How many of each result's reads the file has already. */
  readonly #saved = new Map<string, number>();
  readonly #saves = new PQueue({ concurrency: 1 });

  /** Refuses a file that holds anything but reads, so that it is not overwritten. */
  constructor(readonly path: string) {
    this.stored = load(path);
    this.#storedFor = byFile(this.stored);
  }

  /** Saves the reads that these results have gained since `stored` was loaded, or since the last call. */
  async add(results: FileRead[]): Promise<void> {
    await this.#saves.add(() => whileLocked(this.path, () => this.#merge(results)));
  }

  async #merge(results: FileRead[]): Promise<void> {
    const entries = byFile(load(this.path));
    const counts = results.map(({ file, reads }) => [file, reads.length] as const);
    for (const result of results) {
      const { file, errors } = result;
      const stored = this.#storedFor.get(file);
      const saved = this.#saved.get(file) ?? resumed(result, result, stored).reads.length;
      const current = entries.get(file);
      const entry = current ? resumed(result, result, current) : result;
      const reads = current ? [...entry.reads, ...result.reads.slice(saved)] : result.reads;
      entries.set(file, { ...entry, reads, ...consensusOf(reads), errors });
    }
    await save(this.path, [`${printableJson([...entries.values()].sort(byRating))}\n`]);
    for (const [file, count] of counts) this.#saved.set(file, count);
  }
}

function load(path: string): FileRead[] {
  if (isStream(path)) throw new InputError(`cannot write ${path}: it is not a regular file. Name another --out.`);
  if (!existsSync(path) || statSync(path).size === 0) return [];
  try {
    return readJsonInput(path, 'file', z.array(fileReadSchema));
  } catch (error) {
    throw new InputError(`${(error as Error).message} Only a file of reads is added to; name another --out.`);
  }
}

function byFile(results: FileRead[]): Map<string, FileRead> {
  return new Map(results.map((result) => [result.file, result]));
}
