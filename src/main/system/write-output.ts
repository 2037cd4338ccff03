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

/** `r+` never creates the draft, which an interrupt may just have removed. */
const INTO_DRAFT = { flag: 'r+', flush: true };

/** Writes a file atomically. A pipe, a device or an open descriptor is streamed to instead. */
export async function save(path: string, pieces: Pieces): Promise<void> {
  if (!isStream(path)) return saveViaDraft(path, pieces, replace);
  // Reopening stdout or stderr fails for a socket, and would overwrite the report in a redirected file.
  const own = [process.stdout, process.stderr].find(({ fd }) => isSameFile(statsOf(path), statsOf(fd)));
  return written(path, own ? pipeline(pieces, own, { end: false }) : writeFile(path, pieces));
}

/** Like {@link save}, but never overwrites. Returns false if the name is taken. */
export function saveNew(path: string, text: string): Promise<boolean> {
  if (lstatSync(path, { throwIfNoEntry: false })) return Promise.resolve(false);
  return saveViaDraft(path, [text], linkIfAbsent);
}

/**
 * Writes a temporary draft, then publishes it. After a failure or an interrupt the old file is intact and the draft is
 * gone. Atomic-write libraries take one string, and a corpus's rows do not fit in memory.
 */
async function saveViaDraft<Result>(
  path: string,
  pieces: Pieces,
  publish: (target: string, draft: string) => Result,
): Promise<Result> {
  const target = targetOf(path);
  const draft = draftBeside(target);
  const discard = () => rmSync(draft, { force: true });
  const stopWatching = onExit(discard);
  try {
    const old = statsOf(target);
    // Synchronous, so that the draft cannot be created after an interrupt has cleaned up.
    writeFileSync(draft, '', { flag: 'wx', mode: old ? 0o600 : 0o666 });
    await writeFile(draft, pieces, INTO_DRAFT);
    if (old) copyPermissions(old, draft);
    return publish(target, draft);
  } catch (error) {
    // Errors without a `syscall` come from the code that generates the content, and are rethrown as they are.
    throw (error as NodeJS.ErrnoException).syscall ? cannotWrite(path, error) : error;
  } finally {
    if (statsOf(draft)) discard();
    // An interrupt that came during the last synchronous steps is delivered on the next turn of the event loop.
    await new Promise((resume) => setImmediate(() => setImmediate(resume)));
    stopWatching();
  }
}

/** The name does not include the target's, which may already have the maximum length. */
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
    // Some file systems have no modes or owners, and a user can only assign a group that they belong to.
  }
}

function replace(target: string, draft: string): void {
  try {
    renameSync(draft, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EBUSY') throw error;
    // A file bind-mounted into a container cannot be renamed over, only overwritten.
    copyFileSync(draft, target);
  }
}

function linkIfAbsent(target: string, draft: string): boolean {
  try {
    linkSync(draft, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    // FAT and some shared folders have no hard links.
    copyFileSync(draft, target, constants.COPYFILE_EXCL);
  }
  return true;
}

/** Ignores EPIPE: a reader such as `head` may close the pipe early. */
export function written(what: string, writing: Promise<void>): Promise<void> {
  return writing.catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw cannotWrite(what, error);
  });
}
