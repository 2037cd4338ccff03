import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { auditRepo, rankRepo } from '../../../../src/main/pipeline/repo.js';
import { makeRepo } from '../../../support/repo.js';
import { SHOP } from '../scan/shop.js';
import { ask, contents, newDb, SLACK, select, update, withStore } from './support.js';

vi.mock('../../../../src/main/pipeline/pool.js', () => import('../../../support/shared-pool.js'));

const work = (outcomes) => outcomes.map(({ status, parsed }) => [status, parsed]);
const KEYS = 'select distinct repo, key from cache.facts order by all';

test('after edits, renames and deletions, a run parses only new content and equals a fresh one', async () => {
  const repos = {
    edited: makeRepo(SLACK, { commit: true }),
    still: makeRepo({ ...SHOP, 'b.test.js': '\0' }, { commit: true }),
  };
  const { edited } = repos;
  const state = async (store) => ({ ...(await contents(store)), keys: await select(store, KEYS) });
  const db = newDb();
  await withStore(db, (store) => update(store, repos));

  renameSync(join(edited.root, 'test/mail.test.js'), join(edited.root, 'test/post.test.js'));
  edited.remove('test/unchecked.test.js');
  edited.write({ 'test/prices.js': `${SHOP['test/prices.js']}export const none = [];\n` });
  const incremental = await withStore(db, async (store) => {
    expect(work(await update(store, repos))).toEqual([
      ['scanned', 1],
      ['unchanged', 0],
    ]);
    return state(store);
  });
  expect(incremental.files.map(({ file }) => file)).not.toContain('test/unchecked.test.js');
  expect(incremental).toEqual(await withStore(newDb(), (store) => update(store, repos).then(() => state(store))));
});

test('a cached file is linked again when its helper changes, and collected again when its name does', async () => {
  const repo = makeRepo({
    'test/a.test.js': "import { go } from './go.js';\nit('goes', () => {\n  go();\n});\n",
    'test/go.js': 'export function go() {\n  expect(run()).toBe(1);\n}\n',
    'tests/test_b.py': 'def test_b():\n    assert b() == 1\n',
  });
  await withStore(newDb(), async (store) => {
    await update(store, { repo });
    expect((await store.audit('repo')).coverage.tests).toBe(2);
    repo.write({ 'test/go.js': 'export function go() {\n  run();\n}\n' });
    renameSync(join(repo.root, 'tests/test_b.py'), join(repo.root, 'tests/conftest.py'));
    await update(store, { repo });
    expect(await store.audit('repo')).toMatchObject({ coverage: { tests: 1 }, findings: [{ rule: 'zero-assertion' }] });
  });
});

test('a checkout that is off its pin or edited is scanned as it is, with a warning each time', async () => {
  const repo = makeRepo(SHOP, { commit: true });
  const pinned = { root: repo.root, commit: repo.git('rev-parse', '--short', 'HEAD') };
  await withStore(undefined, async (store) => {
    expect(await update(store, { pinned })).toMatchObject([{ warnings: [] }]);
    const head = repo.commit();
    repo.remove('test/mail.test.js');
    for (const status of ['scanned', 'unchanged']) {
      const warnings = [expect.stringMatching(/not at the pinned commit .* has local edits \(1 file\)/)];
      expect(await update(store, { pinned })).toMatchObject([{ status, warnings }]);
    }
    expect([repo.git('rev-parse', 'HEAD'), repo.git('status', '--short')]).toEqual([head, 'D test/mail.test.js']);
  });
});

test("a repository's own exclusions hold, and other options mean another analysis", async () => {
  const repo = makeRepo({ ...SHOP, 'useless.config.json': '{ "exclude": ["test/mail*"] }' }, { commit: true });
  await withStore(newDb(), async (store) => {
    await update(store, { repo });
    expect(work(await update(store, { repo }, { churn: true }))).toEqual([['scanned', 0]]);
    expect(await store.rows('repo')).toMatchObject([{ file: 'test/cart.test.js', testCommits: 1 }]);
  });
});

test('a crash of a thread costs its file, which the next run tries again', async () => {
  const repo = makeRepo({ 'a.test.js': SHOP['test/mail.test.js'], 'exits.test.js': 'it()' }, { commit: true });
  const pool = { entry: new URL('./fixtures/crashing-thread.js', import.meta.url) };
  await withStore(newDb(), async (store) => {
    await update(store, { repo }, { pool });
    expect(await select(store, 'select file, kind from problems')).toEqual([{ file: 'exits.test.js', kind: 'unread' }]);
    expect(await store.rows('repo')).toMatchObject([{ file: 'a.test.js' }]);
    expect(work(await update(store, { repo }))).toEqual([['scanned', 1]]);
  });
});

const HELPED = {
  'test/a.test.ts': "import { go } from '#go';\nit('goes', () => {\n  go();\n});\n",
  'test/checks.ts': 'export function go() {\n  expect(run()).toBe(1);\n}\n',
  'test/idle.ts': 'export function go() {\n  run();\n}\n',
};
const paths = (to) =>
  JSON.stringify({ compilerOptions: { baseUrl: to.base, paths: { '#go': [`./test/${to.file}.ts`] } } });

test.each([
  ['a tsconfig', 'tsconfig.json', {}, (file) => paths({ file })],
  ['a package.json', 'package.json', {}, (file) => JSON.stringify({ imports: { '#go': `./test/${file}.ts` } })],
  ...['.generated/base.json', 'node_modules/shared/base.json'].map((path) => [
    `the ${path} that a tsconfig extends`,
    path,
    { 'tsconfig.json': JSON.stringify({ extends: `./${path}`, include: ['test'] }) },
    (file) => paths({ file, base: path.replace(/[^/]+/g, '..').slice(3) }),
  ]),
])('rows follow %s that git ignores, as it appears, changes and goes', async (_, path, tracked, leadingTo) => {
  const repo = makeRepo({ ...HELPED, ...tracked, '.gitignore': `/${path.split('/')[0]}\nout` }, { commit: true });
  await withStore(undefined, async (store) => {
    const run = async () => [(await update(store, { repo }))[0].status, (await store.audit('repo')).findings.length];
    const [, unresolved] = await run();
    repo.write({ [path]: leadingTo('checks') });
    expect(await run()).toEqual(['scanned', 0]);
    repo.write({ 'out/bundle.js': '1' });
    expect(await run()).toEqual(['unchanged', 0]);
    repo.write({ [path]: leadingTo('idle') });
    expect(await run()).toEqual(['scanned', 1]);
    repo.remove(path);
    expect(await run()).toEqual(['scanned', unresolved]);
  });
});

test('rows follow a generated helper that a tracked link leads to', async () => {
  const repo = makeRepo({
    'test/a.test.ts': HELPED['test/a.test.ts'].replace('#go', './go'),
    'out/go.ts': HELPED['test/checks.ts'],
    '.gitignore': 'out',
  });
  symlinkSync('../out/go.ts', join(repo.root, 'test/go.ts'));
  repo.commit();
  await withStore(newDb(), async (store) => {
    await update(store, { repo });
    expect((await store.audit('repo')).findings).toEqual([]);
    repo.write({ 'out/go.ts': HELPED['test/idle.ts'] });
    await update(store, { repo });
    expect((await store.audit('repo')).findings).toMatchObject([{ rule: 'zero-assertion' }]);
  });
});

test('a scan stores the audit, an audit the scores, and --since hides nothing', async () => {
  const { root } = makeRepo(SLACK, { commit: true });
  const [byScan, byAudit] = [newDb(), newDb()];
  expect((await rankRepo({ root, db: byScan, since: 'HEAD' })).rows).toEqual([]);
  expect((await auditRepo({ root, db: byAudit, since: 'HEAD' })).findings).toEqual([]);
  const everything = 'select origin, count(*), bool_and(reported) from findings join stored.files using (repo, file)';
  for (const db of [byScan, byAudit]) {
    expect(await ask(db, `${everything} where line is null or gates group by all order by all`)).toEqual([
      ['audit', 1, true],
      ['ranking', 4, true],
    ]);
  }
});
