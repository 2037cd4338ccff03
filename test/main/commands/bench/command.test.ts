import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useless } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { makeBench } from './shop.js';

test('adds a case, stores its figures, and fails the check when new weights lose them', async () => {
  const { shop, folder } = makeBench({}, { 'blind.json': '{"weak": 0}' });
  const bench = (...args) => useless(folder.root, 'bench', ...args);
  expect((await bench('--add', 'shop.json', '--root', shop.root, '--name', 'shop')).stdout).toContain(
    '6 of the 6 tests',
  );

  const first = await bench('--db', 'bench.duckdb', '--update', '--json', 'out.json');
  expect(first).toMatchObject({ status: 0, stderr: '' });
  expect(first.stdout).toContain('| shop | 6 (6) | 6/6 | 1.00 | 1.00 | 1.00 | 0: – | 6: 0.75 | – (0) |');
  expect(first.stdout).toContain('| shop | clean | 6 | 0.75 |');
  expect(JSON.parse(readFileSync(join(folder.root, 'out.json'), 'utf8'))).toMatchObject([{ name: 'shop', unit: 1 }]);

  shop.remove('.');
  folder.remove('bench/bench.json');
  expect(await bench('--db', 'bench.duckdb', '--check')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/No figure/),
  });
  const fallen = await bench('--db', 'bench.duckdb', '--check', '--weights', 'blind.json');
  expect(fallen.status).toBe(1);
  expect(fallen.stdout).toContain('| shop | unit | 1.0000 | – |');
});

test('says that the package has no benchmark', async () => {
  const { status, stderr } = await useless(makeRepo({}, { git: false }).root, 'bench');
  expect(status).toBe(2);
  expect(stderr).toMatch(/^useless: there is no benchmark manifest at bench\/bench.json\..*not with the package.*\n$/);
});

test.each([
  [['--json', 'shop.json'], 'it is an input of this run'],
  [['--check'], 'there are no stored results'],
  [['--check', '--update'], 'do not go together'],
  [['--root', '.'], '--root goes only with --add'],
])('refuses %j', async (args, message) => {
  const { status, stderr } = await useless(makeBench().folder.root, 'bench', '--manifest', 'bench.json', ...args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
