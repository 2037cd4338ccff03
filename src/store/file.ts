/** Attaching a file, and what to say when that fails. */
import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../errors.js';
import { type Database, literal } from './database.js';
import type { Format } from './format.js';

/** What DuckDB says, and what that means for the user. */
const CAUSES: [RegExp, string][] = [
  [/set lock|used by another process|already open/i, 'another process has it locked. Wait for that to end'],
  [/not a valid DuckDB|could not read (enough|all) bytes/i, 'it is not a database. Name another file'],
  [/with version number|newer version/i, 'it was written by a newer DuckDB. Update useless, or name another file'],
  [/permission denied/i, 'permission denied'],
  [/read-only file system/i, 'the file system is read-only'],
  [/corrupt|checksum/i, 'it is damaged. Delete it and scan again'],
];

export function refusal(path: string, cause: string): InputError {
  return new InputError(`cannot use the database ${path}: ${cause}.`);
}

/** An empty file counts as none, since `mktemp` makes those. */
export function isAbsent(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : null;
  if (stats && !stats.isFile()) throw refusal(path, `it is ${stats.isDirectory() ? 'a folder' : 'not a file'}`);
  return !stats?.size;
}

/** DuckDB writes a file's headers in steps, so the file gets its name only when they are whole. */
export async function create(database: Database, path: string): Promise<void> {
  const draft = `${path}.${process.pid}.new`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    await database.execute(`${attachment(draft, 'read_write')}; detach useless`);
    if (!isAbsent(path)) return;
    // The log of a database that was deleted must not be replayed into this one.
    rmSync(`${path}.wal`, { force: true });
    renameSync(draft, path);
  } catch (error) {
    throw refusal(path, causeOf(error));
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}

export async function attach(database: Database, path: string, mode: 'read_only' | 'read_write'): Promise<void> {
  await database.execute(attachment(path, mode)).catch((error) => {
    throw refusal(path, causeOf(error));
  });
}

/** Of the attached file; null when it has no tables yet. */
export async function readFormat(database: Database, path: string, newest: number): Promise<Format | null> {
  const tables = await database.objects<{ name: string }>('file/tables');
  if (tables.length === 0) return null;
  const isOurs = tables.some(({ name }) => name === 'useless_format');
  const [format] = isOurs ? await database.objects<Format>('file/format') : [];
  if (!format) throw refusal(path, 'it is a DuckDB database that useless did not write. Name another file');
  if (format.version <= newest) return format;
  throw refusal(path, `it has the newer format ${format.version}, and this useless reads ${newest}. Update useless`);
}

/** An absolute path and a stated type keep DuckDB from taking a name for a service, or a CSV file for a table. */
function attachment(path: string, mode: string): string {
  return `attach ${literal(resolve(path))} as useless (type duckdb, ${mode})`;
}

function causeOf(error: unknown): string {
  const { message } = error as Error;
  return CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? message.replace(/\.?(\n.*)?$/s, '');
}
