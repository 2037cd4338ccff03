import { cpSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { isContractRule } from '../../../../src/shared/audit-rules.js';
import expected from '../../../fixtures/audit/expected.json' with { type: 'json' };
import { makeRepo } from '../../../support/repo.js';
import { audit } from './support.js';

let root = '';
let printed = '';

beforeAll(async () => {
  root = makeRepo().root;
  cpSync(new URL('../../../fixtures/audit', import.meta.url), root, { recursive: true });
  printed = (await audit(root, '--format json --jobs 1')).stdout;
});

test.each(Object.entries(expected))('%s has its findings and no others', (file, { findings: wanted }) => {
  // Only the contract rules are labelled. The others must not gate a test that is labelled sound.
  const isJudged = ({ rule, line, gates }) => isContractRule(rule) || (gates && !wanted.some((it) => it.line === line));
  const found = JSON.parse(printed).findings.filter((finding) => finding.file === file && isJudged(finding));
  const keysOf = (findings) => findings.map(({ line, rule }) => `${line} ${rule}`).sort();
  expect(keysOf(found)).toEqual(keysOf(wanted));
});

test('every test is counted, and nothing is unread', () => {
  const { coverage, findings, outcome } = JSON.parse(printed);
  expect(coverage.tests).toBe(Object.values(expected).reduce((sum, { tests }) => sum + tests, 0));
  expect(findings.filter(({ file }) => !(file in expected))).toEqual([]);
  expect(outcome).toBe('failed');
});

test('the number of threads changes no byte', async () => {
  expect((await audit(root, '--format json --jobs 3')).stdout).toBe(printed);
});
