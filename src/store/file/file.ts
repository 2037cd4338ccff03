/** Creates, attaches and rewrites a database file, and explains failures to the user. */
import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../shared/errors.js';
import { type Database, literal } from '../database.js';
import type { Format } from './migrations.js';
import { foreignLog, logsOf, realPathOf } from './neighbours.js';

/** DuckDB's error messages, each with its explanation for the user. */
const CAUSES: [RegExp, string][] = [
  [/set lock|used by another process|already open/i, 'another process has it locked. Wait for that to end'],
  [/not a valid DuckDB|could not read (enough|all) bytes/i, 'it is not a database. Name another file'],
  [
    /WAL does not match/i,
    'the .wal file beside it belongs to another database. Move that file, or name another database',
  ],
  [/with version number|newer version/i, 'it was written by a newer DuckDB. Update useless, or name another file'],
  [/permission denied/i, 'permission denied'],
  [/read-only file system/i, 'the file system is read-only'],
  [/corrupt|checksum/i, 'it is damaged. Delete it and scan again'],
];

export function unusable(path: string, cause: string): InputError {
  return new InputError(`cannot use the database ${path}: ${cause}.`);
}

/** An empty file counts as absent, since `mktemp` creates those. */
export function isAbsent(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : null;
  if (stats && !stats.isFile()) throw unusable(path, `it is ${stats.isDirectory() ? 'a folder' : 'not a file'}`);
  return !stats?.size;
}

/** Refuses to go on if DuckDB would overwrite a file next to the database. Call it before opening for writing. */
export function checkNeighbours(path: string): void {
  const log = foreignLog(path, isAbsent(path));
  if (log === undefined) return;
  throw unusable(path, `DuckDB would take ${log} for its log and destroy it. Move that file, or name another database`);
}

/** A unique path next to the database. */
export function temporaryPath(path: string, suffix: string): string {
  return `${realPathOf(path)}.${randomBytes(6).toString('hex')}.${suffix}`;
}

/** Creates the file under a temporary name first, because DuckDB does not write its headers atomically. */
export function create(database: Database, path: string): Promise<void> {
  return withDraft(database, path, async (draft) => {
    await database.execute('detach draft');
    if (!isAbsent(path)) return;
    // A log left by a deleted useless database must not be replayed into the new one.
    for (const log of logsOf(path)) rmSync(log, { force: true });
    renameSync(draft, realPathOf(path));
  });
}

/** Replaces the attached file with a copy of its rows, since deleted values stay in a file's free blocks. */
export function rewrite(database: Database, path: string): Promise<void> {
  return withDraft(database, path, async (draft) => {
    chmodSync(draft, statSync(path).mode);
    await database.execute('copy from database useless to draft; use memory; detach draft; detach useless');
    try {
      renameSync(draft, realPathOf(path));
    } catch (error) {
      // A single file that is mounted into a container cannot be replaced.
      if ((error as NodeJS.ErrnoException).code !== 'EBUSY') throw error;
    }
    await database.execute(attachment(path, 'read_write', 'useless'));
  });
}

async function withDraft(database: Database, path: string, work: (draft: string) => Promise<void>): Promise<void> {
  const draft = temporaryPath(path, 'new');
  try {
    mkdirSync(dirname(draft), { recursive: true });
    await database.execute(attachment(draft, 'read_write', 'draft'));
    await work(draft);
  } catch (error) {
    throw unusable(path, causeOf(error));
  } finally {
    for (const file of [draft, ...logsOf(draft)]) if (existsSync(file)) rmSync(file);
  }
}

export async function attach(database: Database, path: string, mode: 'read_only' | 'read_write', alias = 'useless') {
  await database.execute(attachment(path, mode, alias)).catch((error) => {
    throw unusable(path, causeOf(error));
  });
}

const RELATIONS = `
  select table_name as name from duckdb_tables() where database_name = 'useless'
  union all select view_name from duckdb_views() where database_name = 'useless' and not internal
  union all select schema_name from duckdb_schemas() where database_name = 'useless' and schema_name <> 'main'
  union all select sequence_name from duckdb_sequences() where database_name = 'useless'`;

/** Slow to list, so only queried for a file without relations. */
const MACROS_AND_TYPES = `
  select function_name from duckdb_functions() where database_name = 'useless' and not internal
  union all select type_name from duckdb_types() where database_name = 'useless' and not internal`;

/** The format of the attached file, or null if nothing is defined in it yet. */
export async function readFormat(database: Database, path: string, newest: number): Promise<Format | null> {
  const tables = await database.select<{ name: string }>(RELATIONS);
  if (tables.length === 0 && (await database.select(MACROS_AND_TYPES)).length === 0) return null;
  const isOurs = tables.some(({ name }) => name === 'useless_format');
  const [format] = isOurs
    ? await database.select<Format>('select version, build from useless.main.useless_format')
    : [];
  if (!format) throw unusable(path, 'it is a DuckDB database that useless did not write. Name another file');
  if (format.version <= newest) return format;
  throw unusable(path, `it has the newer format ${format.version}, and this useless reads ${newest}. Update useless`);
}

/** The absolute path and explicit type stop DuckDB from reading the name as a URL, or opening a CSV file as a table. */
function attachment(path: string, mode: string, alias: string): string {
  return `attach ${literal(realPathOf(path))} as ${alias} (type duckdb, ${mode})`;
}

function causeOf(error: unknown): string {
  const { message } = error as Error;
  return CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? message.replace(/\.?(\n.*)?$/s, '');
}
