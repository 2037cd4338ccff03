import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { obtainCheckout } from '../../../../src/main/commands/bench/checkouts.js';
import { makeRepo } from '../../../support/repo.js';
import { filesIn, update, withStore } from './support.js';

const TEST = "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";

/** An origin with two commits, and a place for its clone. `run` gives the clone's row of `repos`. */
function setUp() {
  const origin = makeRepo({ 'a.test.js': TEST, '.gitignore': '*.env' });
  const first = origin.commit();
  origin.write({ 'b.test.js': TEST, 'shared.env': 'theirs' });
  origin.git('add', '--force', 'shared.env');
  const second = origin.commit();
  const dir = makeRepo({}, { git: false });
  const root = join(dir.root, 'app');
  const url = pathToFileURL(origin.root).href;
  const run = (entry = {}, options = {}) =>
    withStore(undefined, async (store) => {
      await update(store, { app: { root, url, ...entry } }, options);
      return (await store.repos.list())[0];
    });
  const git = (...args) => dir.git('-C', root, ...args);
  return { origin, first, second, dir, root, url, run, git };
}

test('a clone follows the commit of the manifest, and keeps its ignored files', async () => {
  const { first, second, root, run } = setUp();
  await run({ commit: second });
  writeFileSync(join(root, 'mine.env'), 'mine');
  expect(await run({ commit: first.slice(0, 8) })).toMatchObject({ commit: first, subjects: 2 });
  expect(await run()).toMatchObject({ commit: second, subjects: 4 });
  expect(readFileSync(join(root, 'mine.env'), 'utf8')).toBe('mine');
});

test('a clone follows the url of the manifest, and gets its history for churn', async () => {
  const { second, run, git } = setUp();
  const other = makeRepo({ 'c.test.js': TEST });
  const [commit, url] = [other.commit(), pathToFileURL(other.root).href];
  await run({ url });
  expect(await run({}, { churn: true })).toMatchObject({ commit: second });
  expect(git('rev-list', '--count', 'HEAD')).toBe('2');
  expect(await run({ url })).toMatchObject({ commit, subjects: 2 });
  expect(git('remote', 'get-url', 'origin')).toBe(url);
});

test('while the manifest stays the same, nothing is fetched and edits are scanned', async () => {
  const { origin, second, root, run } = setUp();
  await run();
  origin.remove('.');
  writeFileSync(join(root, 'c.test.js'), TEST);
  expect(await run()).toMatchObject({ commit: second, failure: null, subjects: 6 });
});

test.each([
  ['an edit', ({ root }) => writeFileSync(join(root, 'a.test.js'), ''), 'has local edits (1 file). Move that folder'],
  ['a new file', ({ root }) => writeFileSync(join(root, 'new.js'), ''), 'has local edits'],
  ['a commit', ({ git }) => git('commit', '--allow-empty', '-m', 'Mine'), 'someone has committed'],
  ['an ignored file in the way', ({ root }) => writeFileSync(join(root, 'shared.env'), 'mine'), 'would be overwritten'],
  ['a program in its config', ({ git }) => git('config', 'filter.x.smudge', 'cat'), 'a git setting of its own'],
])('a clone with %s is not moved, and fails', async (_, change, message) => {
  const made = setUp();
  const { first, second, root, run, git } = made;
  const state = () => [
    git('rev-parse', 'HEAD'),
    Object.entries(filesIn(root)).filter(([path]) => !path.startsWith('.git')),
  ];
  await run({ commit: first });
  change(made);
  const before = state();
  expect(await run({ commit: second })).toMatchObject({ failure: expect.stringContaining(message), subjects: 0 });
  expect(state()).toEqual(before);
});

test("someone else's clone is scanned if it is what the manifest asks for, and is never changed", async () => {
  const { origin, first, second, dir, root, url, run } = setUp();
  dir.git('clone', origin.root, root);
  const before = filesIn(root);
  expect(await run()).toMatchObject({ failure: null });
  expect(await run({ commit: second, url: `${url}-mirror` })).toMatchObject({ failure: null });
  for (const entry of [{ commit: first }, { url: `${url}-other` }]) {
    expect(await run(entry)).toMatchObject({ failure: expect.stringContaining('useless did not clone it') });
  }
  expect(filesIn(root)).toEqual(before);
});

test("the benchmark refuses an edited clone of ours that is off its pin, and takes someone else's", async () => {
  const { origin, first, dir, root, url, run } = setUp();
  vi.stubEnv('USELESS_CORPUS', dir.root);
  const entry = { name: 'app', root: 'app', mutation: '', url, commit: first };
  const obtain = () => obtainCheckout(entry, { path: 'bench.json', cases: [] });
  await run();
  writeFileSync(join(root, 'a.test.js'), '');
  await expect(obtain()).rejects.toThrow('has local edits');
  dir.remove('app');
  dir.git('clone', origin.root, root);
  expect(await obtain()).toBe(root);
});

test('a plain folder does not pass for a clone', async () => {
  const { dir, run } = setUp();
  dir.write({ 'app/a.test.js': TEST });
  expect(await run()).toMatchObject({ failure: expect.stringContaining('is not a git repository') });
});
