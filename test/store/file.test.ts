import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Database, literal } from '../../src/store/database.js';
import { currentFormat, MIGRATIONS } from '../../src/store/file/migrations.js';
import { openStore } from '../../src/store/index.js';
import { ask, copyingDb, newDb, scratch, select, withStore } from '../main/commands/corpus/support.js';
import { BARE_CALL, file, repo, unit } from './builders.js';

const { version } = currentFormat();

const fill = (store) => store.load(repo([file('a', { weakExpects: 100 })]));
const filled = await copyingDb(fill);

async function fillAt(db) {
  await withStore(db, fill);
  return db;
}

async function expectRefusal(db, message) {
  const state = () => [readFileSync(db).toString('base64'), readdirSync(dirname(db))];
  const before = state();
  const refusal = { name: 'InputError', message: expect.stringContaining(message) };
  await expect(openStore(db)).rejects.toMatchObject(refusal);
  await expect(ask(db, 'select 1')).rejects.toMatchObject(refusal);
  expect(state()).toEqual(before);
}

describe('a file stays untouched when it', () => {
  it.each([
    ['notes.txt', 'some notes'],
    ['table.csv', 'a,b\n'.repeat(9000)],
    ['other.db', `SQLite format 3\0${' '.repeat(9000)}`],
  ])('is no database, like %s', (name, text) => expectRefusal(join(scratch({ [name]: text }), name), 'not a database'));

  it.each(['table files (a integer)', 'view one as select 1', 'macro twice(a) as 2 * a'])(
    "is someone else's database, with a %s",
    async (definition) => {
      const db = newDb();
      const database = await Database.start();
      await database.execute(`attach ${literal(db)} as theirs; use theirs; create ${definition}`);
      database.close();
      await expectRefusal(db, 'useless did not write');
    },
  );

  it('has a newer format', async () => {
    const db = filled();
    await withStore(db, (store) => select(store, 'update main.useless_format set version = 999'));
    await expectRefusal(db, 'newer format 999');
  });

  it('is locked', async () => {
    const db = filled();
    const hold = `import('./dist/store/index.js').then(async ({ openStore }) => {
      globalThis.store = await openStore(process.argv[1]);
      console.log('open');
      process.stdin.resume();
    })`;
    const holder = spawn(process.execPath, ['-e', hold, db]);
    onTestFinished(() => void holder.kill());
    await once(holder.stdout, 'data');
    await expectRefusal(db, 'locked');
  });
});

describe('a neighbour of the database', () => {
  const NOTES = 'Notes that have nothing to do with any database.';

  /** The log that a killed process would leave after `work`. */
  async function logAfter(db, work) {
    await work();
    return readFileSync(`${db}.wal`);
  }

  it.each(['.wal', '.wal.checkpoint', '.wal.recovery'])('that ends in %s is named, and stays', async (suffix) => {
    for (const db of [newDb(), filled()]) {
      writeFileSync(db + suffix, NOTES);
      const before = readdirSync(dirname(db));
      await expect(openStore(db)).rejects.toThrow(`would take ${db}${suffix} for its log`);
      expect([readFileSync(db + suffix, 'utf8'), readdirSync(dirname(db))]).toEqual([NOTES, before]);
    }
  });

  it('is looked for where a link leads, and the link stays one', async () => {
    const [db, link] = [newDb(), newDb()];
    symlinkSync(db, link);
    await fillAt(link);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    writeFileSync(`${db}.wal`, NOTES);
    await expect(openStore(link)).rejects.toThrow('for its log');
  });

  it('that is the log of another database stays', async () => {
    const theirs = newDb();
    const database = await Database.start();
    const log = await logAfter(theirs, () =>
      database.execute(`attach ${literal(theirs)} as theirs; create table theirs.orders as select 1 as id`),
    );
    database.close();
    for (const db of [newDb(), filled()]) {
      writeFileSync(`${db}.wal`, log);
      await expect(openStore(db)).rejects.toThrow('Move that file');
      expect(readFileSync(`${db}.wal`)).toEqual(log);
    }
  });

  it.each([false, true])(
    'that is the log of a deleted database of ours is not replayed (reopened: %s)',
    async (isReopened) => {
      const db = isReopened ? filled() : newDb();
      const log = await withStore(db, (store) => logAfter(db, () => store.load(repo([file('a')]))));
      rmSync(db);
      writeFileSync(`${db}.wal`, log);
      expect(await withStore(db, (store) => store.repos.list())).toEqual([]);
    },
  );

  it('that ends in .tmp is not where a large query spills', async () => {
    const db = join(scratch({ 'data.tmp/duckdb_temp_storage-0.tmp': NOTES }), 'data');
    const spilled = await withStore(db, async (store) => {
      await select(
        store,
        "set memory_limit = '32MB'; create temp table wide as select md5(range::text) from range(1000000)",
      );
      return select(store, 'from duckdb_temporary_files()');
    });
    expect(spilled).not.toEqual([]);
    expect(readdirSync(dirname(db), { recursive: true }).sort()).toEqual([
      'data',
      'data.tmp',
      join('data.tmp', 'duckdb_temp_storage-0.tmp'),
    ]);
  });
});

describe('a database', () => {
  it.each(["it's é.duckdb", 'stored.duckdb', 'new/main.csv'])('can be called %s', async (name) => {
    expect(await ask(await fillAt(join(scratch(), name)), 'select file, score from files')).toEqual([['a', 12.7]]);
  });

  it('can start as an empty file', async () => {
    const db = newDb();
    writeFileSync(db, '');
    expect(await ask(await fillAt(db), 'select version from useless_format')).toEqual([[version]]);
  });

  it('is not made for a command that only reads one', async () => {
    const db = newDb();
    await expect(openStore(db, { mustExist: true })).rejects.toThrow('there is none');
    expect(existsSync(db)).toBe(false);
  });

  it('is judged again when another build wrote it, by the weights that it has', async () => {
    const db = filled();
    await withStore(db, (store) => {
      store.setWeights({ weak: 24 });
      return select(store, "update verdicts set score = 0; update main.useless_format set build = 'older'");
    });
    expect(await withStore(db, (store) => store.rows('repo'))).toMatchObject([{ score: 22.1 }]);
  });

  it('judges repositories in one pass as it does one by one', async () => {
    const record = (name, tests) =>
      repo([file('a', { units: tests.map((line) => unit({ ...BARE_CALL, line })) })], name);
    const rowsIn = (db) =>
      withStore(db, async (store) => {
        await Promise.all([store.load(record('one', [1, 2])), store.load(record('two', [3, 4]))]);
        return [await store.rows('one'), await store.rows('two')];
      });
    expect(await rowsIn(undefined)).toEqual(await rowsIn(newDb()));
  });
});

describe('a migration', () => {
  const migrations = [
    ...MIGRATIONS,
    'create table notes (note text, repo text); insert into notes select file, repo from files',
  ];
  const notes = (store) => select(store, 'from notes');

  it('runs once, and keeps the rows', async () => {
    const db = filled();
    await withStore(db, notes, { migrations });
    expect(await withStore(db, notes, { migrations })).toEqual([{ note: 'a', repo: 'repo' }]);
    await expect(openStore(db)).rejects.toThrow(`newer format ${version + 1}`);
  });

  it('that fails leaves the older format whole', async () => {
    const db = filled();
    await expect(openStore(db, { migrations: [...MIGRATIONS, 'delete from signals', 'nonsense'] })).rejects.toThrow(
      'nonsense',
    );
    expect(await ask(db, 'select version, file from useless_format, files')).toEqual([[version, 'a']]);
  });

  it('adds a table that is exported, forgotten and merged with its repository', async () => {
    const folder = scratch();
    const roundTrip = async (store) => {
      const tables = await store.corpus.export(folder, ['repo']);
      await store.repos.drop(['repo']);
      const forgotten = await notes(store);
      await store.corpus.merge({ folder, tables, version });
      return [forgotten, await notes(store)];
    };
    expect(await withStore(filled(), roundTrip, { migrations })).toEqual([[], [{ note: 'a', repo: 'repo' }]]);
  });
});
