import { expect, it } from 'vitest';
import { auditRepo } from '../../../../src/main/pipeline/repo.js';
import { makeRepo } from '../../../support/repo.js';

const ASSERTS = '() => { expect(pay()).toBe(1); }';
const BARE = '() => { pay(); }';

const UNREAD = {
  'test/package-wrapper.test.js': `import { itSlow } from 'slow-tests';\nitSlow('pays', ${BARE});`,
  'test/modifier.test.js': `import { it } from 'vitest';\nit.flaky('pays', ${BARE});`,
  'test/global.test.js': `\nScenario('pays', ({ I }) => { I.see('Paid'); });`,
  'test/any-name.test.js': `import { prove } from 'prover';\nprove('pays', ${BARE});`,
  'test/among-tests.test.js': `it('pays', ${ASSERTS});\nwithRetries('pays the second time', ${BARE});`,
  'test/only-true.test.js': `\nitSlow('pays', () => { expect(true).toBeTruthy(); });`,
  'test/own-runner.test.js': `import { test } from '../src/harness.js';\ntest('pays', ${BARE});`,
  'test/exports.js': "module.exports = {\n  'pays the sum'() { assert.equal(pay(), 1); },\n};",
  'test/nodeunit.js': '\nexports.testPay = function (test) { pay(); test.done(); };',
  'test/decorated.ts': 'class Pay {\n  @test pays() { pay(); }\n}',
  'test/commented.js': "\n/* later\nit('pays', () => { pay(); });",
};
const COUNTED = {
  'test/asserting-wrapper.test.js': `import { itSlow } from 'slow-tests';\nitSlow('pays', ${ASSERTS});`,
  'test/through-helper.test.js': `const pays = ${ASSERTS};\nitSlow('pays', () => { pays(); });`,
  'test/unknown-suite.test.js': `group('the till', () => { verify('takes cash', ${ASSERTS}); });`,
  'test/rule.test.js': "new RuleTester().run('no-pay', rule, { valid: ['a'], invalid: [] });",
  'test/set-up.test.js': `import { cases } from './cases.js';
given('a card', ${BARE});
server.get('/pay', ${ASSERTS});
lazy('card', ${BARE});
it('pays', () => { step('takes the card', ${BARE}); itWorks('a b', ${BARE}); cases['with a card'](); });`,
};
const NEITHER = {
  'src/harness.js': 'export function test(title, body) { body(); }',
  'test/cases.js': `export const cases = { 'with a card': ${ASSERTS} };`,
  'test/helpers.js': 'exports.testServer = () => start();',
  'test/test-connection.js': "const assert = require('assert');\nconnect().on('open', () => assert.ok(pay()));",
  'test/test-files.js': "require('fs').readFile('a b', (error, text) => console.log(text));",
  'test/timing.js': `function runTest(name, body) { body(); }\nrunTest('all of it', ${BARE});`,
  'test/input/broken.js': 'const = ;',
  'test/skipped.test.js': `describe.skip('later', () => { itSlow('pays', ${BARE}); });`,
};

const audited = await auditRepo({ root: makeRepo({ ...UNREAD, ...COUNTED, ...NEITHER }).root });

it('names each file that holds a test which it cannot read, with the line', () => {
  const named = audited.unread.map(({ file, line }) => `${file}:${line}`);
  expect(named).toEqual(
    Object.keys(UNREAD)
      .map((file) => `${file}:2`)
      .sort(),
  );
});

it('counts the callback of an unknown function as a test when it asserts', () => {
  const counts = audited.record.files.map(({ signals }) => [signals.file, signals.tests]);
  expect(Object.fromEntries(counts)).toEqual({
    'test/among-tests.test.js': 1,
    ...Object.fromEntries(Object.keys(COUNTED).map((file) => [file, 1])),
  });
});

it('accuses no test of an unknown function', () => {
  expect(audited.findings).toEqual([]);
});
