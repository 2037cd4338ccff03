import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openCheckout } from '../../../src/main/checkout/checkout.js';
import { withWorkingCopy } from '../../../src/main/system/working-copy.js';
import { makeRepo } from '../../support/repo.js';

const read = (...path) => readFileSync(join(...path), 'utf8');
const inCopy = async (root, work, resume = false) =>
  withWorkingCopy(await openCheckout(root), { command: 'mutate', resume }, async (copy) => work(copy));

/** Leaves the copy behind, as an interrupt does. */
async function abandon(root, work) {
  const failing = inCopy(root, (copy) => {
    writeFileSync(join(copy.state, 'journal'), 'one');
    work(copy);
    throw new Error('stopped');
  });
  await expect(failing).rejects.toThrow('stopped');
}

beforeEach(() => void vi.stubEnv('TMPDIR', makeRepo({}, { git: false }).root));
afterEach(() => void vi.unstubAllEnvs());

test('a package is copied with its siblings and ignored files, and the copy goes afterwards', async () => {
  const { root } = makeRepo({ '.gitignore': 'dist', 'a/x.js': 'x', 'b/dist/y.js': 'y' });
  const copied = await inCopy(join(root, 'a'), (copy) => {
    copy.write('x.js', 'mutant');
    expect([read(copy.root, 'x.js'), read(copy.root, '../b/dist/y.js')]).toEqual(['mutant', 'y']);
    return copy.root;
  });
  expect(read(root, 'a/x.js')).toBe('x');
  expect(existsSync(copied)).toBe(false);
});

test("no link lets a write reach the user's files", async () => {
  const outside = makeRepo({ 'shared.js': 'shared', 'lib/z.js': 'z' }, { git: false }).root;
  const { root } = makeRepo({ 'x.js': 'x' });
  symlinkSync(join(root, 'x.js'), join(root, 'alias.js'));
  symlinkSync(join(outside, 'shared.js'), join(root, 'shared.js'));
  symlinkSync(join(outside, 'lib'), join(root, 'lib'));
  symlinkSync('nowhere', join(root, 'dangling'));
  await inCopy(root, (copy) => {
    for (const file of ['alias.js', 'shared.js']) writeFileSync(join(copy.root, file), 'mutant');
    expect(() => copy.write('lib/z.js', 'mutant')).toThrow('cannot mutate lib/z.js: it links out of the repository.');
  });
  expect([read(root, 'x.js'), read(outside, 'shared.js'), read(outside, 'lib/z.js')]).toEqual(['x', 'shared', 'z']);
});

test("pnpm's links lead to installed packages as they are, and to the copies of workspace packages", async () => {
  const store = 'node_modules/.pnpm/dep@1/node_modules/dep';
  const { root } = makeRepo({ [`${store}/i.js`]: '', 'node_modules/.vite/cache': '', 'ui/i.js': '', 'app/i.js': '' });
  mkdirSync(join(root, 'app/node_modules/@acme'), { recursive: true });
  symlinkSync(`../../${store}`, join(root, 'app/node_modules/dep'));
  symlinkSync('../../../ui', join(root, 'app/node_modules/@acme/ui'));
  await inCopy(root, (copy) => {
    expect(realpathSync(join(copy.root, 'app/node_modules/dep'))).toBe(join(root, store));
    expect(realpathSync(join(copy.root, 'app/node_modules/@acme/ui'))).toBe(join(copy.root, 'ui'));
    expect(existsSync(join(copy.root, 'node_modules/.vite'))).toBe(false);
  });
});

test("a .build folder is copied, unless it is SwiftPM's", async () => {
  const repo = makeRepo({ '.build/plugin.js': '', 'kit/Package.swift': '', 'kit/.build/debug.yaml': '' });
  await inCopy(repo.root, (copy) => {
    expect(['.build/plugin.js', 'kit/.build'].map((path) => existsSync(join(copy.root, path)))).toEqual([true, false]);
  });
});

test('resuming keeps the build, the state and untouched files, and undoes the rest', async () => {
  const repo = makeRepo({ 'Package.swift': '', 'a.swift': 'a', 'b.swift': 'b', 'gone.swift': '' });
  let untouched = 0;
  await abandon(repo.root, (copy) => {
    copy.write('a.swift', 'A');
    mkdirSync(join(copy.root, '.build'));
    untouched = statSync(join(copy.root, 'b.swift')).mtimeMs;
  });
  repo.remove('gone.swift');
  const check = (copy) => {
    expect([read(copy.root, 'a.swift'), read(copy.state, 'journal')]).toEqual(['a', 'one']);
    expect(['.build', 'gone.swift'].map((name) => existsSync(join(copy.root, name)))).toEqual([true, false]);
    expect(statSync(join(copy.root, 'b.swift')).mtimeMs).toBe(untouched);
  };
  await inCopy(repo.root, check, true);
});

test('a fresh run forgets an abandoned one', async () => {
  const { root } = makeRepo({ 'a.js': '' });
  await abandon(root, () => {});
  expect(await inCopy(root, (copy) => existsSync(join(copy.state, 'journal')))).toBe(false);
});

test('a run that fails before it has any state leaves nothing behind', async () => {
  const { root } = makeRepo({ 'a.js': '' });
  const folder = await inCopy(root, (copy) => Promise.reject(copy.root)).catch(String);
  expect(folder).toContain('useless-mutate-');
  expect(existsSync(folder)).toBe(false);
});

test('a second run on the same root is refused while the first one lives', async () => {
  const { root } = makeRepo({ 'a.js': '' });
  let lock = '';
  await abandon(root, (copy) => {
    lock = join(copy.state, '../pid');
  });
  writeFileSync(lock, String(process.ppid));
  await expect(inCopy(root, () => {})).rejects.toThrow(`process ${process.ppid} is already mutating ${root}.`);
});

test('a temporary folder inside the repository is not copied into itself', async () => {
  const { root } = makeRepo({ 'tmp/a.js': 'a' });
  vi.stubEnv('TMPDIR', join(root, 'tmp'));
  expect(await inCopy(root, (copy) => read(copy.root, 'tmp/a.js'))).toBe('a');
});
