import { constants } from 'node:fs';
import { access, rm, stat, writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../../errors.js';
import { causeOf } from '../read-input.js';
import { inertLine } from './inert.js';

type Pieces = Iterable<string> | AsyncIterable<string>;

/** One line on stderr. */
export function warn(message: string): void {
  console.error(inertLine(`useless: ${message}`));
}

export function print(pieces: Pieces): Promise<void> {
  return written('the report', pipeline(pieces, process.stdout, { end: false }));
}

export function save(path: string, pieces: Pieces): Promise<void> {
  return written(path, writeFile(path, pieces));
}

/** Fails now if {@link save} would fail later, and leaves the disk as it was. */
export async function checkWritable(path: string, inputs: string[] = []): Promise<void> {
  const find = (file: string) => stat(file, { bigint: true }).catch(() => null);
  const existing = await find(path);
  if (existing?.isDirectory()) throw new InputError(`cannot write ${path}: it is a folder. Name a file.`);
  for (const input of await Promise.all(inputs.map(find))) {
    if (existing?.isFile() && existing.ino === input?.ino && existing.dev === input.dev) {
      throw new InputError(`cannot write ${path}: it is an input of this run. Name another file.`);
    }
  }
  try {
    if (existing) await access(path, constants.W_OK);
    else await writeFile(path, '', { flag: 'wx' }).then(() => rm(path));
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** A reader that has seen enough (`| head`) is no fault. */
function written(what: string, writing: Promise<void>): Promise<void> {
  return writing.catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw cannotWrite(what, error);
  });
}

function cannotWrite(what: string, error: unknown): InputError {
  const cause = (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'its folder does not exist' : causeOf(error);
  return new InputError(`cannot write ${what}: ${cause}.`);
}
