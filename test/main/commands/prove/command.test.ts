import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { useless, uselessJson, uselessWith } from '../../../support/cli.js';
import { makeRepo, type Repo } from '../../../support/repo.js';
import { makeProject } from './support.js';

const testFile = (...tests: string[]) =>
  `const assert = require('node:assert');\nconst shop = require('../src/shop.js');\n${tests.join('\n')}\n`;
const SOUND = "it('adds', () => assert.strictEqual(shop.total([1, 2]), 3));";
const BLIND = "it('makes a token', () => assert.match(String(shop.token()), /^\\w*$/));";
const REPAIRED = "it('makes a token', () => assert.strictEqual(shop.token(), 'abc'));";
const FILE = 'test/né e.test.js';

function projectWith(...tests: string[]): Repo {
  const project = makeProject('common', 'mocha');
  project.remove('test');
  project.write({ [FILE]: testFile(...tests) });
  project.commit();
  return project;
}

test('one test shows its surviving faults as diffs, and then that a repair worked', async () => {
  const project = projectWith(SOUND, BLIND);
  const before = await useless(project.root, 'prove', `${FILE}:4`, '--check');
  expect(before.status).toBe(1);
  expect(before.stdout).toContain(
    ['  src/shop.js:11  passes although `\'abc\'` becomes `""`', "    - return 'abc';", '    + return "";'].join('\n'),
  );
  expect(before.stdout).not.toContain('adds');

  project.write({ [FILE]: testFile(SOUND, REPAIRED).replaceAll('\n', '\r\n') });
  const after = await useless(project.root, 'prove', '--since', 'main', '--check');
  expect(after).toMatchObject({ status: 0, stdout: expect.stringMatching(/fails when .*\n1 test: 1 catches\.\n$/s) });
});

test('a test whose stated purpose is not to throw is blind, and does not gate', async () => {
  const project = projectWith("it('does not throw', () => { shop.basket(); });");
  const { tests } = await uselessJson(project.root, 'prove', '--check');
  expect(tests).toMatchObject([{ verdict: 'blind', gates: false }]);
});

test('review --prove gates a new test that is blind, and leaves an old one alone', async () => {
  const project = projectWith(BLIND);
  const added = "it('is a word', () => assert.match(`${shop.token()}`, /^[a-z]*$/));";
  project.write({ [FILE]: testFile(BLIND, SOUND, added) });
  const env = { PATH: process.env.PATH };
  const { status, stdout } = await uselessWith(env, project.root, 'review', '--prove', '--check', '--format', 'json');
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    changes: [{ kind: 'cannot-fail', test: 'is a word', message: expect.stringMatching(/^blind: passes although/) }],
    warnings: ['proved what is new or edited. 2 tests: 1 catches, 1 blind.'],
  });
});

test('--since with no changed test runs nothing', async () => {
  const { status, stdout } = await useless(projectWith(SOUND).root, 'prove', '--since', 'main', '--check');
  expect([status, stdout]).toEqual([0, 'No test is new or changed, so there is nothing to prove.\n']);
});

test('a spent budget leaves tests unknown, and --resume goes on', async () => {
  const project = projectWith(SOUND);
  const outside = makeRepo({}, { git: false });
  const signal = JSON.stringify(join(outside.root, 'go'));
  const wait = `before(function () { this.timeout(0); while (!require('node:fs').existsSync(${signal})); });`;
  project.write({ [FILE]: testFile(wait, SOUND) });
  const env = { ...process.env, TMPDIR: outside.root };
  const stopped = await uselessWith(env, project.root, 'prove', '--budget', '1', '--check');
  expect(stopped).toMatchObject({ status: 2, stdout: expect.stringContaining('unknown: the budget was spent') });

  outside.write({ go: '' });
  const resumed = await uselessWith(env, project.root, 'prove', '--resume');
  expect(resumed).toMatchObject({ status: 0, stdout: expect.stringContaining('1 test: 1 catches.') });
});

test("a suite that cannot load exits 2, in the runner's words", async () => {
  const { status, stderr } = await useless(projectWith("require('not-there');", SOUND).root, 'prove');
  expect(status).toBe(2);
  expect(stderr).toMatch(/mocha ran no test of test\/né e\.test\.js\. It said: .*not-there/);
});

test('a file that cannot load costs only its own tests', async () => {
  const project = projectWith(SOUND);
  project.write({ 'test/broken.test.js': testFile("require('not-there');", SOUND) });
  const { tests } = await uselessJson(project.root, 'prove');
  expect(tests).toMatchObject([{ cause: 'not-run' }, { verdict: 'catches' }]);
});

test.each([
  [
    { 'package.json': '{"scripts":{"test":"ava"}}' },
    [],
    /^useless: found no supported runner .* Vitest 3 to 5, Jest 29/,
  ],
  [{ 'package.json': '{"scripts":{"test":"jest"}}' }, [], /jest is not installed/],
  [
    { 'package.json': '{"scripts":{"test":"jest"}}', 'node_modules/jest/package.json': '{"version":"27.5.1"}' },
    [],
    /jest 27\.5\.1 is not supported: prove runs Vitest/,
  ],
  [{}, ['missing.test.js'], /there is no such file/],
  [{}, ['a.test.js:99'], /no test is at a\.test\.js:99\. The nearest is at line 3\./],
  [{}, ['--faults', '0'], /--faults needs a whole number from 1 up/],
  [{ 'package.json': '{}' }, ['--out', 'package.json'], /cannot write package\.json/],
])('bad input is one line: %j %j', async (files, args, message) => {
  const { status, stderr } = await useless(makeRepo({ 'a.test.js': testFile(SOUND), ...files }).root, 'prove', ...args);
  expect([status, stderr.trimEnd().split('\n')]).toEqual([2, [expect.stringMatching(message)]]);
});

describe('a saved result', () => {
  let project: Repo;
  const unitsWith = async (...args: string[]) => (await uselessJson(project.root, ...args)).rows[0].units;
  beforeAll(async () => {
    project = projectWith(SOUND, BLIND);
    await useless(project.root, 'prove', '--out', 'proof.json');
  });

  test('makes a convicted test one that cannot fail, and replaces the estimate of strength', async () => {
    expect(await unitsWith()).toMatchObject([{ finding: 'clean' }, { finding: 'clean' }]);
    expect(await unitsWith('--proof', 'proof.json')).toMatchObject([
      { finding: 'clean', strength: 50, strengthCauses: ['measured: caught 2 of 2 faults'] },
      {
        finding: 'cannot-fail',
        strength: 0,
        reasons: expect.arrayContaining([expect.stringMatching(/^passes although `token/)]),
      },
    ]);
  });

  test('is shown by explain and on the page', async () => {
    const { stdout } = await useless(project.root, 'explain', `${FILE}:4`, '--proof', 'proof.json');
    expect(stdout).toContain('Finding: cannot-fail');
    expect(stdout).toContain('It passes although `token()` returns undefined (src/shop.js:11).');
    expect((await useless(project.root, '--proof', 'proof.json', '--html', 'page.html')).status).toBe(0);
  });

  test('of a newer version is refused', async () => {
    const saved = JSON.parse(readFileSync(join(project.root, 'proof.json'), 'utf8'));
    project.write({ 'newer.json': JSON.stringify({ ...saved, version: 2 }) });
    expect((await useless(project.root, '--proof', 'newer.json')).stderr).toContain('written by a newer useless');
  });

  test('follows a test that moved, and not one that was edited', async () => {
    project.write({ [FILE]: testFile(REPAIRED, '', SOUND) });
    const { stdout, stderr } = await useless(project.root, '--proof', 'proof.json', '--format', 'json');
    expect(JSON.parse(stdout).rows[0].units).toMatchObject([{ finding: 'clean' }, { strength: 50 }]);
    expect(stderr).toContain('left out the proof of 1 test');
  });
});
