/**
 * Version 0.1.0 wrote the fixtures, with a weight of 30 for `weak`: `corpus --db --export` for `shop`, which has a
 * token in its URL, and `locked`, which has a password and could not be cloned; then `scan --db` for `app`.
 * It wrote baseline.json with `audit --write-baseline`, in a copy of the folder `project`.
 */
import { chmodSync, cpSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { mergeExport, readExport, writeExport } from '../../../../src/main/commands/corpus/export.js';
import { rankRepo } from '../../../../src/main/pipeline/repo.js';
import { Database, literal } from '../../../../src/store/database.js';
import { makeRepo } from '../../../support/repo.js';
import { auditJson } from '../audit/support.js';
import { SHOP } from '../scan/shop.js';
import { ask, contents, filesIn, filesWith, newDb, scratch, select, update, withStore } from './support.js';

const FIXTURES = fileURLToPath(new URL('fixtures/format-1', import.meta.url));
const OBSERVED = [
  'files',
  'tests',
  'signals',
  'likeness',
  'features',
  'audit_tests',
  'oracles',
  'flaws',
  'problems',
  'audit_findings',
];
const REPOS = [
  { repo: 'app', url: null, failure: null, stale: false },
  {
    repo: 'locked',
    url: 'https://example.com/locked.git',
    failure: expect.stringMatching(/^cannot clone https:\/\/example.com\/locked.git: unable/),
  },
  { repo: 'shop', url: 'https://example.com/shop.git', failure: null, stale: false },
];

function oldDb() {
  return join(scratch({ 'old.duckdb': gunzipSync(readFileSync(join(FIXTURES, 'database.gz'))) }), 'old.duckdb');
}

async function observedIn(db, where = 'true') {
  const database = await Database.start();
  await database.execute(`attach ${literal(db)} as old (read_only)`);
  const tables = {};
  for (const table of OBSERVED)
    tables[table] = await database.select(`from old.stored.${table} where ${where} order by all`);
  database.close();
  return tables;
}

test('a database is migrated whole, with its weights and permissions, and without its secrets', async () => {
  const db = oldDb();
  chmodSync(db, 0o640);
  const [before, { mode }] = [await observedIn(db), statSync(db)];
  expect(filesWith(dirname(db), 'hush')).toEqual(['old.duckdb']);
  await withStore(db, async (store) => {
    expect(await store.repos.list()).toMatchObject(REPOS);
    expect(await select(store, "select weight from weights where component = 'weak'")).toEqual([{ weight: 30 }]);
    expect((await store.repos.facts('shop')).size).toBe(1);
  });
  expect(await observedIn(db)).toMatchObject(before);
  expect([filesWith(dirname(db), 'hush'), statSync(db).mode]).toEqual([[], mode]);
  expect(await ask(db, "select files, tests, cannot_fail from statistics where scope = 'corpus'")).toEqual([[2, 4, 2]]);
});

test('a migrated table has the columns of a new one', async () => {
  const columns =
    'select table_schema, table_name, column_name, data_type from information_schema.columns order by all';
  const [migrated, fresh] = [oldDb(), newDb()].map((db) => withStore(db, (store) => select(store, columns)));
  expect(await migrated).toEqual(await fresh);
});

test('a query sees the current views and no secret, and leaves the file as it was', async () => {
  const db = oldDb();
  const before = filesIn(dirname(db));
  expect(await ask(db, 'select repo, test, stale from findings where gates order by repo')).toEqual([
    ['app', 'runs', false],
    ['shop', 'runs', false],
  ]);
  expect(JSON.stringify(await ask(db, 'from repos'))).not.toContain('hush');
  expect(filesIn(dirname(db))).toEqual(before);
});

test('a scan of another repository named app keeps the stored one', async () => {
  const db = oldDb();
  await rankRepo({ root: join(scratch({ 'app/b.test.js': SHOP['test/cart.test.js'] }), 'app'), db });
  expect(await ask(db, 'select file from files order by file')).toEqual([
    ['b.test.js'],
    ['test/a.test.js'],
    ['test/a.test.js'],
  ]);
});

test('an export merges whole with a new one, into a new or an old database', async () => {
  const recent = scratch();
  const fresh = makeRepo(SHOP);
  await withStore(undefined, (store) => update(store, { fresh }).then(() => writeExport(store, recent, ['fresh'])));
  const shop = await observedIn(oldDb(), "repo = 'shop'");
  for (const db of [newDb(), oldDb()]) {
    await withStore(db, async (store) => {
      for (const folder of [join(FIXTURES, 'export'), recent]) await mergeExport(store, readExport(folder));
      const { repos } = await contents(store);
      expect(repos.slice(-3)).toMatchObject([{ repo: 'fresh' }, ...REPOS.slice(1)]);
    });
    expect(await observedIn(db, "repo = 'shop'")).toMatchObject(shop);
    expect(filesWith(dirname(db), 'hush')).toEqual([]);
  }
});

test('a baseline still accepts all its findings, and no new one', async () => {
  const repo = makeRepo();
  cpSync(join(FIXTURES, 'project'), repo.root, { recursive: true });
  cpSync(join(FIXTURES, 'baseline.json'), join(repo.root, 'baseline.json'));
  const check = () => auditJson(repo.root, '--check --baseline baseline.json');
  expect(await check()).toMatchObject({ status: 0, findings: [], baseline: { accepted: 5, stale: 0 } });
  repo.write({ 'test/new.test.js': "it('totals', () => {\n  total([]);\n});\n" });
  expect(await check()).toMatchObject({ status: 1, findings: [{ file: 'test/new.test.js' }] });
});
