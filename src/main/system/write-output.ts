/** Every file that a command saves goes through here. */
import { randomBytes } from 'node:crypto';
import {
  type BigIntStats,
  chmodSync,
  chownSync,
  constants,
  copyFileSync,
  linkSync,
  lstatSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../../shared/errors.js';
import { onExit } from './cleanup.js';
import { isSameFile, isStream, statsOf, targetOf } from './paths.js';
import { causeOf } from './read-input.js';

export type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Never creates it: an interrupt may just have removed it. */
const INTO_DRAFT = { flag: 'r+', flush: true };

/** Writes a file whole or not at all. A pipe, a device or an open descriptor gets the pieces as they come. */
export async function save(path: string, pieces: Pieces): Promise<void> {
  if (!isStream(path)) return saveWith(path, (draft) => writeFile(draft, pieces, INTO_DRAFT));
  // Opening these again fails for a socket, and would write over the report in a redirected file.
  const own = [process.stdout, process.stderr].find(({ fd }) => isSameFile(statsOf(path), statsOf(fd)));
  return written(path, own ? pipeline(pieces, own, { end: false }) : writeFile(path, pieces));
}

/**
 * `fill` writes into an empty draft, which then replaces the file. After a failure or an interrupt the old file is
 * intact and the draft is gone. The libraries for this take one string, and a corpus's rows do not fit in memory.
 */
export function saveWith(path: string, fill: (draft: string) => Promise<unknown>): Promise<void> {
  return throughDraft(path, fill, replace);
}

/** Like {@link save}, but only under a name that nothing has. Returns whether that was so. */
export function saveNew(path: string, text: string): Promise<boolean> {
  if (lstatSync(path, { throwIfNoEntry: false })) return Promise.resolve(false);
  return throughDraft(path, (draft) => writeFile(draft, text, INTO_DRAFT), claim);
}

async function throughDraft<Result>(
  path: string,
  fill: (draft: string) => Promise<unknown>,
  publish: (target: string, draft: string) => Result,
): Promise<Result> {
  const target = targetOf(path);
  const draft = draftBeside(target);
  const discard = () => rmSync(draft, { force: true });
  const stopWatching = onExit(discard);
  try {
    const old = statsOf(target);
    // Synchronous, so that it cannot appear after an interrupt has cleaned up.
    writeFileSync(draft, '', { flag: 'wx', mode: old ? 0o600 : 0o666 });
    await fill(draft);
    if (old) copyPermissions(old, draft);
    return publish(target, draft);
  } catch (error) {
    // What is not a system error comes from the code that makes the content.
    throw (error as NodeJS.ErrnoException).syscall ? cannotWrite(path, error) : error;
  } finally {
    if (statsOf(draft)) discard();
    // An interrupt that came during the last synchronous steps is delivered on the next turn of the event loop.
    await new Promise((resume) => setImmediate(() => setImmediate(resume)));
    stopWatching();
  }
}

/** Short, so that it fits beside a file with the longest name allowed. */
export function draftBeside(target: string): string {
  return join(dirname(target), `.useless-${randomBytes(6).toString('hex')}.tmp`);
}

export function cannotWrite(what: string, error: unknown): InputError {
  const cause = (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'its folder does not exist' : causeOf(error);
  return new InputError(`cannot write ${what}: ${cause}.`);
}

function copyPermissions({ mode, uid, gid }: BigIntStats, draft: string): void {
  try {
    chmodSync(draft, Number(mode) & 0o777);
    chownSync(draft, process.getuid?.() === 0 ? Number(uid) : -1, Number(gid));
  } catch {
    // Some file systems have neither, and a user can give a file only to a group of their own.
  }
}

function replace(target: string, draft: string): void {
  try {
    renameSync(draft, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EBUSY') throw error;
    // A single file mounted into a container can only be written over.
    copyFileSync(draft, target);
  }
}

function claim(target: string, draft: string): boolean {
  try {
    linkSync(draft, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    // FAT and some shared folders have no hard links.
    copyFileSync(draft, target, constants.COPYFILE_EXCL);
  }
  return true;
}

/** A reader that has seen enough (`| head`) is no fault. */
export function written(what: string, writing: Promise<void>): Promise<void> {
  return writing.catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw cannotWrite(what, error);
  });
}
