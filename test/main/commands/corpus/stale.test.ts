import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { mergeExport, readExport, writeExport } from '../../../../src/main/commands/corpus/export.js';
import { useless } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { SHOP } from '../scan/shop.js';
import { ask, contents, SLACK, scratch, update, withStore } from './support.js';

test.each([
  ['is gone', (root) => renameSync(root, join(scratch(), 'away')), 'no such file'],
  [
    'is an empty folder',
    (root) => {
      renameSync(root, join(scratch(), 'away'));
      renameSync(scratch(), root);
    },
    'it is empty',
  ],
])('a repository that %s keeps its rows until it is read again', async (_, hide, cause) => {
  const shop = makeRepo(SHOP);
  await withStore(undefined, async (store) => {
    await update(store, { shop });
    const { repos, ...before } = await contents(store);
    hide(shop.root);
    for (let run = 0; run < 2; run++) expect(await update(store, { shop })).toMatchObject([{ status: 'failed' }]);
    expect(await contents(store)).toEqual({
      ...before,
      repos: [{ ...repos[0], stale: true, failure: expect.stringContaining(cause), fingerprint: null }],
    });
    shop.write(SHOP);
    await update(store, { shop });
    expect(await store.repos.list()).toMatchObject([{ stale: false, failure: null, subjects: 5 }]);
  });
});

test('a shard that could not read a repository marks the rows that the merged database has', async () => {
  const shop = makeRepo(SHOP);
  const [read, unread] = [scratch(), scratch()];
  for (const folder of [read, unread]) {
    await withStore(undefined, (store) => update(store, { shop }).then(() => writeExport(store, folder, ['shop'])));
    shop.remove('.');
  }
  await withStore(undefined, async (store) => {
    const merge = (folder) => mergeExport(store, readExport(folder)).then(() => store.repos.list());
    const failure = expect.stringContaining('no such file');
    expect(await merge(unread)).toMatchObject([{ stale: false, failure, subjects: 0 }]);
    await merge(read);
    expect(await merge(unread)).toMatchObject([{ stale: true, failure, subjects: 5 }]);
    expect(await merge(read)).toMatchObject([{ stale: false, failure: null, subjects: 5 }]);
  });
});

test('every output shows which rows are stale, and what was left out', async () => {
  const gone = makeRepo({ ...SLACK, 'useless.config.json': '{ "exclude": ["test/mail*"] }' });
  const repos = Object.entries({ gone, fine: makeRepo(SHOP) }).map(([name, { root }]) => ({ name, path: root }));
  const cwd = scratch({ 'corpus.json': JSON.stringify({ repos }) });
  const read = (file) => readFileSync(join(cwd, file), 'utf8');
  await useless(cwd, 'corpus', '--db', 'a.duckdb');
  gone.remove('.');

  const run = await useless(
    cwd,
    'corpus',
    '--db',
    'a.duckdb',
    '--json',
    'a.json',
    '--html',
    'a.html',
    '--export',
    'shard',
  );
  expect(run.status).toBe(2);
  expect(run.stderr).toMatch(/gone: failed: .* Its rows are stale/);
  expect(run.stdout).toMatch(/1 repository counted with stale rows.*\| fine \| 2 .*\| gone \(stale\) \| 3 /s);
  expect(run.stdout).toContain('test/mail');
  expect(new Set(JSON.parse(read('a.json')).map(({ repo, stale }) => `${repo} ${stale}`))).toEqual(
    new Set(['fine undefined', 'gone true']),
  );
  const blocks = [...read('a.html').matchAll(/application\/gzip">([^<]+)</g)];
  expect(blocks.map(([, data]) => JSON.parse(gunzipSync(Buffer.from(data, 'base64')).toString()))).toMatchObject([
    { failures: [{ repo: 'gone', stale: true }] },
    { name: 'fine', stale: false },
    { name: 'gone', stale: true, files: { length: 3 }, notes: [expect.stringContaining('stale')] },
  ]);

  for (const command of [['merge', 'shard'], ['score']]) {
    expect(JSON.parse((await useless(cwd, ...command, '--db', 'b.duckdb', '--format', 'json')).stdout)).toMatchObject({
      repos: [
        { name: 'fine', stale: false },
        { name: 'gone', stale: true },
      ],
      failures: [{ repo: 'gone', stale: true }],
      leftOut: [{ repo: 'gone', reason: 'excluded', files: 1 }],
    });
  }
  for (const view of ['files', 'tests', 'assertions', 'findings', 'left_out']) {
    expect(await ask(join(cwd, 'b.duckdb'), `select distinct repo from ${view} where stale`)).toEqual([['gone']]);
  }
});
