import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openCheckout } from '../../../src/main/checkout/checkout.js';
import { readChurn } from '../../../src/main/checkout/churn.js';
import { changedSince } from '../../../src/main/checkout/since.js';
import { makeRepo } from '../../support/repo.js';

describe('churn', () => {
  const churnOf = async (root: string, source: string | null = 'p/é.js') =>
    (await readChurn(await openCheckout(root), [{ file: 'p/é.test.js', source }])).get('p/é.test.js');

  it('counts commits to the test, to the source and to both', async () => {
    const repo = makeRepo({ 'p/é.js': '0', 'p/é.test.js': '0' }, { commit: true });
    for (const files of [
      { 'p/é.js': '1' },
      {},
      { 'p/é.test.js': '1' },
      { 'p/é.js': '2' },
      { 'p/é.js': '3', 'p/é.test.js': '3' },
    ]) {
      repo.write(files);
      repo.commit();
    }
    repo.git('config', 'log.showRoot', 'false');
    expect(await churnOf(join(repo.root, 'p'))).toEqual({ testCommits: 3, sourceCommits: 4, coChangeCommits: 2 });
    expect(await churnOf(repo.root, null)).toEqual({ testCommits: 3, sourceCommits: 0, coChangeCommits: 0 });
  });

  it.each([
    [true, 0],
    [false, null],
  ])('without a commit, and git: %s, is %s', async (git, count) => {
    const churn = await churnOf(makeRepo({ 'p/é.test.js': '' }, { git }).root);
    expect(churn).toEqual({ testCommits: count, sourceCommits: count, coChangeCommits: count });
  });
});

describe('changes since a ref', () => {
  const since = async (root: string, ref: string) => [...(await changedSince(await openCheckout(root), ref)).paths];

  function branched() {
    const names = ['committed', 'deleted', 'edited', 'moved', 'on-main', 'staged', 'p/touched'];
    const repo = makeRepo({ ...Object.fromEntries(names.map((name) => [name, name])), '.gitignore': 'ignored' });
    repo.commit();
    repo.git('branch', 'feature');
    repo.write({ 'on-main': 'new' });
    repo.commit();
    repo.git('switch', 'feature');
    repo.write({ committed: 'new' });
    repo.git('mv', 'moved', 'renamed');
    repo.commit();
    return repo;
  }

  it("are the branch's and the working tree's, not those made on the ref meanwhile", async () => {
    const repo = branched();
    repo.write({ staged: 'new', edited: 'new', 'new/é': '', ignored: '', 'node_modules/a': '' });
    repo.git('add', 'staged');
    repo.remove('deleted');
    utimesSync(join(repo.root, 'p/touched'), 1, 1);
    const changed = ['committed', 'deleted', 'edited', 'moved', 'new/é', 'renamed', 'staged'];
    expect(await since(join(repo.root, 'p'), 'main')).toEqual(changed);
  });

  it('are none in a clean checkout of the ref', async () => {
    expect(await since(branched().root, 'HEAD')).toEqual([]);
  });

  it.each([
    ['nope', '"nope" is not a known branch, tag or commit in /'],
    ['main..feature', 'is not a known branch'],
    ['--all', '--since needs a branch, tag or commit, got "--all".'],
    ['', 'got ""'],
  ])('refuse the ref "%s"', async (ref, message) => {
    await expect(since(branched().root, ref)).rejects.toThrow(message);
  });

  it('need git and a commit', async () => {
    await expect(since(makeRepo({}, { git: false }).root, 'main')).rejects.toThrow('git does not track');
    await expect(since(makeRepo().root, 'main')).rejects.toThrow('has no commit yet');
  });

  it.each([
    ['--single-branch', /not a known branch.*fetch-depth/],
    ['--no-single-branch', /no merge base.*fetch-depth/],
  ])('name fetch-depth in a shallow clone made with %s', async (flag, message) => {
    const clone = makeRepo({}, { git: false });
    clone.git('clone', '--depth=1', flag, `file://${branched().root}`, '.');
    await expect(since(clone.root, 'origin/main')).rejects.toThrow(message);
  });
});
