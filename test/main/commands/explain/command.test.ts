import { fileURLToPath } from 'node:url';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { explainReport } from '../../../../src/main/commands/explain/report.js';
import { useless, uselessJson } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { outcome, report } from '../../evidence/mutation/builders.js';
import { scanned } from '../../explanation/support.js';

const SHOP = fileURLToPath(new URL('../../../../examples/shop', import.meta.url));

test('a test is explained from its points to its strength', async () => {
  const { status, stdout } = await useless(SHOP, 'explain', '--root', '.', 'test/checkout.test.js:17');
  expect(status).toBe(0);
  expect(stdout).toContain(`
 40.0  tautology (at most 40): checks that restate the code
       40.0  100% of expects are "mock was called"
             17 | expect(charge).toHaveBeenCalled();
`);
  expect(stdout).toMatch(/^test\/checkout.test.js:15\n {2}test {4}checkout charges the right amount \(lines 15-18\)/);
  expect(stdout).toContain('Finding: restates-implementation\n  fired  tautology is at 100% of its most');
  expect(stdout).toMatch(/\nStrength: \d+\.\d of 100, higher is better\n {2}\w/);
});

test("scan's flags give scan's score, and mutants add their evidence", async () => {
  const assertionResults = [{ fullName: 'exists', status: 'passed', duration: 2500 }];
  const mutants = report({ 'checks/cart.js': ['exists'] }, { 'cart.js': [outcome([0], [0]), outcome([0])] });
  const { root } = makeRepo({
    'checks/cart.js': "test('exists', () => {\n  expect(total(1)).toBeDefined();\n});\n",
    'weights.json': '{"weak": 112}',
    'timings.json': JSON.stringify({ testResults: [{ name: 'checks/cart.js', assertionResults }] }),
    'mutants.json': JSON.stringify(mutants),
  });
  const reports = ['--timings', 'timings.json', '--mutation', 'mutants.json'];
  const flags = ['--pattern', 'checks', '--weights', 'weights.json', '--no-ast', ...reports];
  const [entry] = await uselessJson(root, 'explain', 'checks/cart.js:2', ...flags);
  expect(entry.score).toBe((await uselessJson(root, ...flags)).rows[0].units[0].score);
  expect(entry.components[0]).toMatchObject({ component: 'weak', points: 56, most: 56 });
  expect(entry.components[1].terms[0]).toMatchObject({ reason: 'runs for 2500 ms', lines: [[1, 3]] });
  expect(entry.kills[0]).toBe('It kills 1 of the 2 mutants that it covers, which is too few to judge by.');
});

test('a file that is no test gets one line, and exit code 2', async () => {
  expect(await useless(SHOP, 'explain', '--root', '.', 'src/cart.js')).toEqual({
    status: 2,
    stdout: '',
    stderr: 'useless: src/cart.js is not a test file. It is tested by test/cart.test.js.\n',
  });
});

test('a finding of the audit is quoted with its repair', async () => {
  const lines = ["test('total', () => {", '  expect(total(1)).toBe(total(1));', '});'];
  const entries = (await scanned({ 'a.test.js': lines.join('\n') })).all('a.test.js');
  const printed = explainReport(entries, lines, { isTTY: false });
  expect(printed).toContain('recomputed-expectation (fails audit --check)\n    2 | expect(total(1)).toBe(total(1));');
  expect(printed).toContain('repair  State the expected value.');
});

test('titles and source cannot steer a terminal, and fit a narrow one', async () => {
  const text = `test('\x1b[2Jwiped ${'long '.repeat(30)}', () => {\n  expect(run('\x1b[31m ${'x'.repeat(90)}')).toBeDefined();\n});`;
  const entries = (await scanned({ 'a.test.js': text })).all('a.test.js', 1);
  const piped = explainReport(entries, text.split('\n'), { isTTY: false });
  expect(piped).toContain('\\u001b[2Jwiped');
  expect(piped).not.toContain('\x1b');
  const fitted = explainReport(entries, text.split('\n'), { isTTY: true, columns: 60 });
  expect(fitted.split('\n').filter((line) => stringWidth(line) > 60)).toEqual([]);
});
