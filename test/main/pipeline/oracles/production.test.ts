// What a whole repository says about a test that looks isolated. Single files are in fixtures/rules/no-production-code.
import { expect, test } from 'vitest';
import { auditRepo, rankRepo } from '../../../../src/main/pipeline/repo.js';
import { makeRepo } from '../../../support/repo.js';

const SOURCE = { 'src/cart.js': 'export function totalOf(prices) {\n  return prices.length;\n}\n' };
const COPY =
  "function totalOf(prices) {\n  return prices.length;\n}\ntest('counts', () => expect(totalOf([1])).toBe(1));\n";
const RUNTIME = "test('takes the last', () => expect([1, 2].at(-1)).toBe(2));\n";
const withSetup = (setup, name = 'shop') => ({
  'package.json': JSON.stringify({ name, jest: { setupFiles: ['./test/setup.js'] } }),
  'test/setup.js': setup,
});

async function messagesOf(files) {
  const { findings } = await auditRepo({ root: makeRepo({ ...SOURCE, ...files }, { git: false }).root });
  return findings.map(({ gates, message }) => `${gates ? 'gates' : 'advises'}: ${message}`);
}

test('names the copy and the production function of that name', async () => {
  expect(await messagesOf({ 'test/cart.test.js': COPY })).toEqual([
    'gates: it checks `totalOf`, a function on line 1 of this file, and runs no production code; the production function of that name is in src/cart.js',
  ]);
});

test('finds a copy in a helper file, even if the test is named after it', async () => {
  const files = {
    'test/copy.js': SOURCE['src/cart.js'],
    'test/a.test.js': "import { totalOf } from './copy.js';\ntest('totalOf', () => expect(totalOf([1])).toBe(1));\n",
  };
  expect(await messagesOf(files)).toEqual([expect.stringMatching(/^gates: .* line 1 of test\/copy\.js/)]);
});

test.each([
  ['a dependency', 'other-sdk', 'gates'],
  ['an alias that cannot be resolved', '@shop/types', 'advises'],
])('a type from %s', async (_, specifier, outcome) => {
  const files = {
    'package.json': '{"dependencies": {"other-sdk": "1"}}',
    'a.test.ts': `import type { A } from '${specifier}';\ntest('a', () => { const a: A = { b: 1 }; expect(a.b).toBe(1); });`,
  };
  expect(await messagesOf(files)).toEqual([expect.stringMatching(`^${outcome}`)]);
});

test.each([
  [
    'a polyfill behind a setup file',
    {
      ...withSetup("import '../src/all.js';"),
      'src/all.js': "import './at.js';",
      'src/at.js': 'Array.prototype.at = f;',
    },
  ],
  [
    'patches that cannot be listed',
    { ...withSetup("import '../src/at.js';"), 'src/at.js': 'Object.assign(Array.prototype, all);' },
  ],
  ['an equality of its own', withSetup("import { same } from '../src/cart.js';\nexpect.addEqualityTesters([same]);")],
  ['the repository of a test tool', withSetup('', 'jest-circus')],
  ['the repository of a runtime', { 'src/array.c': '', 'src/string.c': '' }],
])('a test of the runtime is sound with %s', async (_, files) => {
  expect(await messagesOf({ ...files, 'test/a.test.js': RUNTIME })).toEqual([]);
});

test('a setup file that patches something else excuses nothing', async () => {
  const files = { ...withSetup("import '../src/slug.js';"), 'src/slug.js': 'String.prototype.slug = f;' };
  expect(await messagesOf({ ...files, 'test/a.test.js': RUNTIME })).toEqual([expect.stringMatching(/^gates/)]);
});

test('a library is production code in its own repository', async () => {
  const files = {
    'test/a.test.js': "import { v4 } from 'uuid';\ntest('is long', () => expect(v4()).toHaveLength(36));",
  };
  expect(await messagesOf({ ...files, 'package.json': '{"name": "uuid", "main": "dist/index.js"}' })).toEqual([]);
  expect(await messagesOf(files)).toEqual([expect.stringContaining('the library `uuid`')]);
});

test('a mocked module keeps its constants, and its file in __mocks__ may be real', async () => {
  const mocking = (name, use) => ({
    'src/tax.js': 'export const TAX = 2;\nexport function taxed() {}',
    'a.test.js': `import { ${name} } from './src/tax.js';\njest.mock('./src/tax.js');\ntest('a', () => expect(${use}).toBe(undefined));`,
  });
  expect(await messagesOf(mocking('taxed', 'taxed()'))).toEqual([expect.stringContaining('its own mock `taxed`')]);
  expect(await messagesOf(mocking('TAX', 'TAX.valueOf()'))).toEqual([]);
  expect(await messagesOf({ ...mocking('taxed', 'taxed()'), 'src/__mocks__/tax.js': '' })).toEqual([]);
});

test('a test that runs no production code has strength 0 and comes first', async () => {
  const sound =
    "import { totalOf } from '../src/cart.js';\ntest('counts', () => expect(totalOf([1])).toBeDefined());\n";
  const { rows } = await rankRepo({
    root: makeRepo({ ...SOURCE, 'test/b.test.js': COPY, 'test/a.test.js': sound }).root,
  });
  expect(rows[0].units).toMatchObject([{ file: 'test/b.test.js', finding: 'cannot-fail', strength: 0 }]);
});

test.each([
  ['sinon', []],
  ['shop', [expect.stringContaining('calls a stub')]],
])('a stub that returns what it was given, in the package %s', async (name, messages) => {
  const files = {
    'package.json': JSON.stringify({ name }),
    'docs/package.json': '{"name": "docs"}',
    'docs/a.test.js':
      "import sinon from 'sinon';\ntest('returns', () => { const f = sinon.stub().returns(1); expect(f()).toBe(1); });",
  };
  expect(await messagesOf(files)).toEqual(messages);
});
