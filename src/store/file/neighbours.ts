/** The files that DuckDB claims beside a database. It replays, truncates or deletes them without asking whose they are. */
import { closeSync, existsSync, lstatSync, openSync, readlinkSync, readSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const LOG_SUFFIXES = ['.wal', '.wal.checkpoint', '.wal.recovery'];

/** Every write-ahead log starts with an entry that gives its version. */
const LOG_SIGNATURE = Buffer.from('6400626500', 'hex');
/** A log of ours soon names one of our schemas or tables. The byte before a name is its length. */
const OWN_NAMES = ['\x06stored', '\x0euseless_format'];
const OPENING_BYTES = 4096;
/** A log this short has no entry after that of its version. */
const HEADER_BYTES = 48;
const MAX_LINKS = 40;

/** Where a database is, or would be made, once links are followed. Its logs lie beside that file. */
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
 * The first file that has the name of a log of this database and is none. Beside an existing database any log of
 * DuckDB passes, since DuckDB itself refuses one that belongs to another database.
 */
export function foreignLog(path: string, isNew: boolean): string | undefined {
  return logsOf(path).find((log) => {
    if (!isPresent(log)) return false;
    const opening = openingOf(log);
    if (opening === null || !LOG_SIGNATURE.every((byte, i) => byte === (opening[i] ?? byte))) return true;
    // An empty log can be ours only if there is a database that was killed as it began one.
    if (isNew && opening.length < LOG_SIGNATURE.length) return true;
    return isNew && opening.length > HEADER_BYTES && !OWN_NAMES.some((name) => opening.includes(name));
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
function openingOf(path: string): Buffer | null {
  try {
    if (!lstatSync(path).isFile()) return null;
    const [fd, bytes] = [openSync(path, 'r'), Buffer.alloc(OPENING_BYTES)];
    const length = readSync(fd, bytes);
    closeSync(fd);
    return bytes.subarray(0, length);
  } catch {
    return null;
  }
}
