import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readWeightsFile } from '../../../../src/main/checkout/config-file.js';
import { rankRepo } from '../../../../src/main/pipeline/repo.js';
import { FEATURE_NAMES } from '../../../../src/shared/strength.js';
import { COEFFICIENTS } from '../../../../src/store/strength/coefficients.js';
import { useless } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';

const FILES = {
  'cart.js': "import 'node:os';\nexport const total = (prices) => ({ sum: prices[0], currency: 'EUR' });\n",
  'cart.test.js': `import { total } from './cart.js';
test('exact', () => { expect(total([2, 3])).toEqual({ sum: 5, currency: 'EUR' }) });
test('vague', () => { expect(total([2, 3]).sum).toBeDefined() });
test('unchecked', () => { total(['a b c d e f g h i j k l m n o p q r s t u v w x y z']) });
test('empty', () => {});
test.skip('skipped', () => { expect(total([2])).toBe(2) });
`,
  'later.test.js': "test.todo('refunds');\n",
  'test_cart.py': 'def test_adds():\n    assert total([2, 3]) == 5\n',
};

let root: string;
let rows = {};
let tests = {};
beforeAll(async () => {
  root = makeRepo(FILES).root;
  rows = Object.fromEntries((await rankRepo({ root })).rows.map((row) => [row.file, row]));
  tests = Object.fromEntries(rows['cart.test.js'].units.map((unit) => [unit.name, unit]));
});

test('an exact check is stronger than a vague one, and says why', () => {
  expect(tests.exact.strength).toBeGreaterThan(50);
  expect(tests.vague.strength).toBeLessThan(50);
  expect(tests.exact.strengthCauses).toContain('checks what a call returns');
  expect(tests.vague.strengthCauses).toContain('expects little in particular');
  expect(tests.exact.features).toMatchObject({ focus: 1, spread: 1 });
});

test('a test without a check is never strong, and a skipped one has no strength', () => {
  expect(tests.unchecked).toMatchObject({
    strength: 20,
    strengthCauses: ['has no check that can fail', 'fails only if the code throws'],
  });
  expect(tests.empty.strength).toBe(0);
  expect(tests.skipped).toMatchObject({ strength: null, strengthCauses: [], features: null });
  expect(rows['later.test.js'].strength).toBeNull();
});

test("a file's strength is the mean of its running tests", () => {
  const mean = (tests.exact.strength + tests.vague.strength + 20) / 4;
  expect(Math.abs(rows['cart.test.js'].strength - mean)).toBeLessThan(0.051);
  expect(rows['cart.test.js'].strengthCauses[0]).toBe('has no check that can fail (2 of 4 tests)');
});

test('other coefficients move strength and no score', async () => {
  const flat = Object.fromEntries(FEATURE_NAMES.map((name) => [name, { coefficient: 0, mean: 0 }]));
  const strength = { ...flat, exact: { coefficient: Math.log(3), mean: 0 } };
  const { units } = (await rankRepo({ root, weights: { strength } })).rows.find(({ file }) => file === 'cart.test.js');
  expect(units.map((unit) => unit.strength)).toEqual([75, 50, 20, 0, null]);
  expect(units.map(({ score }) => score)).toEqual(rows['cart.test.js'].units.map(({ score }) => score));
});

test('a weights file takes coefficients beside weights, and refuses half a fit', () => {
  const read = (content) => readWeightsFile(join(makeRepo({ 'w.json': JSON.stringify(content) }).root, 'w.json'));
  const strength = { ...COEFFICIENTS, exact: { coefficient: 2, mean: 0.5 } };
  expect(read({ cost: 1, strength })).toMatchObject({ cost: 1, weak: 12, strength });
  expect(read({ cost: 1 }).strength).toEqual(COEFFICIENTS);
  expect(() => read({ strength: { exact: strength.exact } })).toThrow('malformed at strength.expected');
  expect(() => read({ strength: { ...strength, exakt: strength.exact } })).toThrow('exakt');
});

test('--rank-by strength puts the weakest first, and names the unvalidated languages', async () => {
  const { stdout } = await useless(root, '--rank-by', 'strength', '--per-test');
  const titles = [...stdout.matchAll(/`cart.test.js:\d` (\w+)/g)].map(([, title]) => title);
  expect([titles[0], ...titles.slice(-2)]).toEqual(['empty', 'exact', 'skipped']);
  expect(stdout).toContain('| strength | score | finding | test | lines | expects | weak% | causes |');
  expect(stdout).toContain('strength is unvalidated for python');
});
