/** DuckDB replays, truncates or deletes any file named like a database's write-ahead log. This finds files at risk. */
import { closeSync, existsSync, lstatSync, openSync, readlinkSync, readSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const LOG_SUFFIXES = ['.wal', '.wal.checkpoint', '.wal.recovery'];

/** Every write-ahead log starts with an entry that gives its version. */
const LOG_SIGNATURE = Buffer.from('6400626500', 'hex');
/** The log of a useless database mentions one of these names near its start. Each is prefixed with its length. */
const OWN_NAMES = ['\x06stored', '\x0euseless_format'];
const PEEK_BYTES = 4096;
/** A log of this size holds only its version entry. */
const HEADER_BYTES = 48;
const MAX_LINKS = 40;

/** The database's path with symlinks resolved, even if its target does not exist yet. */
export function realPathOf(path: string): string {
  let target = resolve(path);
  for (let links = 0; links < MAX_LINKS && !existsSync(target) && isPresent(target); links++) {
    target = resolve(realpathSync.native(dirname(target)), readlinkSync(target));
  }
  return existsSync(target) ? realpathSync.native(target) : target;
}

export function logsOf(path: string): string[] {
  const real = realPathOf(path);
  return LOG_SUFFIXES.map((suffix) => real + suffix);
}

/**
 * The first file that is named like a log of this database but is not one. Next to an existing database any DuckDB log
 * is accepted, since DuckDB itself refuses the log of another database.
 */
export function foreignLog(path: string, isNew: boolean): string | undefined {
  return logsOf(path).find((log) => {
    if (!isPresent(log)) return false;
    const start = firstBytesOf(log);
    if (start === null || !LOG_SIGNATURE.every((byte, i) => byte === (start[i] ?? byte))) return true;
    // A killed run can leave an empty log, but only next to an existing database.
    if (isNew && start.length < LOG_SIGNATURE.length) return true;
    return isNew && start.length > HEADER_BYTES && !OWN_NAMES.some((name) => start.includes(name));
  });
}

/** True for a broken link too. */
function isPresent(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}

/** Null unless it is a regular file that can be read. */
function firstBytesOf(path: string): Buffer | null {
  try {
    if (!lstatSync(path).isFile()) return null;
    const [fd, bytes] = [openSync(path, 'r'), Buffer.alloc(PEEK_BYTES)];
    const length = readSync(fd, bytes);
    closeSync(fd);
    return bytes.subarray(0, length);
  } catch {
    return null;
  }
}
