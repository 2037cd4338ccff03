import { expect, test } from 'vitest';
import { textReport } from '../../../../src/main/commands/audit/report/text.js';
import { makeRepo } from '../../../support/repo.js';
import { audit, auditJson, finding, HOLLOW, MOCK_ONLY, report } from './support.js';

const textOf = async (fields) => (await textReport(report(fields), { isTTY: false })).join('');
const hollow = (line, fields = {}) =>
  finding({ line, test: `case ${line}`, message: `0 assertions in ${line} line${line === 1 ? '' : 's'}`, ...fields });
const EIGHT = [1, 2, 3, 4, 5, 6, 7, 8].map((line) => hollow(line));

test('findings with one cause in one file are one entry', async () => {
  expect(await textOf({ findings: EIGHT })).toContain(`
a.test.js:1  zero-assertion (8 findings)
  tests   1: case 1
          2: case 2
          3: case 3
          4: case 4
          5: case 5
          and 3 more, at 6, 7, 8
  fired   in the first, 0 assertions in 1 line (threshold: 0 assertion tokens)
  repair  Assert.
`);
});

test.each([
  [1, 'line 2: `expect(a)` has no matcher', { message: 'line 9 and 2 more: `expect(b.c)` has no matcher' }],
  [2, 'line 2: `expect(a)` has no matcher', { message: 'line 9: `a === b` is dropped' }],
  [2, 'it checks a copy of `parse`', { message: 'it checks a copy of `format`' }],
  [2, '0 assertions', { message: '0 assertions', file: 'b.test.js' }],
])('%i entries for %j and %j', async (entries, message, other) => {
  const text = await textOf({ findings: [hollow(1, { message }), hollow(8, other)] });
  expect(text.match(/^ {2}repair/gm)).toHaveLength(entries);
});

test('advice takes one line for each file and rule', async () => {
  const findings = [hollow(1), hollow(4, { rule: 'never-runs' }), hollow(7), hollow(2, { file: 'b.test.js' })];
  expect(await textOf({ findings: findings.map((each) => ({ ...each, gates: false })) })).toContain(`
a.test.js:1, 7  zero-assertion
a.test.js:4  never-runs
b.test.js:2  zero-assertion
`);
});

test('a rule in full has every test and message', async () => {
  const text = await textOf({ findings: EIGHT, rules: ['zero-assertion'] });
  for (const { test, message } of EIGHT) expect(text).toContain(`${test}\n  fired   ${message}`);
});

test('--rule hides other rules from the text, and nothing from --check or JSON', async () => {
  const { root } = makeRepo({ 'a.test.js': HOLLOW + MOCK_ONLY });
  const { status, stdout } = await audit(root, '--root . --check --rule mock-only-oracle --rule never-runs');
  expect(status).toBe(1);
  expect(stdout).toContain('  test    calls back');
  expect(stdout).not.toContain('subtracts');
  expect(stdout).toContain('Not shown, and still failing --check: 1 finding of zero-assertion.');
  const { findings, stderr } = await auditJson(root, '--root . --rule mock-only-oracle');
  expect(findings).toHaveLength(2);
  expect(stderr).toContain('keeps every finding');
});

test('an unknown rule is one line that lists the rules', async () => {
  const { status, stderr } = await audit(makeRepo({}).root, '--rule zero');
  expect(status).toBe(2);
  expect(stderr).toMatch(/^useless: --rule needs one of zero-assertion, .*never-runs.*; got "zero"\.\n$/);
});
