import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useless } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { audit, auditJson, HOLLOW, MOCK_ONLY, NOT_TEXT, SOUND } from './support.js';

test.each([
  ['a sound suite', '--check', 0, 'passed', { 'a.test.js': SOUND }],
  ['a gating finding', '--check', 1, 'failed', { 'a.test.js': HOLLOW }],
  ['a gating finding', '', 0, 'failed', { 'a.test.js': HOLLOW }],
  ['a mock-only test', '--check', 0, 'passed', { 'a.test.js': MOCK_ONLY }],
  ['a mock-only test', '--check --strict', 1, 'failed', { 'a.test.js': MOCK_ONLY }],
  ['no test file', '--check', 2, 'empty', { 'a.js': '' }],
  ['no test file', '', 0, 'empty', { 'a.js': '' }],
  ['a finding beside an unread file', '--check', 2, 'incomplete', { 'a.test.js': HOLLOW, 'b.test.js': NOT_TEXT }],
  ['a syntax error', '--check --no-ast', 2, 'incomplete', { 'a.test.js': `${SOUND}test('b', () => { f(; });` }],
])('%s with %j exits with %i', async (_, args, status, outcome, files) => {
  expect(await auditJson(makeRepo(files).root, args)).toMatchObject({ status, outcome });
});

test('an unread file is named on stderr and counted in the report', async () => {
  const { status, stdout, stderr } = await audit(makeRepo({ 'a.test.js': SOUND, 'b.test.js': NOT_TEXT }).root);
  expect(stderr).toBe('useless: b.test.js: not read: it is UTF-16; save it as UTF-8\n');
  expect(stdout).toContain('Unread: 1 file not read');
  expect(stdout).toContain('so there may be more');
  expect(status).toBe(0);
});

test('the root is --root, else CANT_FAIL_SCAN_ROOT, else the top level', async () => {
  const { root } = makeRepo({ 'a/a.test.js': HOLLOW, 'b/b.test.js': HOLLOW, 'evals/fixtures/c.test.js': HOLLOW });
  const filesOf = async (...args) => (await auditJson(join(root, 'a'), ...args)).findings.map(({ file }) => file);
  const env = { CANT_FAIL_SCAN_ROOT: join(root, 'evals/fixtures') };
  expect(await filesOf()).toEqual(['a/a.test.js', 'b/b.test.js']);
  expect(await filesOf('', env)).toEqual(['c.test.js']);
  expect(await filesOf('--root ../b', env)).toEqual(['b.test.js']);
});

test('--since passes when no test changed, and gates those that did', async () => {
  const repo = makeRepo({ 'a.test.js': HOLLOW }, { commit: true });
  const unchanged = await audit(repo.root, '--check --since main');
  expect(unchanged.stdout).toContain('No test file or helper changed since main (1 test file examined).');
  expect(unchanged.status).toBe(0);
  repo.write({ 'b.test.js': HOLLOW });
  expect(await auditJson(repo.root, '--check --since main')).toMatchObject({
    status: 1,
    coverage: { files: 1, unchangedFiles: 1 },
    findings: [{ file: 'b.test.js' }],
  });
});

test.each([
  ['', {}, 'is not in a git repository'],
  ['', { CANT_FAIL_SCAN_ROOT: 'gone' }, 'Give CANT_FAIL_SCAN_ROOT a folder'],
  ['--findings --format json', {}, 'both choose what is printed'],
  ['--findings-dir notes', {}, 'needs --persist-findings'],
  ['--root . --findings', {}, 'belongs to a branch'],
  ['--root . --baseline gone.json', {}, 'cannot read the baseline gone.json'],
  ['--root . --write-baseline package.json', {}, 'Delete it, or give --write-baseline another file'],
  ['--root . --config gone.json', {}, 'cannot read the config file gone.json'],
])('%j with %j is refused in one line', async (args, env, cause) => {
  const { root } = makeRepo({ 'a.test.js': SOUND, 'package.json': '{}' }, { git: false });
  const { status, stdout, stderr } = await audit(root, args, env);
  expect(stderr).toContain(cause);
  expect(stderr).toMatch(/^useless: .*\n$/);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
});

test('a database that scan began serves the audit, and sees an edit', async () => {
  const repo = makeRepo({ 'a.test.js': HOLLOW });
  expect((await useless(repo.root, '--db', 'facts.duckdb')).status).toBe(0);
  expect(existsSync(join(repo.root, 'facts.duckdb'))).toBe(true);
  expect((await audit(repo.root, '--check --db facts.duckdb')).status).toBe(1);
  repo.write({ 'a.test.js': SOUND });
  expect((await audit(repo.root, '--check --db facts.duckdb')).status).toBe(0);
});

test('--since names a deleted test file', async () => {
  const repo = makeRepo({ 'a.test.js': SOUND, 'b.test.js': SOUND }, { commit: true });
  repo.remove('b.test.js');
  const { status, stdout } = await audit(repo.root, '--check --since HEAD');
  expect(stdout).toContain('Since HEAD, 1 test file deleted, renamed or emptied: b.test.js.');
  expect(stdout).not.toContain('No test file');
  expect(status).toBe(0);
});

test('a test in a format that is not parsed stops the gate until it is excluded', async () => {
  const repo = makeRepo({ 'a.test.js': SOUND, 'test/b.coffee': "it 'adds', ->\n" });
  expect(await auditJson(repo.root, '--check')).toMatchObject({ status: 2, unread: [{ file: 'test/b.coffee' }] });
  repo.write({ 'useless.config.json': '{"exclude": ["*.coffee"]}' });
  expect(await auditJson(repo.root, '--check')).toMatchObject({ status: 0, leftOut: [{ path: '*.coffee', files: 1 }] });
});
