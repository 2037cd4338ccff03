import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { placeOf } from '../../../../src/main/checkout/checkout.js';
import { persistFindings } from '../../../../src/main/commands/audit/findings-file/deliver.js';
import { findDestination } from '../../../../src/main/commands/audit/findings-file/destination.js';
import { findingsDocument } from '../../../../src/main/commands/audit/findings-file/document.js';
import { makeRepo } from '../../../support/repo.js';
import { audit, finding, HOLLOW, NOT_TEXT, report, SOUND } from './support.js';

const NOW = new Date('2026-01-31T12:00:00.500Z');
const withSettings = (yaml) => placeOf(makeRepo({ '.claude/topic-docs.yaml': yaml }).root);

test('the file lists the contract rules and counts the others', () => {
  const findings = [
    finding({ rule: 'mock-only-oracle', gates: false, message: '1 of 1' }),
    finding({ test: 'a|b\\|c\nd', line: 12 }),
    finding({ rule: 'always-true' }),
  ];
  expect(findingsDocument(report({ findings }), 'feature/foo', NOW)).toMatchInlineSnapshot(`
    "---
    type: review-findings
    date: 2026-01-31T12:00:00Z
    branch: feature/foo
    ---

    ## Findings

    | Rank | Tier | Confidence | Location | Surface(s) | Finding | Action |
    |------|------|------------|----------|------------|---------|--------|
    | 1 | IMPORTANT | high | app/a.test.js:12 | testing:audit | testing/audit/rule-zero-assertion: test "a\\|b\\\\\\|c d": 0 assertions (threshold: 0 assertion tokens) | Assert. |
    | 2 | IMPORTANT |  | app/a.test.js:1 | testing:audit | testing/audit/rule-mock-only-oracle: test "subtracts": 1 of 1 (threshold: 100% of assertions are mock-interaction) | Assert. |

    ## Surfaces

    Ran: [testing:audit — 1 test file(s) examined (js/ts 1, python 0, csharp 0), 4 test block(s) parsed; findings: testing/audit/rule-zero-assertion 1, testing/audit/rule-recomputed-expectation 0, testing/audit/rule-mock-only-oracle 1; exempted via cant-fail-ok: 1; skipped: 1; findings of other rules, not listed: 1]. Returned no result: [declined (examined, rule did not fire): testing/audit/rule-zero-assertion 1, testing/audit/rule-recomputed-expectation 2, testing/audit/rule-mock-only-oracle 1; self-comparisons declined by the test's name: 0; unread: none].
    "
  `);
});

test('markup in a title, a message, a path or a revision stays text', () => {
  const markup = '<b>![x](y)`z`*w*';
  const fields = {
    findings: [finding({ test: markup, message: markup, file: `${markup}.test.js` })],
    unread: [{ file: markup, kind: 'unread', line: null, cause: markup, hidesTests: true }],
    since: markup,
  };
  const document = findingsDocument(report(fields), 'main', NOW);
  expect(document.split('&lt;b>!\\[x\\](y)\\`z\\`\\*w\\*')).toHaveLength(7);
  expect(document).not.toContain('<');
});

test('a plain title and a common path are written as they are, since tools merge findings by them', () => {
  const findings = [finding({ file: '(shop)/[id]/__tests__/$a.test.js', test: 'cart > test_total is 100% (a & b)' })];
  expect(findingsDocument(report({ findings }), 'main', NOW)).toContain(
    '| app/(shop)/[id]/__tests__/$a.test.js:1 | testing:audit | testing/audit/rule-zero-assertion: test "cart > test_total is 100% (a & b)": 0 ',
  );
});

test.each(['#1', '@me', '!x', 'true', 'no', 'null', '12', '1.5', '0x1f', '2026-01-31', '"a"'])(
  'the branch %s is quoted',
  (branch) => {
    expect(findingsDocument(report(), branch, NOW)).toContain(`\nbranch: ${JSON.stringify(branch)}\n`);
  },
);

test.each(['v1.2.3', 'fix#1', 'café', '12-fix', 'a"b'])('the branch %s is not quoted', (branch) => {
  expect(findingsDocument(report(), branch, NOW)).toContain(`\nbranch: ${branch}\n`);
});

test.each([
  ['\uFEFFmemory_dir: "notes/" # ours\r\n', 'notes'],
  ['other: 1', '.work'],
  ['# nothing yet', '.work'],
])('the settings %j give the memory root %s', (yaml, memoryRoot) => {
  const place = withSettings(yaml);
  expect(findDestination(place, 'Fix/É_1.x').folder).toBe(join(place.top, memoryRoot, 'reviews/fix--_1.x'));
});

test.each([
  ['', 'is the root'],
  ['.', 'is the root'],
  ['a/..', 'is the root'],
  ['../out', 'lies outside'],
  ['.git/notes', "git's own folder"],
  ['[', 'not valid YAML'],
])('the memory root %j is refused', (given, cause) => {
  expect(() => findDestination(withSettings(`memory_dir: ${given}`), 'main')).toThrow(cause);
});

test('nothing is written outside a checkout, by link or by --findings-dir', () => {
  const [{ root }, elsewhere] = [makeRepo(), makeRepo({}, { git: false }).root];
  symlinkSync(elsewhere, join(root, '.work'));
  expect(() => findDestination(placeOf(root), 'main')).toThrow('lies outside');
  expect(() => findDestination(placeOf(root), 'main', elsewhere)).toThrow('is in no git checkout');
  expect(() => findDestination(placeOf(root), 'main', root)).toThrow('is the root');
});

test('runs in one second each get a name of their own, and the guard is announced once', async () => {
  const repo = makeRepo();
  const destination = findDestination(placeOf(repo.root), 'main');
  const notes = await Promise.all(['one', 'two', 'three'].map((text) => persistFindings(text, destination, NOW)));
  const read = (suffix) =>
    readFileSync(join(destination.folder, `20260131T120000Z-cant-fail-tests${suffix}.md`), 'utf8');
  expect(['', '-2', '-3'].map(read).sort()).toEqual(['one', 'three', 'two']);
  expect(readdirSync(destination.folder)).toHaveLength(3);
  expect(notes.flat().filter((note) => note.startsWith('created'))).toHaveLength(1);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('an ignore file without "*" is left alone', async () => {
  const { root } = makeRepo({ '.work/.gitignore': '*.log\n' });
  await expect(persistFindings('', findDestination(placeOf(root), 'main'), NOW)).rejects.toThrow('needs a line "*"');
  expect(readdirSync(join(root, '.work'))).toEqual(['.gitignore']);
});

test('a clean run persists its empty table, in the declared folder as written', async () => {
  const { root } = makeRepo({ 'a.test.js': SOUND });
  const { status, stdout, stderr } = await audit(root, '--findings --persist-findings --findings-dir notes');
  const [guard, file] = readdirSync(join(root, 'notes')).sort();
  expect(readFileSync(join(root, 'notes', file), 'utf8')).toBe(stdout);
  expect(stdout).toContain('|--------|\n\n## Surfaces');
  expect(stderr).toContain('rung 2');
  expect({ status, guard }).toEqual({ status: 0, guard: '.gitignore' });
});

test('partly unread input is emitted, with exit 2', async () => {
  const { status, stdout } = await audit(makeRepo({ 'a.test.js': HOLLOW, 'b.test.js': NOT_TEXT }).root, '--findings');
  expect(stdout).toMatch(/a\.test\.js:1 .*unread: b\.test\.js/s);
  expect(status).toBe(2);
});

test.each([
  ['a detached HEAD', { 'a.test.js': HOLLOW }, '--detach'],
  ['no test file', { 'a.js': '' }, 'main'],
  ['only unread files', { 'a.test.js': NOT_TEXT }, 'main'],
])('with %s nothing is written', async (_, files, target) => {
  const repo = makeRepo(files, { commit: true });
  repo.git('checkout', target);
  expect(await audit(repo.root, '--findings --persist-findings')).toMatchObject({ status: 2, stdout: '' });
  expect(existsSync(join(repo.root, '.work'))).toBe(false);
});

test('the file names what was left out', () => {
  const leftOut = [{ path: 'test/fixtures/', reason: 'fixtures', files: 2 }];
  expect(findingsDocument(report({ leftOut }), 'main', new Date())).toContain('test/fixtures/ (2 possible test files)');
});
