import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { collectRepo, loadTimings, rank, score } from '../src/index.js';
import { filesOf, SHOP } from './main/commands/scan/shop.js';
import { uselessJson } from './support/cli.js';
import { makeRepo } from './support/repo.js';

test('rank gives the rows of the JSON report', async () => {
  const { root } = makeRepo(SHOP, { commit: true });
  const rows = await rank({ root });
  expect(filesOf(rows)).toEqual(['test/mail.test.js', 'test/cart.test.js']);
  expect(rows).toEqual((await uselessJson(root)).rows);
});

test("scoring collectRepo's signals gives rank's rows, likeness included", async () => {
  const { root } = makeRepo({ ...SHOP, 'test/copy.test.js': SHOP['test/cart.test.js'] }, { commit: true });
  const [signals, rows] = await Promise.all([collectRepo({ root }), rank({ root })]);
  expect(signals[1]).toMatchObject({ file: 'test/copy.test.js', duplicateOf: 'test/cart.test.js' });
  expect(JSON.stringify(signals)).not.toContain('"score"');
  expect(signals.map((file) => score(file))).toEqual(signals.map(({ file }) => rows.find((row) => row.file === file)));
});

test('timings are a loaded report, or a map by path from the root', async () => {
  const { root } = makeRepo({ ...SHOP, 'run.xml': '<testsuites><testcase name="sends" time="4"/></testsuites>' });
  const byPath = new Map([['mail.test.js', { durationMs: 4000, failed: false }]]);
  for (const timings of [loadTimings([join(root, 'run.xml')]), byPath]) {
    const rows = await rank({ root: join(root, 'test'), timings });
    expect(rows.map((row) => row.durationMs)).toEqual([4000, null]);
  }
});

test('onProblem hears of a file that was not read', async () => {
  const problems = [];
  await rank({ root: makeRepo({ 'a.test.js': '\0' }).root, onProblem: (problem) => problems.push(problem) });
  expect(problems).toMatchObject([{ file: 'a.test.js', kind: 'unread' }]);
});

test.each([
  [{ root: 'no-such-folder' }, 'no-such-folder'],
  [{ root: '.', standalone: true }, 'standalone needs patterns'],
])('%j is an InputError', async (options, cause) => {
  await expect(rank(options)).rejects.toMatchObject({ name: 'InputError', message: expect.stringContaining(cause) });
});

test.each([
  [0, /^[\d.]+ test\/mail.test.js It mostly repeats/],
  [1, /100% weak assertions/],
])('example %i of the manual runs under node -e, and the process ends by itself', (index, printed) => {
  const manual = readFileSync(new URL('../docs/reference/library.md', import.meta.url), 'utf8');
  const example = [...manual.matchAll(/```js\n(.*?)```/gs)][index][1];
  const script = example.replace('useless-tests', new URL('../dist/index.js', import.meta.url).href);
  const options = { cwd: makeRepo(SHOP).root, encoding: 'utf8', timeout: 100_000 };
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', script], options)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(printed),
    stderr: '',
  });
});
