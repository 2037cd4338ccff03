import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readState } from '../../../../src/main/checkout/clones/state.js';
import { makeRepo } from '../../../support/repo.js';

test('the digest follows every kind of change', async () => {
  const repo = makeRepo({ 'a b.js': '1', 'c.js': '1', 'd.js': '1' }, { commit: true });
  repo.git('update-index', '--assume-unchanged', 'd.js');
  const changes = [
    () => {},
    () => repo.write({ 'a b.js': '2' }),
    () => repo.write({ 'a b.js': '3' }),
    () => repo.write({ 'new/é.js': '1' }),
    () => repo.write({ 'new/é.js': '2' }),
    () => repo.remove('c.js'),
    () => repo.write({ 'd.js': '2' }),
    () => repo.commit(),
    () => repo.write({ '.git/info/exclude': '*.config.js', 'jest.config.js': '1' }),
    () => repo.write({ 'jest.config.js': '2' }),
    () => repo.git('init', 'nested'),
    () => repo.write({ 'nested/a.test.js': '1' }),
    () => repo.write({ '.git/info/exclude': 'new/', 'new/é.ts': '1' }),
    () => repo.write({ 'new/é.ts': '2' }),
  ];
  const states = [];
  for (const change of changes) {
    change();
    states.push(await readState(repo.root));
  }
  expect(new Set(states.map(({ digest }) => digest)).size).toBe(changes.length);
  expect(states.map(({ edits }) => edits)).toEqual([0, 1, 1, 2, 2, 3, 3, 0, 0, 0, 1, 1, 2, 2]);
});

test('a touch, an ignored file and installed packages change nothing, and no filter runs', async () => {
  const repo = makeRepo({ 'a.js': '1', '.gitignore': 'out', '.gitattributes': '* filter=spy' }, { commit: true });
  const before = await readState(repo.root);
  repo.git('config', 'filter.spy.clean', 'touch ran');
  utimesSync(join(repo.root, 'a.js'), 1, 1);
  repo.write({ out: '1', 'node_modules/x/index.js': '1' });
  expect(await readState(repo.root)).toMatchObject({ digest: before.digest, edits: 0 });
  expect(existsSync(join(repo.root, 'ran'))).toBe(false);
});

test('only the top of a repository has a state', async () => {
  expect(await readState(join(makeRepo({ 'part/a.js': '1' }).root, 'part'))).toBeNull();
});
