import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { CLI, useless, uselessJson } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { filesOf, SHOP } from './shop.js';

const tableOf = (stdout) => stdout.split('\n').filter((line) => line.startsWith('|'));
const savedIn = (root) => JSON.parse(readFileSync(join(root, 'all.json'), 'utf8'));

describe('Markdown', () => {
  test('is a summary and a table, worst first, and the scan writes nothing', async () => {
    const repo = makeRepo(SHOP, { commit: true });
    const { status, stdout, stderr } = await useless(repo.root);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(stdout.split('\n')).toEqual([
      '2 test files · 22 lines · 3 test call sites · 3 expects (33% weak) · 1 mock (1 module mock)',
      expect.stringMatching(/^score median [\d.]+ · p90 [\d.]+$/),
      'restates-implementation: 1 · clean: 1 · tests flagged on their own: 1 of 3',
      '',
      '| score | finding | file | lines | tests | expects | weak% | mocks | reasons | strength |',
      '|---:|---|---|---:|---:|---:|---:|---:|---|---:|',
      expect.stringContaining(
        '| restates-implementation | `test/mail.test.js` | 10 | 1 | 1 | 100 | 1 | 100% of expects',
      ),
      expect.stringContaining('| clean | `test/cart.test.js` | 12 | 2 | 2 | 0 | 0 |'),
      '',
    ]);
    expect(repo.git('status', '--porcelain', '--ignored')).toBe('');
  });

  test('--per-test ranks tests, with ties in source order', async () => {
    expect(tableOf((await useless(makeRepo(SHOP).root, '--per-test')).stdout)).toEqual([
      '| score | finding | test | lines | expects | weak% | reasons | strength |',
      '|---:|---|---|---:|---:|---:|---|---:|',
      expect.stringContaining('| `test/mail.test.js:7` sends | 4 | 1 | 100 |'),
      expect.stringContaining('| `test/cart.test.js:6` total adds prices | 3 | 1 | 0 |'),
      expect.stringContaining('| `test/cart.test.js:9` total starts at zero | 3 | 1 | 0 |'),
    ]);
  });

  test('says so when no row reaches --min-score', async () => {
    const { stdout } = await useless(makeRepo(SHOP).root, '--min-score', '99.5');
    expect(stdout).toMatch(/^2 test files .*\nNo file scores 99.5 or more.\n$/s);
  });

  test('counts the cases of tables', async () => {
    const { root } = makeRepo({ 'a.test.js': "it.each([1, 2, 3])('%i', () => {});\nit.each(load())('%i', () => {});" });
    expect((await useless(root)).stdout).toContain(
      '\n2 extra cases from literal tables and loops · 1 call site whose cases only a run can count\n',
    );
  });

  test('an awkward title and path stay in their cell', async () => {
    const title = 'a | b\n::error::<b>`c`\x1b[2J';
    const { root } = makeRepo({ 'x|`y.test.js': `it(${JSON.stringify(title)}, () => { expect(f()).toBe(1); });` });
    expect((await useless(root, '--per-test')).stdout).toContain(
      '| `` x\\|`y.test.js:1 `` a \\| b\\\\n::error::&lt;b>\\`c\\`\\\\u001b\\[2J | 1 |',
    );
    expect((await uselessJson(root)).rows[0].units[0].name).toBe(title);
  });
});

describe('JSON', () => {
  test.each([
    ['--top', '1'],
    ['--min-score', '20'],
  ])('%s narrows the printed rows, but neither the summary nor --json', async (...flag) => {
    const { root } = makeRepo(SHOP);
    const { summary, rows, problems } = await uselessJson(root, ...flag, '--per-test', '--json', 'all.json');
    expect(filesOf(savedIn(root))).toEqual(['test/mail.test.js', 'test/cart.test.js']);
    expect(rows).toEqual(savedIn(root).slice(0, 1));
    expect({ files: summary.files, problems }).toEqual({ files: 2, problems: [] });
  });

  test('has churn, and paths relative to a root below the top level', async () => {
    const repo = makeRepo(SHOP, { commit: true });
    repo.write({ 'src/mail.js': `${SHOP['src/mail.js']}export const sender = 'shop';\n` });
    repo.commit();
    expect((await uselessJson(repo.root, '--root', 'test')).rows[0]).toMatchObject({
      file: 'mail.test.js',
      source: '../src/mail.js',
      testCommits: 1,
      sourceCommits: 2,
      coChangeCommits: 1,
    });
  });
});

describe('what could not be read', () => {
  test('is named and counted, and costs no other file', async () => {
    const { root } = makeRepo({
      ...SHOP,
      'test/broken.test.js': "it('parses', () => { expect(f()).toBe(1); });\n\nconst = ;\n",
      'test/wide.test.js': Buffer.from('\ufeffit("a", () => {});', 'utf16le'),
    });
    const { status, stdout, stderr } = await useless(root);
    expect(status).toBe(0);
    expect(stderr.split('\n')).toEqual([
      expect.stringMatching(/^useless: test\/broken.test.js:3: read in part: a syntax error/),
      'useless: test/wide.test.js: not read: it is UTF-16; save it as UTF-8',
      '',
    ]);
    expect(stdout).toMatch(/^3 test files .*\n1 file read in part · 1 file not read\n/s);
    expect((await uselessJson(root)).problems).toMatchObject([
      { file: 'test/broken.test.js', kind: 'syntax', line: 3 },
      { file: 'test/wide.test.js', kind: 'unread', line: null },
    ]);
  });

  test('is not passed off as a repository without tests', async () => {
    const { root } = makeRepo({ 'a.test.js': '\0' });
    expect((await useless(root)).stdout).toMatch(
      /^No test files found in what could be read of .*\n1 file not read\n$/,
    );
  });

  test('no test files is said in words, and the JSON stays valid', async () => {
    const { root } = makeRepo({ 'src/cart.js': SHOP['src/cart.js'], 'test/prices.js': SHOP['test/prices.js'] });
    expect(await useless(root)).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^No test files found/),
      stderr: '',
    });
    const { stdout, stderr } = await useless(root, '--format', 'json', '--json', 'all.json');
    expect(stderr).toMatch(/^useless: No test files found/);
    expect(JSON.parse(stdout)).toMatchObject({ summary: { files: 0, median: 0 }, rows: [] });
    expect(savedIn(root)).toEqual([]);
  });
});

test('the bytes are the same on any number of threads', async () => {
  // Enough text that more threads start, in files that tie.
  const body = (index) => `it('case ${index % 5}', () => { expect(f()).toBeTruthy(); });\n// ${'x'.repeat(30_000)}\n`;
  const { root } = makeRepo(Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`t${i}.test.js`, body(i)])));
  const one = await useless(root, '--jobs', '1', '--format', 'json');
  const four = await useless(root, '--jobs', '4', '--format', 'json');
  expect(JSON.parse(one.stdout).rows).toHaveLength(30);
  expect(four).toEqual(one);
});

test.each(['--format=md', '--format=json', '--help'])('a closed pipe is quiet under %s', async (flag) => {
  const child = spawn(process.execPath, [CLI, flag], { cwd: makeRepo(SHOP).root });
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
});
