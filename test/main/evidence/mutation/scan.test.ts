import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { useless, uselessJson } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { outcome, report } from './builders.js';

const TESTS = { 'cart.test.js': ['adds 1', 'adds 2', 'exists'] };
const MUTANTS = { 'cart.js': [outcome([0, 1, 2], [0, 2]), outcome([1, 2], [1])] };
const durations = [5, 5, 2500].map((duration, i) => ({
  fullName: TESTS['cart.test.js'][i],
  status: 'passed',
  duration,
}));
let root = '';

beforeAll(() => {
  root = makeRepo({
    'cart.js': 'export const total = (n) => n + 1;\n',
    'cart.test.js': `import { total } from './cart.js';
test.each([1, 2])('adds %i', (n) => { expect(total(n)).toBe(n + 1); });
test('exists', () => { expect(total(1)).toBeDefined(); });
`,
    'full.json.gz': gzipSync(JSON.stringify(report(TESTS, MUTANTS))),
    'bail.json': JSON.stringify(report(TESTS, MUTANTS, { config: { disableBail: false } })),
    'cut.json': '{"files": {',
    'timings.json': JSON.stringify({ testResults: [{ name: 'cart.test.js', assertionResults: durations }] }),
  }).root;
});

test('the report shows kills and the subset, and --json has them too', async () => {
  const args = ['--mutation', 'full.json.gz', '--timings', 'timings.json', '--per-test', '--json', 'rows.json'];
  const { stdout, status } = await useless(root, ...args);
  expect(status).toBe(0);
  expect(stdout).toContain('mutation: 2 tests matched · 1 kill nothing another test does not');
  expect(stdout).toContain('a subset of 1 test keeps every kill (2) · outside it: 1 test, 1 line, 2.5 s');
  expect(stdout).toContain('mutated area only');
  expect(stdout).toContain('| 2 | 50 | -25 | 0 | out | cart.test.js: adds %i (100% of its kills) |');
  const [file] = JSON.parse(readFileSync(`${root}/rows.json`, 'utf8'));
  expect(file).toMatchObject({
    mutation: { ownRate: 1 },
    units: [{ mutation: { unique: 1 } }, { mutation: { unique: 0 } }],
  });
});

test('JSON says what bail leaves unknown', async () => {
  const { summary } = await uselessJson(root, '--mutation', 'bail.json');
  expect(summary).toMatchObject({ mutationMatched: 2, redundantUnits: null, mutation: { subset: null } });
  expect(summary.mutation.notes).toEqual([expect.stringContaining('disableBail')]);
});

test('a malformed report is one line and exit code 2', async () => {
  expect(await useless(root, '--mutation', 'full.json.gz', '--mutation', 'cut.json')).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/^useless: the mutation report cut\.json is not valid JSON: .*\n$/),
  });
});
