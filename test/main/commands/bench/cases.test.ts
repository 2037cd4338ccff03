import { basename, dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { runBench } from '../../../../src/main/commands/bench/with-bench.js';
import { makeRepo } from '../../../support/repo.js';
import { makeBench, shopFiles, shopReport } from './shop.js';

beforeEach(() => vi.stubEnv('USELESS_CORPUS', undefined));
afterEach(() => vi.unstubAllEnvs());

async function run(manifest, options = {}) {
  const warnings = [];
  const [result] = await runBench(manifest, { ...options, onWarning: (line) => warnings.push(line) });
  return { ...result, warnings };
}

describe('checkouts', () => {
  test('a relative root is looked for in USELESS_CORPUS, and then beside the manifest', async () => {
    const { manifest, shop, folder, entry, list } = makeBench();
    const root = basename(shop.root);
    folder.write({ ...shopFiles(`${root}/`), [`${root}/more.test.js`]: "test('more', () => {});" });
    list({ ...entry, root, commit: undefined });
    expect(await run(manifest, { ast: false })).toMatchObject({ files: 7, unit: 1 });
    vi.stubEnv('USELESS_CORPUS', dirname(shop.root));
    expect(await run(manifest)).toMatchObject({ files: 6, warnings: [] });
  });

  test('a missing one is cloned at the pin, and one at another commit gets a warning', async () => {
    const { manifest, shop, entry, list } = makeBench();
    shop.write({ 'later.test.js': "test('later', () => {});" });
    const later = shop.commit();
    expect((await run(manifest)).warnings).toEqual([
      expect.stringContaining(`${later.slice(0, 12)}, not at the pinned commit ${entry.commit.slice(0, 12)}`),
    ]);

    vi.stubEnv('USELESS_CORPUS', makeRepo({}, { git: false }).root);
    list({ ...entry, root: 'shop', url: shop.root });
    expect(await run(manifest)).toMatchObject({ files: 6, unit: 1, warnings: [] });
  });
});

test('a stored database takes new weights without a checkout, and notices a new report', async () => {
  const { manifest, shop, folder } = makeBench();
  const db = join(folder.root, 'bench.duckdb');
  await run(manifest, { db });
  folder.write({ 'shop.json': JSON.stringify(shopReport([5, 6, 7, 8, 9, 10])) });
  const scanned = await run(manifest, { db });
  expect(scanned).toMatchObject({ unit: -1, cleanUnits: 6 });

  shop.remove('.');
  expect(await run(manifest, { db, weights: { weak: 0 } })).toMatchObject({ unit: null, cleanUnits: 6 });
  expect(await run(manifest, { db })).toEqual(scanned);
  await expect(run(manifest, { db, ast: false })).rejects.toThrow('shop has no checkout at');
});

test('only the named cases are touched', async () => {
  const { manifest, entry, list } = makeBench();
  list({ name: 'absent', root: 'nowhere', mutation: 'none.json' }, entry);
  expect((await runBench(manifest, { only: ['shop'] })).map(({ name }) => name)).toEqual(['shop']);
  await expect(runBench(manifest, { only: ['shoop'] })).rejects.toThrow('"shoop"');
});

test.each([
  ['no cases', [], 'has no cases'],
  ['a name twice', [{}, {}], 'names "shop" twice'],
  ['no report', [{ mutation: undefined }], 'malformed at cases.0.mutation'],
  ['a name that is a path', [{ name: '../shop' }], 'malformed at cases.0.name'],
  ['a branch for a commit', [{ commit: 'main' }], 'a commit is a hash'],
  ['a report that is not there', [{ mutation: 'none.json' }], 'cannot read the mutation report'],
  ['reads of another shape', [{ reads: 'shop.json' }], 'the stored reads'],
  ['neither checkout nor url', [{ root: 'nowhere' }], 'Set USELESS_CORPUS'],
  ['a checkout without tests', [{ root: '.' }], 'shop has no test files'],
])('refuses a manifest with %s', async (_, cases, message) => {
  const { manifest, entry, list } = makeBench();
  list(...cases.map((fields) => ({ ...entry, ...fields })));
  await expect(runBench(manifest)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});
