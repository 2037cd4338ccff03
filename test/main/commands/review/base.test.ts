/** Which two versions are compared, and what happens when git cannot supply them. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { uselessWith } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { cartTest, changed, ENV, EXACT, kindsOf, review, reviewJson, SHOP, WEAK } from './support.js';

const FILE = 'test/cart.test.js';

function refusal(message: RegExp) {
  return { status: 2, stdout: '', stderr: expect.stringMatching(new RegExp(`^useless: .*${message.source}.*\n$`)) };
}

test('the base is the merge base with the default branch, or with the pull request’s target', async () => {
  const repo = makeRepo(SHOP, { commit: true });
  repo.git('switch', '--quiet', '--create', 'release');
  repo.write({ [FILE]: cartTest(WEAK) });
  repo.commit();
  repo.git('switch', '--quiet', 'main');
  repo.write({ 'test/later.test.js': cartTest(EXACT, 'came later') });
  repo.commit();
  repo.git('switch', '--quiet', '--create', 'topic', 'release');

  const { base, changes } = await reviewJson(repo.root);
  expect([base.ref, ...kindsOf(changes)]).toEqual(['main', 'weakened!']);
  const inPullRequest = await uselessWith({ ...ENV, GITHUB_BASE_REF: 'release' }, repo.root, 'review', '--check');
  expect(inPullRequest).toMatchObject({ status: 0, stdout: expect.stringContaining('Changes since release') });
});

test('--staged judges the index, whatever the working tree holds, and leaves both as they are', async () => {
  const repo = changed(SHOP, { [FILE]: cartTest(WEAK) });
  repo.git('add', '--all');
  repo.write({ [FILE]: cartTest(EXACT), 'test/untracked.test.js': cartTest('total([]);') });
  const index = readFileSync(join(repo.root, '.git/index'));
  expect(kindsOf((await reviewJson(repo.root, '--staged')).changes)).toEqual(['weakened!']);
  expect(readFileSync(join(repo.root, '.git/index'))).toEqual(index);
  expect(readFileSync(join(repo.root, FILE), 'utf8')).toBe(cartTest(EXACT));
});

test('--staged reads the temporary index of "git commit -a", even before the first commit', async () => {
  const repo = makeRepo({ ...SHOP, [FILE]: cartTest('total([]);') });
  repo.git('add', '--all');
  repo.write({ '.git/next-index': readFileSync(join(repo.root, '.git/index')) });
  repo.remove('.git/index');
  const result = await uselessWith(
    { ...ENV, GIT_INDEX_FILE: '.git/next-index' },
    repo.root,
    'review',
    '--staged',
    '--check',
  );
  expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining('cart.test.js:3  cannot-fail') });
});

test('an unknown ref, a shallow clone, no commit and no repository each get one line with the remedy', async () => {
  const repo = makeRepo(SHOP);
  expect(await review(repo.root)).toEqual(refusal(/no commit yet.*Commit first/));
  repo.commit();
  expect(await review(repo.root, '--base', 'mian')).toEqual(refusal(/"mian" is not a known branch.*git fetch/));
  expect(await review(repo.root, '--base=--output=x')).toEqual(refusal(/--base needs a branch/));
  repo.git('branch', 'topic');
  repo.git('clone', '--quiet', '--depth=1', '--branch=topic', `file://${repo.root}`, 'shallow');
  const shallow = join(repo.root, 'shallow');
  expect(await review(shallow)).toEqual(refusal(/shallow clone.*fetch-depth: 0/));
  expect(await review(shallow, '--base', 'origin/main')).toEqual(refusal(/shallow clone.*fetch-depth: 0/));
  expect(await review(makeRepo({}, { git: false }).root)).toEqual(refusal(/not in a git repository/));
});

test('a merge in progress is refused, but its commit is not stopped', async () => {
  const repo = makeRepo(SHOP, { commit: true });
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.commit();
  repo.git('switch', '--quiet', 'main');
  repo.git('merge', '--no-ff', '--no-commit', 'topic');
  expect(await review(repo.root)).toEqual(refusal(/a merge is in progress.*git merge --abort/));
  expect(await review(repo.root, '--staged', '--check')).toEqual({ ...refusal(/nothing was reviewed/), status: 0 });
});

test('a base that does not parse is named and accuses nobody; an untouched broken file is no gap', async () => {
  const broken = cartTest('total([2, 3]; {{');
  const repo = changed(
    { ...SHOP, [FILE]: broken, 'test/other.test.js': broken },
    { [FILE]: cartTest('total([2, 3]);') },
  );
  const { status, stdout, stderr } = await review(repo.root, '--check', '--strict', '--format', 'json');
  expect(stderr).toMatch(/^useless: at the base, test\/cart.test.js:\d+: read in part.*not compared\.\n$/);
  expect([status, JSON.parse(stdout).changes]).toEqual([0, []]);
});

test('a changed file that does not parse makes the review incomplete, and its tests are not called removed', async () => {
  const { root } = changed(SHOP, { [FILE]: '\0\0' });
  const { status, stdout } = await review(root, '--check', '--format', 'json');
  expect(status).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({ outcome: 'incomplete', changes: [], unread: [{ file: FILE }] });
});

test('no program of the repository’s git settings runs, and line ends and a BOM are no change', async () => {
  const crlf = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const repo = changed(
    { ...SHOP, '.gitattributes': '*.js diff=own filter=own\n' },
    { [FILE]: crlf(cartTest(EXACT)), 'test/new.test.js': cartTest('total([]);', 'runs') },
  );
  repo.git('add', '--all');
  repo.write({ [FILE]: crlf(cartTest(`${EXACT} `)) });
  for (const key of ['diff.external', 'diff.own.command', 'diff.own.textconv', 'filter.own.clean', 'core.fsmonitor']) {
    repo.git('config', key, 'touch ran; cat');
  }
  for (const flags of [[], ['--staged']]) {
    const { stdout } = await review(repo.root, '--format', 'github', ...flags);
    expect(stdout.match(/^::\w+ file=[^,]*/gm)).toEqual(['::error file=test/new.test.js']);
  }
  expect(existsSync(join(repo.root, 'ran'))).toBe(false);
});
