// Each expectation about a runner was checked by running that runner on the same test.
import { describe, expect, it } from 'vitest';
import { auditRepo } from '../../../../src/main/pipeline/repo.js';
import { makeRepo } from '../../../support/repo.js';

const manifest = (fields) => JSON.stringify(fields);
const TESTS = `it('floats', () => { expect(pay()).rejects.toThrow(); });
it('swallows', () => { try { expect(pay()).toBe(1); } catch {} });
it('checks only an error', () => { try { pay(); } catch (error) { expect(error.code).toBe(1); } });
it('checks nothing', () => { pay(); });
it('is true', () => { pay(); expect(true).toBe(true); });
`;

async function gating(files) {
  const { findings } = await auditRepo({ root: makeRepo(files).root });
  const byFile = {};
  for (const { file, line } of findings.filter(({ gates }) => gates)) byFile[file] = [...(byFile[file] ?? []), line];
  return byFile;
}

describe('the runner that a project names', () => {
  it('decides, package by package, which tests cannot fail', async () => {
    const packages = {
      unknown: {},
      jest: { 'package.json': manifest({ devDependencies: { jest: '30' } }) },
      vitest: { 'package.json': `\uFEFF${manifest({ scripts: { test: 'vitest run --globals' } })}` },
      jasmine: { 'package.json': manifest({ devDependencies: { 'karma-jasmine': '5' } }) },
      either: { 'package.json': manifest({ devDependencies: { jest: '30', vitest: '4' } }) },
      required: {
        'vitest.config.ts': 'export default defineConfig({ test: { expect: { requireAssertions: true } } });',
      },
      counted: {
        'jest.config.js': "module.exports = { setupFilesAfterEnv: ['<rootDir>/config/jest'] };",
        'config/jest.js': "require('./counts.js');",
        'config/counts.js': 'beforeEach(() => {\r\n  expect.hasAssertions();\r\n});',
      },
      commented: {
        'jest.config.js': "module.exports = { setupFilesAfterEnv: ['./setup.js'] };",
        'setup.js': 'beforeEach(() => {\n  // expect.hasAssertions();\n});',
      },
    };
    const files = Object.entries(packages).flatMap(([name, own]) =>
      Object.entries({ ...own, 'pay.test.js': TESTS }).map(([path, text]) => [`${name}/${path}`, text]),
    );
    expect(await gating(Object.fromEntries(files))).toEqual({
      'unknown/pay.test.js': [1, 2, 3, 4, 5],
      'jest/pay.test.js': [1, 2, 3, 4, 5],
      'commented/pay.test.js': [1, 2, 3, 4, 5],
      'vitest/pay.test.js': [2, 3, 4, 5],
      'either/pay.test.js': [2, 3, 4, 5],
      'jasmine/pay.test.js': [3, 4, 5],
      'required/pay.test.js': [2, 5],
      'counted/pay.test.js': [2, 5],
    });
  });

  it('gives way to the one that a file imports', async () => {
    const files = {
      'vitest.config.js': 'export default { test: { expect: { requireAssertions: true } } };',
      'pay.test.js': `import { expect, it } from '@jest/globals';\n${TESTS}`,
    };
    expect(await gating(files)).toEqual({ 'pay.test.js': [2, 3, 4, 5, 6] });
  });
});

describe('a setup file', () => {
  it('lends its global helpers and test functions to each test', async () => {
    const files = {
      'package.json': manifest({ mocha: { require: 'tools/globals.js' } }),
      'tools/globals.js': `global.paysOut = (sum) => { expect(sum).to.equal(1); };
global.logsOut = (sum) => { console.log(sum); };
global.slow = (title, body) => it(title, body);`,
      'test/pay.js':
        "it('pays', () => { paysOut(pay()); });\nit('logs', () => { logsOut(pay()); });\nslow('x', () => { pay(); });",
    };
    expect(await gating(files)).toEqual({ 'test/pay.js': [2, 3] });
  });

  it('checks each test with its teardown', async () => {
    const files = {
      'a/vitest.config.js': "export default { test: { setupFiles: './setup.js' } };",
      'a/setup.js': 'afterEach(() => { expect(errors).toEqual([]); });',
      'a/pay.test.js': "it('pays', () => { pay(); });",
      'b/vitest.config.js': "export default { test: { setupFiles: './setup.js' } };",
      'b/setup.js': 'afterEach(() => { cleanUp(); });',
      'b/pay.test.js': "it('pays', () => { pay(); });",
    };
    expect(await gating(files)).toEqual({ 'b/pay.test.js': [1] });
  });
});

it('follows a custom Cypress command, and trusts one that it cannot follow', async () => {
  const files = {
    'cypress/support/commands.js': `import { compare } from 'pictures';
Cypress.Commands.add('pay', () => { cy.contains('Pay').click(); });
Cypress.Commands.add('payTwice', () => { cy.pay(); cy.pay(); });
Cypress.Commands.add('openShop', () => { cy.visit('/'); });
Cypress.Commands.add('looksRight', compare);`,
    'src/cart.cy.js': `it('pays', () => { cy.pay(); });
it('pays twice', () => { cy.openShop().payTwice(); });
it('looks right', () => { cy.looksRight(); });
it('uses a plugin', () => { cy.lighthouse(); });
it('only opens', () => { cy.openShop(); cy.viewport(1, 1); });`,
  };
  expect(await gating(files)).toEqual({ 'src/cart.cy.js': [5] });
});

it('judges the tests inside a source file, and takes the rest of it for production code', async () => {
  const files = {
    'vitest.config.js': "export default { test: { includeSource: ['src/**/*.js'] } };",
    'src/pay.js': `export function pay(sum) { if (sum < 0) throw new Error('negative'); return sum; }
if (import.meta.vitest) {
  const { expect, test: check } = import.meta.vitest;
  check('pays', () => { pay(1); });
  check('gives the sum', () => { expect(pay(1)).toBe(1); });
}`,
    'src/pay.test.js': "import { pay } from './pay.js';\nit('pays', () => { pay(1); });",
  };
  expect(await gating(files)).toEqual({ 'src/pay.js': [4], 'src/pay.test.js': [2] });
});
