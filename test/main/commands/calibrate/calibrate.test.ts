import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readWeightsFile } from '../../../../src/main/checkout/config-file.js';
import { fitCoefficients } from '../../../../src/main/commands/calibrate/calibrate.js';
import { FEATURE_NAMES } from '../../../../src/shared/strength.js';
import { range } from '../../../store/builders.js';
import { useless } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { report } from '../../evidence/mutation/builders.js';
import { makeBench } from '../bench/shop.js';

const sample = (exact, target) => ({ inputs: FEATURE_NAMES.map((name) => (name === 'exact' ? exact : 3)), target });

test('the fit learns the order within repositories, not the difference between them', () => {
  const low = [sample(0, 0.8), sample(0.2, 0.9)];
  const high = [sample(0.8, 0.1), sample(1, 0.2)];
  const { exact, variety } = fitCoefficients([low, high]);
  // The feature's standard deviation within a repository is 0.1, and that of the log-odds is 1.7.
  expect(exact).toEqual({ coefficient: 17, mean: 0.5 });
  expect(variety).toEqual({ coefficient: 0, mean: 3 });
});

test('a repository counts the same however many tests it has', () => {
  const rising = [sample(0, 0), sample(1, 1)];
  const falling = range(0, 10).flatMap(() => [sample(0, 0.6), sample(1, 0.4)]);
  expect(fitCoefficients([rising, falling]).exact.coefficient).toBeGreaterThan(0);
});

test('each case is predicted by a fit that never saw it', async () => {
  const tests = range(0, 20);
  const matcher = (i) => (i % 2 ? 'toBe(7)' : 'toBeDefined()');
  const text = tests.map((i) => `test('t${i}', () => { expect(cart.sum).${matcher(i)} });\n`).join('');
  const killedBy = (parity) => {
    const mutants = range(0, 5).map(() => [tests, tests.filter((i) => i % 2 === parity)]);
    return JSON.stringify(report({ 'a.test.js': tests.map((i) => `t${i}`) }, { 'a.js': mutants }));
  };
  const { root } = makeRepo({ 'a.test.js': text });
  const cases = ['exact', 'vague'].map((name) => ({ name, root, mutation: `${name}.json` }));
  const folder = makeRepo({
    'bench.json': JSON.stringify({ cases }),
    'exact.json': killedBy(1),
    'vague.json': killedBy(0),
  }).root;

  // The two cases contradict each other, so an honest trial gets both wrong.
  const { stdout } = await useless(folder, 'calibrate', '--manifest', 'bench.json', '--json', 'fit.json');
  expect(stdout).toContain('| mean | 40 | -1.00 | -1.00 |');
  const { trials } = JSON.parse(readFileSync(join(folder, 'fit.json'), 'utf8'));
  expect(trials.map(({ weakestTenth }) => weakestTenth)).toEqual([1, 1]);

  const alone = await useless(folder, 'calibrate', '--manifest', 'bench.json', '--only', 'vague', '--out', 'w.json');
  expect(alone.stdout).toContain('so this one is untested');
  expect(readWeightsFile(join(folder, 'w.json')).strength.exact.coefficient).toBeLessThan(0);
});

test('too little evidence is refused', async () => {
  const { folder, manifest } = makeBench();
  const { status, stderr } = await useless(folder.root, 'calibrate', '--manifest', manifest);
  expect(status).toBe(2);
  expect(stderr).toContain('no case has 20 tests');
});
