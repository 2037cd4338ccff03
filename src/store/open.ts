/** The three ways to open a database: in memory, a file to write, and a file to read. */
import { resolve } from 'node:path';
import { Database, literal } from './database.js';
import { attach, create, isAbsent, readFormat, refusal } from './file.js';
import { currentFormat, defineTables, upgrade } from './format.js';
import { loadRules } from './judge.js';

const NOT_THERE = 'there is none. useless corpus --db writes one';

/** DuckDB would otherwise keep a growing file in memory, up to most of the machine's. */
const MEMORY_LIMIT = '2GB';

export interface FileOptions {
  mustExist?: boolean;
  migrations?: readonly string[];
}

export function openInMemory(): Promise<Database> {
  return started(async (database) => {
    await database.execute('set enable_optimizer = false');
    await defineTables(database);
    await loadRules(database);
  });
}

export function openFile(path: string, { mustExist, migrations }: FileOptions = {}): Promise<Database> {
  return started(async (database) => {
    if (isAbsent(path)) {
      if (mustExist) throw refusal(path, NOT_THERE);
      await create(database, path);
    }
    // Merely opening a file for writing can change it, so one that will be refused is only ever read.
    const { version } = currentFormat(migrations);
    await attach(database, path, 'read_only');
    const found = await readFormat(database, path, version);
    await database.execute('detach useless');
    await attach(database, path, 'read_write');
    await database.execute(`
      use ${found ? 'useless.stored' : 'useless'};
      set memory_limit = '${MEMORY_LIMIT}';
      set temp_directory = ${literal(`${resolve(path)}.tmp`)}`);
    await upgrade(database, found, migrations);
    // A run that was killed had no chance to do this as it closed.
    await database.run('file/unhide');
  });
}

/** For a user's query: it can reach the views and tables, and nothing outside them. */
export function openReadOnly(path: string): Promise<Database> {
  return started(async (database) => {
    if (isAbsent(path)) throw refusal(path, NOT_THERE);
    const { version } = currentFormat();
    await attach(database, path, 'read_only');
    if ((await readFormat(database, path, version))?.version !== version) {
      throw refusal(path, 'it is empty or has an older format. useless score --db brings it up to date');
    }
    await database.execute(`
      set search_path = 'useless.main,useless.stored';
      set enable_external_access = false;
      set lock_configuration = true`);
  });
}

async function started(prepare: (database: Database) => Promise<void>): Promise<Database> {
  const database = await Database.start();
  try {
    await prepare(database);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
