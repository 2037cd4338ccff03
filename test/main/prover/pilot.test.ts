import { expect, test } from 'vitest';
import { findingsOf } from '../../../src/main/prover/pilot.js';
import { uselessJson } from '../../support/cli.js';
import { makeProject } from '../commands/prove/support.js';

const runs = (fault: number, passes: number, failures: number) =>
  [...Array(passes).fill('pass'), ...Array(failures).fill('crash')].map((outcome) => ({ fault, outcome, hit: true }));

test('faults are settled or telling only where enough pilots tried them', () => {
  const attempts = [runs(4, 9, 1), runs(8, 0, 10), runs(12, 5, 5), runs(16, 10, 0), runs(20, 7, 0), runs(24, 3, 3)];
  expect(findingsOf(attempts.flat())).toEqual({ telling: [12, 4], settled: [8, 16] });
});

test('two faults tell strong tests from weak ones that share all their code', async () => {
  const steps = Array.from({ length: 12 }, (_, at) => `function step${at}(n) { return n > ${at} ? 'on' : 'off'; }`);
  const calls = steps.map((_, at) => `step${at}(n);`).join(' ');
  const testOf = (at: number) => `const assert = require('node:assert');
const { run } = require('../src/app.js');
it('case ${at}', () => { assert.strictEqual(run(2).${at % 2 ? 'ok, true' : 'twice, 4'}); });\n`;
  const repo = makeProject();
  repo.write({
    'package.json': JSON.stringify({ scripts: { test: 'mocha' }, devDependencies: { mocha: '11' } }),
    'src/app.js': `${steps.join('\n')}
function twice(n) { if (n < 0) { return 0; } return n * 2; }
exports.run = (n) => { ${calls} return { ok: Boolean(1), twice: twice(n) }; };\n`,
    ...Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`test/case-${at}.js`, testOf(at)])),
  });
  const { tests } = await uselessJson(repo.root, 'prove', '--faults', '2', '--jobs', '2');
  const signs = tests.map(({ test, lift }) => [test, Math.sign(lift)]);
  expect(signs).toEqual(tests.map(({ test }) => [test, Number(test.slice(5)) % 2 ? -1 : 1]));
  expect(signs).toHaveLength(12);
});
