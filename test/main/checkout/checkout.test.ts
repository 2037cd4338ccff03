import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { openCheckout, shownPath } from '../../../src/main/checkout/checkout.js';
import { InputError } from '../../../src/shared/errors.js';
import { makeRepo } from '../../support/repo.js';

const filesOf = async (root: string) => [...(await openCheckout(root)).files];

afterEach(() => vi.unstubAllEnvs());

describe('in git', () => {
  it('lists tracked and untracked files, but not ignored or deleted ones', async () => {
    const repo = makeRepo({ '.gitignore': 'dist\n', 'z.js': '', 'gone.js': '', 'dist/z.js': '' });
    const commit = repo.commit();
    repo.write({ 'a.js': '' });
    repo.remove('gone.js');
    expect(await openCheckout(repo.root)).toEqual({
      root: repo.root,
      top: repo.root,
      prefix: '',
      isGit: true,
      commit,
      files: new Set(['.gitignore', 'a.js', 'z.js']),
      problems: [],
      links: [],
      sparse: [],
      submodules: [],
      nestedRepositories: [],
      warning: null,
    });
  });

  it('works before the first commit', async () => {
    const checkout = await openCheckout(makeRepo({ 'a.js': '' }).root);
    expect(checkout).toMatchObject({ isGit: true, commit: null, files: new Set(['a.js']) });
  });

  it('lists the whole repository from a root below the top level', async () => {
    const { root } = makeRepo({ 'packages/a/x.js': '', 'packages/b/y.js': '' }, { commit: true });
    const checkout = await openCheckout(join(root, 'packages/a'));
    expect(checkout).toMatchObject({ top: root, prefix: 'packages/a/' });
    expect([...checkout.files].map((file) => shownPath(checkout, file))).toEqual(['x.js', '../b/y.js']);
  });

  it('walks a root that git ignores', async () => {
    const { root } = makeRepo({ '.gitignore': 'vendor\n', 'vendor/a.js': '' }, { commit: true });
    const checkout = await openCheckout(join(root, 'vendor'));
    expect(checkout).toMatchObject({ isGit: false, top: join(root, 'vendor'), files: new Set(['a.js']) });
  });

  it('lists a conflicted file once', async () => {
    const repo = makeRepo({ 'a.js': 'base' }, { commit: true });
    repo.git('switch', '-c', 'side');
    repo.write({ 'a.js': 'side' });
    repo.commit();
    repo.git('switch', 'main');
    repo.write({ 'a.js': 'main' });
    repo.commit();
    expect(() => repo.git('merge', 'side')).toThrow('Command failed');
    expect(await filesOf(repo.root)).toEqual(['a.js']);
  });

  it('leaves out submodules and nested repositories, but scans one that is the root', async () => {
    const library = makeRepo({ 'lib.js': '' }, { commit: true });
    const repo = makeRepo({ 'a.js': '' });
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'sub');
    repo.git('clone', library.root, 'nested');
    expect(await filesOf(repo.root)).toEqual(['.gitmodules', 'a.js']);
    expect(await filesOf(join(repo.root, 'sub'))).toEqual(['lib.js']);
  });

  it('reads a linked worktree, and only the present part of a sparse one', async () => {
    const repo = makeRepo({ 'in/a.js': '', 'out/b.js': '' }, { commit: true });
    const tree = join(makeRepo({}, { git: false }).root, 'tree');
    repo.git('worktree', 'add', tree);
    repo.git('-C', tree, 'sparse-checkout', 'set', 'in');
    expect(await openCheckout(tree)).toMatchObject({ isGit: true, top: tree, files: new Set(['in/a.js']) });
  });

  it("ignores a calling hook's GIT_DIR", async () => {
    vi.stubEnv('GIT_DIR', join(makeRepo({ 'other.js': '' }, { commit: true }).root, '.git'));
    expect(await openCheckout(makeRepo({ 'a.js': '' }).root)).toMatchObject({ isGit: true, commit: null });
  });

  it('names a damaged index', async () => {
    const repo = makeRepo({ 'a.js': '' }, { commit: true });
    repo.write({ '.git/index': 'damaged' });
    await expect(openCheckout(repo.root)).rejects.toThrow(/^git cannot list the files of .*index.*\.$/);
  });
});

describe('when git is no help', () => {
  it('walks and says that git is not installed', async () => {
    const { root } = makeRepo({ 'a.js': '' }, { commit: true });
    vi.stubEnv('PATH', makeRepo({}, { git: false }).root);
    expect(await openCheckout(root)).toMatchObject({
      isGit: false,
      files: new Set(['a.js']),
      warning: 'git is not installed, so .gitignore and history are not used.',
    });
  });

  it('walks and names safe.directory when git refuses the owner', async () => {
    const { root } = makeRepo({ 'a.js': '' }, { commit: true });
    const refusal = 'fatal: detected dubious ownership in repository\n\tgit config --global --add safe.directory /r';
    const bin = makeRepo({ git: `#!/bin/sh\necho '${refusal}' >&2\nexit 128\n` }, { git: false });
    chmodSync(join(bin.root, 'git'), 0o755);
    vi.stubEnv('PATH', bin.root);
    const checkout = await openCheckout(root);
    expect(checkout.warning).toMatch(/another user owns it.*safe\.directory/);
    expect(checkout.files).toEqual(new Set(['a.js']));
  });

  it.each([
    [
      'GIT_CONFIG_COUNT',
      (root) => ({
        GIT_CONFIG_COUNT: '2',
        GIT_CONFIG_KEY_0: 'core.bare',
        GIT_CONFIG_VALUE_0: 'no such value',
        GIT_CONFIG_KEY_1: 'safe.directory',
        GIT_CONFIG_VALUE_1: root,
      }),
    ],
    [
      'GIT_CONFIG_PARAMETERS',
      (root) => ({
        GIT_CONFIG_PARAMETERS: `'core.bare'='no such value' 'safe.directory'='${root.replace("'", "'\\''")}'`,
      }),
    ],
    [
      'GIT_CONFIG_GLOBAL',
      () => ({ GIT_CONFIG_GLOBAL: join(makeRepo({ config: '[safe]\ndirectory = *\n' }).root, 'config') }),
    ],
  ])('takes safe.directory from %s', async (_, envFor) => {
    const outer = makeRepo({ "it's here/a.js": '' }, { git: false });
    outer.git('init', "it's here");
    const root = join(outer.root, "it's here");
    const script = `#!/bin/sh\nPATH='${process.env.PATH}' GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec git "$@"\n`;
    const bin = makeRepo({ git: script }, { git: false });
    chmodSync(join(bin.root, 'git'), 0o755);
    const settings = envFor(root);
    vi.stubEnv('PATH', bin.root);
    vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
    vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
    expect((await openCheckout(root)).isGit).toBe(false);
    for (const [name, value] of Object.entries<string>(settings)) vi.stubEnv(name, value);
    expect(await openCheckout(root)).toMatchObject({ isGit: true, warning: null });
  });

  it('walks a worktree whose repository is gone', async () => {
    const checkout = await openCheckout(makeRepo({ '.git': 'gitdir: gone\n', 'a.js': '' }, { git: false }).root);
    expect(checkout.warning).toMatch(/^git cannot open this repository \(not a git repository/);
    expect(checkout.files).toEqual(new Set(['a.js']));
  });
});

describe.each([
  ['tracked', { commit: true }],
  ['untracked', {}],
  ['outside git', { git: false }],
])('%s', (_, options) => {
  it('keeps awkward names as they are', async () => {
    const names = ['-a.js', 'a b/café.js', 'quo"te\t.js', '日本語.js'];
    const { root } = makeRepo(Object.fromEntries(names.map((name) => [name, ''])), options);
    expect(await filesOf(root)).toEqual(names);
  });

  it('never enters installed packages, but does enter a folder that is merely called env', async () => {
    const names = ['a/node_modules/x.js', '.stryker-tmp/x.js', '.venv/x.py', 'py/pyvenv.cfg', 'py/x.py', 'env/x.js'];
    const { root } = makeRepo(Object.fromEntries(names.map((name) => [name, ''])), options);
    expect(await filesOf(root)).toEqual(['env/x.js']);
  });

  it('lists a linked folder without entering it, and resolves a linked root', async () => {
    const { root } = makeRepo({ 'a.js': '' }, options);
    symlinkSync(root, join(root, 'loop'));
    expect(await openCheckout(join(root, 'loop'))).toMatchObject({ root, files: new Set(['a.js', 'loop']) });
  });

  // Permissions do not bind the superuser.
  it.skipIf(process.getuid?.() === 0)('reports a folder that cannot be opened', async () => {
    const { root } = makeRepo({ 'shut/a.js': '', 'b.js': '' }, options);
    chmodSync(join(root, 'shut'), 0);
    const { problems } = await openCheckout(root).finally(() => chmodSync(join(root, 'shut'), 0o755));
    const cause = 'cannot open the folder: permission denied';
    expect(problems).toEqual([{ file: 'shut', kind: 'unread', line: null, cause }]);
  });
});

it.each([
  ['missing', 'no such file or directory'],
  ['a.js', 'not a directory'],
])('refuses the root %s', async (name, cause) => {
  const root = join(makeRepo({ 'a.js': '' }, { git: false }).root, name);
  const error = new InputError(`cannot scan the root ${root}: ${cause}. Give --root a folder.`);
  await expect(openCheckout(root)).rejects.toThrow(error);
});
