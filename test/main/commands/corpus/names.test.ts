import { renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { mergeExport, readExport, writeExport } from '../../../../src/main/commands/corpus/export.js';
import { withRepo } from '../../../../src/main/pipeline/repo.js';
import { clearEntryNames } from '../../../../src/main/pipeline/repo-names.js';
import { makeRepo } from '../../../support/repo.js';
import { ask, copyingDb, scratch, update, withStore } from './support.js';

vi.mock('../../../../src/main/pipeline/pool.js', () => import('../../../support/shared-pool.js'));

const testOf = (name) => `it('${name}', () => {\n  expect(${name}()).toBe(1);\n});\n`;

const emptyDb = await copyingDb(() => {});

/** Folders of a workspace, and one database for them. */
function workspace() {
  const space = makeRepo({}, { git: false });
  const db = emptyDb();
  const at = (path) => join(space.root, path);
  const commit = (path) => {
    space.git('-C', path, 'add', '--all');
    space.git('-C', path, 'commit', '--allow-empty', '--message', 'Change');
  };
  const make = (path, name, { git = true, remote = '' } = {}) => {
    space.write({ [`${path}/a.test.js`]: testOf(name) });
    if (!git) return;
    space.git('init', path);
    commit(path);
    if (remote) space.git('-C', path, 'remote', 'add', 'origin', remote);
  };
  const scan = (path) => withRepo({ root: at(path), db }, (_, examined) => examined);
  const stored = async () => Object.fromEntries(await ask(db, 'select repo, name from tests'));
  return { space, db, at, commit, make, scan, stored };
}

describe('scan --db keeps', () => {
  test.each([true, false])('two repositories whose folders have one name (git: %s)', async (git) => {
    const { make, scan, stored } = workspace();
    make('one/app', 'first', { git });
    make('two/app', 'second', { git });
    await scan('one/app');
    expect((await scan('two/app')).warnings).toEqual([expect.stringContaining('stored as two+app')]);
    expect((await scan('two/app')).warnings).toEqual([]);
    await scan('one/app');
    expect(await stored()).toEqual({ app: 'first', 'two+app': 'second' });
  });

  test('repositories that take turns in one folder', async () => {
    const { space, make, scan, stored } = workspace();
    for (const [name, remote] of [['first', 'https://example.com/a'], ['second', 'https://example.com/b'], ['third']]) {
      space.remove('ci');
      make('ci/app', name, { remote });
      await scan('ci/app');
    }
    expect(await stored()).toEqual({ app: 'first', 'ci+app': 'second', 'app+2': 'third' });
  });

  test('two packages of a monorepo, a fork, and a second worktree', async () => {
    const { space, make, scan, stored } = workspace();
    space.write({ 'mono/a/app/a.test.js': testOf('a'), 'mono/b/app/a.test.js': testOf('b') });
    make('mono', 'top', { remote: 'https://example.com/mono' });
    space.git('clone', 'mono', 'fork');
    space.git('-C', 'fork', 'remote', 'set-url', 'origin', 'https://example.com/fork');
    space.git('-C', 'mono', 'worktree', 'add', '../feature');
    for (const path of ['mono/a/app', 'mono/b/app', 'fork/a/app', 'mono', 'feature']) await scan(path);
    expect(Object.keys(await stored()).sort()).toEqual(['a+app', 'app', 'b+app', 'feature', 'mono']);
  });
});

describe('scan --db replaces the rows of a repository', () => {
  test.each([
    [true, 'two/app', 'app'],
    [true, 'two/shop', 'shop'],
    [false, 'two/app', 'app'],
  ])('that was moved (git: %s, to %s)', async (git, to, name) => {
    const { space, db, at, make, scan } = workspace();
    make('one/app', 'first', { git });
    await scan('one/app');
    space.write({ [`${dirname(to)}/README`]: '' });
    renameSync(at('one/app'), at(to));
    await scan(to);
    expect(await ask(db, 'select repo, root from repos')).toEqual([[name, at(to)]]);
  });

  test('from a fresh shallow clone of a later commit', async () => {
    const { space, at, commit, make, scan, stored } = workspace();
    make('dev/app', 'first');
    await scan('dev/app');
    for (const job of ['second', 'third']) {
      space.write({ 'dev/app/a.test.js': testOf(job) });
      commit('dev/app');
      space.git('clone', '--depth=1', pathToFileURL(at('dev/app')).href, `${job}/app`);
      await scan(`${job}/app`);
      expect(await stored()).toEqual({ app: job });
    }
  });

  test('whose remote is spelled otherwise, or has changed', async () => {
    const { space, make, scan, stored } = workspace();
    make('dev/app', 'first', { remote: 'git@example.com:us/app.git' });
    make('ci/app', 'second', { remote: 'https://token@example.com/us/app' });
    await scan('dev/app');
    await scan('ci/app');
    space.git('-C', 'ci/app', 'remote', 'set-url', 'origin', 'https://example.com/them/app');
    await scan('ci/app');
    expect(await stored()).toEqual({ app: 'second' });
  });
});

describe.each(['corpus', 'merge'])('%s and scan in one database', (command) => {
  async function load(db, root) {
    if (command === 'corpus') {
      return withStore(db, async (store) => {
        const warnings = await clearEntryNames(store, [{ name: 'app', root }]);
        await update(store, { app: { root } });
        return warnings;
      });
    }
    const folder = scratch();
    await withStore(undefined, (store) =>
      update(store, { app: { root } }).then(() => writeExport(store, folder, ['app'])),
    );
    return (await withStore(db, (store) => mergeExport(store, readExport(folder)))).warnings;
  }

  test("the manifest's repository gets the name, and the scanned one stays", async () => {
    const { db, at, make, scan, stored } = workspace();
    make('mine/app', 'mine');
    make('listed/app', 'listed');
    await scan('mine/app');
    expect(await load(db, at('listed/app'))).toEqual([expect.stringContaining('kept as mine+app')]);
    await scan('mine/app');
    expect(await stored()).toEqual({ app: 'listed', 'mine+app': 'mine' });
  });

  test('one repository has one set of rows', async () => {
    const { db, at, make, scan, stored } = workspace();
    make('mine/app', 'mine');
    await scan('mine/app');
    expect(await load(db, at('mine/app'))).toEqual([]);
    await scan('mine/app');
    expect(await stored()).toEqual({ app: 'mine' });
  });
});
