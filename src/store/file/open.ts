/** The three ways to open a database: in memory, a file to write, and a file to read. */
import { Database, literal } from '../database.js';
import { judgeMany, loadRules } from '../score/judge.js';
import { storedWeights } from '../score/read.js';
import { resolveWeights } from '../score/weights.js';
import { attach, checkNeighbours, create, isAbsent, readFormat, rewrite, temporaryPath, unusable } from './file.js';
import { currentFormat, FIRST_WITHOUT_SECRETS, type Format, MIGRATIONS, type Migration } from './migrations.js';

const NOT_THERE = 'there is none. useless corpus --db writes one';

/** DuckDB would otherwise keep a growing file in memory, up to most of the machine's. */
const MEMORY_LIMIT = '2GB';

/** Each checkpoint compresses the newest rows again. DuckDB's default is reached by nearly every repository. */
const CHECKPOINT_AFTER = '64MB';

export interface FileOptions {
  mustExist?: boolean;
  migrations?: readonly Migration[];
}

export function openInMemory(): Promise<Database> {
  return started(async (database) => {
    await database.execute('set enable_optimizer = false');
    await defineTables(database);
    await loadRules(database, resolveWeights({}));
  });
}

export function openFile(path: string, { mustExist, migrations }: FileOptions = {}): Promise<Database> {
  return started(async (database) => {
    if (mustExist && isAbsent(path)) throw unusable(path, NOT_THERE);
    checkNeighbours(path);
    if (isAbsent(path)) await create(database, path);
    // Opening a file for writing can change it, so its format is first checked read-only.
    const { version } = currentFormat(migrations);
    await attach(database, path, 'read_only');
    const found = await readFormat(database, path, version);
    await database.execute('detach useless');
    await attach(database, path, 'read_write');
    await database.execute(`
      use ${found ? 'useless.stored' : 'useless'};
      set memory_limit = '${MEMORY_LIMIT}';
      set checkpoint_threshold = '${CHECKPOINT_AFTER}';
      set temp_directory = ${literal(temporaryPath(path, 'tmp'))}`);
    await upgrade(database, found, migrations);
    if (found && found.version < FIRST_WITHOUT_SECRETS) {
      await rewrite(database, path);
      await database.execute('use useless.stored');
    }
    // Normally done on close, which a killed run never reached.
    await clearSinceFilter(database);
  });
}

/** For a user's query: it can reach the views and tables, and nothing outside them. */
export function openReadOnly(path: string): Promise<Database> {
  return started(async (database) => {
    if (isAbsent(path)) throw unusable(path, NOT_THERE);
    const { version } = currentFormat();
    await attach(database, path, 'read_only');
    const found = await readFormat(database, path, version);
    if (!found) throw unusable(path, 'it is empty. useless corpus --db fills it');
    if (found.version < version) {
      // A query never changes the file, so a copy in memory is migrated.
      await database.execute("detach useless; attach ':memory:' as useless");
      await attach(database, path, 'read_only', 'older');
      await database.execute('use useless; copy from database older to useless; detach older; use useless.stored');
      await upgrade(database, found);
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

/** `--since` narrows one report, and must not hide files from later ones. */
export function clearSinceFilter(database: Database): Promise<void> {
  return database.execute('update files set reported = true where not reported');
}

async function defineTables(database: Database): Promise<void> {
  await database.execute('create schema if not exists stored; use stored');
  await database.define('schema', 'audit/schema', 'prove/proofs', 'score/views', 'strength/schema');
}

export function defineViews(database: Database): Promise<void> {
  return database.define('views', 'corpus/statistics-view');
}

/** Migrates a file and scores it with this build's rules, in one transaction. `found` is null for a new file. */
async function upgrade(database: Database, found: Format | null, migrations = MIGRATIONS): Promise<void> {
  const current = currentFormat(migrations);
  if (found?.version === current.version && found.build === current.build) return;
  await database.transaction(async () => {
    for (const migration of found ? migrations.slice(found.version - 1) : []) {
      await (typeof migration === 'string' ? database.execute(migration) : migration(database));
    }
    await defineTables(database);
    await database.define('file/schema');
    await defineViews(database);
    await database.execute('delete from rates; delete from thresholds');
    await loadRules(database, await storedWeights(database));
    await judgeMany(database);
    await database.execute('delete from main.useless_format');
    await database.append('main.useless_format', [current]);
  });
}
