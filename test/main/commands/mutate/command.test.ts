import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openCheckout } from '../../../../src/main/checkout/checkout.js';
import { languageToMutate } from '../../../../src/main/commands/mutate/options.js';
import { useless } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';

const JEST = { 'package.json': JSON.stringify({ scripts: { test: 'jest' } }), 'a.js': '' };

test.each([
  [{ 'a.py': '' }, [], 'has no package.json or Package.swift'],
  [{ 'package.json': '{' }, [], 'package.json is not valid JSON'],
  [JEST, [], 'Stryker is not installed'],
  [JEST, ['--filter', '('], '--filter needs a regular expression, got "(".'],
  [JEST, ['--coverage', 'none'], '--coverage none is for Swift.'],
  [JEST, ['--out', 'a.js'], 'it is a test or a source file'],
  [JEST, ['--out', 'package.json'], 'it is a project file'],
  [JEST, ['--out', '.'], 'it is a folder'],
  [{ ...JEST, 'stryker.conf.json': '{"mutate": "src"}' }, [], 'stryker.conf.json is malformed at mutate'],
  [{ ...JEST, 'stryker.conf.cjs': 'throw new Error("no")' }, [], 'stryker.conf.cjs: Error: no.'],
])('%j with %j is refused: %s', async (files, args, message) => {
  const { root } = makeRepo(files);
  vi.stubEnv('TMPDIR', makeRepo({}, { git: false }).root);
  const run = await useless(root, 'mutate', '--root', root, ...args).finally(vi.unstubAllEnvs);
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(run.stderr).not.toContain('internal error');
  expect(existsSync(join(root, 'reports'))).toBe(false);
});

test('a root with both manifests is taken for the language of most selected files', async () => {
  const { root } = makeRepo({ 'package.json': '{}', 'Package.swift': '', 'Sources/A.swift': '', 'web/a.js': '' });
  const checkout = await openCheckout(root);
  expect([[], ['web']].map((mutate) => languageToMutate(checkout, { mutate, only: null }))).toEqual([
    'swift',
    'javascript',
  ]);
});
