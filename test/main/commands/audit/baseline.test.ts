import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { placeOf } from '../../../../src/main/checkout/checkout.js';
import { applyBaseline, readBaseline, scopeOf, updateBaseline } from '../../../../src/main/commands/audit/baseline.js';
import { CLI } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { audit, auditJson, finding, HOLLOW, report, SOUND } from './support.js';

const { place } = report();
const everywhere = () => true;
const entriesOf = (findings) => updateBaseline([], findings, place, everywhere).entries;

test('a baseline survives moved lines and CRLF, and lets a new finding through', async () => {
  const repo = makeRepo({ 'app/a.test.js': HOLLOW, 'app/b.test.js': HOLLOW });
  await audit(repo.root, '--write-baseline old.json');
  const saved = readFileSync(join(repo.root, 'old.json'), 'utf8');
  repo.write({
    'old.json': `\uFEFF${saved.replaceAll('\n', '\r\n')}`,
    'app/a.test.js': (SOUND + HOLLOW).replaceAll('\n', '\r\n'),
    'app/b.test.js': SOUND,
  });
  expect(await auditJson(repo.root, '--check --baseline old.json')).toMatchObject({
    status: 0,
    findings: [],
    baseline: { accepted: 1, stale: 1, staleEntries: [{ file: 'app/b.test.js' }] },
  });
  repo.write({ 'app/c.test.js': HOLLOW });
  expect(await auditJson(repo.root, '--check --baseline old.json --root app')).toMatchObject({
    status: 1,
    findings: [{ file: 'c.test.js' }],
  });
});

test('writing under a narrowed root keeps the rest, and an empty run writes nothing', async () => {
  const repo = makeRepo({ 'a/a.test.js': HOLLOW, 'b/b.test.js': HOLLOW, 'c/c.js': '' });
  await audit(repo.root, '--write-baseline old.json');
  repo.write({ 'a/a.test.js': SOUND });
  expect((await audit(repo.root, '--write-baseline old.json --root a')).stderr).toContain('1 of them kept');
  expect((await audit(repo.root, '--write-baseline old.json --root c')).status).toBe(2);
  expect(readBaseline(join(repo.root, 'old.json'))).toEqual([
    { file: 'b/b.test.js', test: 'subtracts', rule: 'zero-assertion', count: 1 },
  ]);
});

test('runs on two roots that write one baseline at once keep both their entries', async () => {
  const { root } = makeRepo({ 'a/a.test.js': HOLLOW, 'b/b.test.js': HOLLOW });
  const args = (folder) => [CLI, 'audit', '--root', folder, '--write-baseline', 'old.json'];
  await Promise.all(['a', 'b'].map((folder) => promisify(execFile)(process.execPath, args(folder), { cwd: root })));
  expect(readBaseline(join(root, 'old.json')).map(({ file }) => file)).toEqual(['a/a.test.js', 'b/b.test.js']);
});

test('equal titles are told apart by count', () => {
  const three = [1, 5, 9].map((line) => finding({ line }));
  const two = entriesOf(three.slice(1));
  expect(applyBaseline(two, three, place, everywhere).findings).toMatchObject([{ line: 9 }]);
  expect(applyBaseline(two, [finding()], place, everywhere).baseline.stale).toMatchObject([{ count: 1 }]);
});

test('accepted advice does not cover the loss of the last live assertion, but --strict changes nothing', () => {
  const advice = ['always-true', 'mock-only-oracle'].map((rule) => finding({ rule, gates: false }));
  const gating = advice.map((found) => ({ ...found, gates: true }));
  expect(applyBaseline(entriesOf(advice), gating, place, everywhere).findings).toMatchObject([{ rule: 'always-true' }]);
});

test('an entry can be stale only where the run knows the findings', async () => {
  const present = ['changed', 'unchanged', 'hidden', 'emptied', 'excluded'].map((name) => `app/${name}.test.js`);
  const { root } = makeRepo(Object.fromEntries(present.map((path) => [path, ''])));
  const record = {
    files: [
      { signals: { file: 'changed.test.js' }, reported: true, audit: { tests: [{ unread: false }] } },
      { signals: { file: 'unchanged.test.js' }, reported: false },
      { signals: { file: 'hidden.test.js' }, reported: true, audit: { tests: [{ unread: true }] } },
    ],
    problems: [{ file: 'locked', hidesTests: true }],
    leftOut: [],
  };
  const files = [...present, 'app/locked', 'app/locked/a', 'app/gone', 'lib/gone'];
  const known = async (patterns) => files.filter(await scopeOf(placeOf(join(root, 'app')), record, patterns));
  expect(await known([':!excluded*'])).toEqual(['app/changed.test.js', 'app/emptied.test.js', 'app/gone']);
  expect(await known(['changed*'])).toEqual(['app/changed.test.js', 'app/gone']);
});

test('files that are not checked out or are excluded keep their entries, and a deleted one does not', async () => {
  const folders = ['deleted', 'excluded', 'here', 'module', 'sparse'];
  const repo = makeRepo(Object.fromEntries(folders.map((folder) => [`${folder}/a.test.js`, HOLLOW])));
  await audit(repo.root, '--write-baseline old.json');
  repo.git('add', '--all');
  repo.git('rm', '-rf', 'deleted', 'module');
  repo.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`);
  repo.git('commit', '--message', 'Change');
  repo.git('sparse-checkout', 'set', 'here', 'excluded');
  repo.write({ 'useless.config.json': '{ "exclude": ["excluded/"] }' });
  const { baseline } = await auditJson(repo.root, '--baseline old.json --write-baseline old.json');
  expect(baseline.staleEntries).toMatchObject([{ file: 'deleted/a.test.js' }]);
  const kept = () => readBaseline(join(repo.root, 'old.json')).map(({ file }) => dirname(file));
  expect(kept()).toEqual(folders.slice(1));
  expect((await audit(repo.root, '--write-baseline old.json', { PATH: '/nowhere' })).stderr).toContain(
    'git is not installed',
  );
  expect(kept()).toEqual(folders.slice(1));
});

test.each([
  ['{"version": 2, "entries": 1}', 'has version 2, which needs a newer useless'],
  ['{"version": 1, "findings": [{"file": "a", "test": "b", "rule": "c", "count": 0}]}', 'at findings.0.count'],
  ['<<<<<<< HEAD', 'is not valid JSON'],
])('the baseline %s is refused', (text, cause) => {
  const { root } = makeRepo({ 'old.json': text }, { git: false });
  expect(() => readBaseline(join(root, 'old.json'))).toThrow(cause);
});
