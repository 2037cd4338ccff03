import { describe, expect, test } from 'vitest';
import { useless, uselessJson } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { filesOf, SHOP } from './shop.js';

describe('--since', () => {
  test.each([
    ['the file', 'test/mail.test.js', ['test/mail.test.js']],
    ['a helper', 'test/prices.js', ['test/cart.test.js']],
    ['the source', 'src/cart.js', []],
  ])('after a change to %s', async (_, path, reported) => {
    const repo = makeRepo(SHOP, { commit: true });
    repo.write({ [path]: `${SHOP[path]}// edited\n` });
    const { summary, rows } = await uselessJson(repo.root, '--since', 'main');
    expect([summary.files, filesOf(rows)]).toEqual([reported.length, reported]);
  });

  test('still compares with the files that it leaves out', async () => {
    const repo = makeRepo(SHOP, { commit: true });
    repo.write({ 'test/copy.test.js': SHOP['test/cart.test.js'] });
    expect((await uselessJson(repo.root, '--since', 'main')).rows).toMatchObject([
      { file: 'test/copy.test.js', finding: 'duplicate', duplicateOf: 'test/cart.test.js' },
    ]);
  });

  test('tells no change from no tests', async () => {
    expect(await useless(makeRepo(SHOP, { commit: true }).root, '--since', 'main')).toEqual({
      status: 0,
      stdout: 'No test file or helper changed since main (2 test files examined).\n',
      stderr: '',
    });
  });
});

describe('--pattern', () => {
  const SCRIPTS = {
    ...SHOP,
    'tools/verify-db.mjs': "if (!process.env.DB) throw new Error('no database');\n",
    'tools/verify-db.sh': 'exit 0\n',
  };
  const patterns = ['--pattern', '*verify-*', '--pattern', '*cart.test.js'];

  test('repeats, and gives a script no row', async () => {
    expect(filesOf((await uselessJson(makeRepo(SCRIPTS).root, ...patterns)).rows)).toEqual(['test/cart.test.js']);
  });

  test('with --standalone lists scripts beside tests, and names those it cannot read', async () => {
    const { stdout, stderr } = await useless(makeRepo(SCRIPTS).root, ...patterns, '--standalone');
    expect(stdout).toMatch(/^1 test file · 1 standalone script · /);
    expect(stdout).toContain('| score | finding | kind | file |');
    expect(stdout).toContain('| review | script | `tools/verify-db.mjs` | 1 | 0 |');
    expect(stdout).toContain('| clean | test | `test/cart.test.js` |');
    expect(stderr).toMatch(/^useless: tools\/verify-db.sh: not supported: .*\n$/);
  });
});

test('--weights changes the score', async () => {
  const weights = { tautology: 0, weak: 1, mockBurden: 0, cost: 0, mirror: 0, environment: 0, skipped: 0 };
  const { root } = makeRepo({ ...SHOP, 'weights.json': `\ufeff${JSON.stringify(weights)}\r\n` });
  expect((await uselessJson(root, '--weights', 'weights.json')).rows.map((row) => row.score)).toEqual([100, 0]);
});

test('--timings repeats, and counts the cases that match nothing', async () => {
  const junit = (cases) => `<testsuites>${cases}</testsuites>`;
  const { root } = makeRepo({
    ...SHOP,
    'a.xml': junit('<testcase name="sends" time="2.5"><failure/></testcase>'),
    'b.xml': junit('<testcase name="total adds prices" time="0.25"/><testcase name="long gone" time="1"/>'),
  });
  const { stdout, stderr } = await useless(root, '--timings', 'a.xml', '--timings', 'b.xml', '--format', 'json');
  expect(JSON.parse(stdout).rows).toMatchObject([
    { file: 'test/mail.test.js', durationMs: 2500, failed: true },
    { durationMs: 250, failed: false, units: [{ durationMs: 250 }, { durationMs: null }] },
  ]);
  expect(stderr).toMatch(/^useless: .*1 of 3 .*\n$/);
});

test('--no-ast comes to the same findings on plain tests', async () => {
  expect((await uselessJson(makeRepo(SHOP).root, '--no-ast')).rows).toMatchObject([
    { file: 'test/mail.test.js', tests: 1, finding: 'restates-implementation' },
    { file: 'test/cart.test.js', tests: 2, finding: 'clean' },
  ]);
});
