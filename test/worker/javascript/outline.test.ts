import { expect, test } from 'vitest';
import { extractFacts } from '../../../src/worker/extract.js';
import { parseOutline } from '../../../src/worker/parse/babel-outline.js';
import { find } from '../../../src/worker/parse/tree.js';

const factsOf = (text) => extractFacts('a.ts', text, { testSide: false, ast: false });

test.each([
  'export function f() {\n  work();\n}\n',
  'export const f = async (\n  a: A,\n): Promise<B> => {\n  work();\n\n};\n',
  'export class A {\n\tf(): B[] {\n\t\twork();\n\t}\n}\n',
  'let a;\nexport function f() {\n  let b;\n  b = work(a);\n}\n',
])('the body in %j is skipped', (text) => {
  const { root } = parseOutline('a.ts', text);
  expect(find(root, ({ type }) => type === 'statement_block')).toMatchObject({
    start: text.lastIndexOf('{'),
    children: [],
  });
});

test.each([
  ['a require', "function f() {\n  require('a');\n}"],
  ['a dynamic import', "function f() {\n  import(/* lazy */ 'a');\n}"],
  ['an export in a wrapper', '(function () {\n  const a = () => 1;\n  exports.a = a;\n})();'],
  ['a hoisted variable', 'if (a) {\n  var b = 1;\n}'],
  ['an assignment', 'export let a,\n  b;\nfunction f() {\n  if (!b) b = () => 1;\n}'],
  ['a replaced function', 'export function a() {}\nfunction f() {\n  a = () => 1;\n}'],
  ['a destructured object', 'export let a;\nfunction f() {\n  ({ a } = g());\n}'],
  ['a destructured array', 'export let a;\nfunction f() {\n  [a] = g();\n}'],
  ['code in a template', 'export const a = `\nfunction f() {\n  ${b}\n}`;'],
  ['a class that extends a call', 'export class A extends f() {\n  b() {}\n}'],
  ['misleading indentation', 'function f() {\n  }\n  const a = 1;\n  function g() {\n}'],
  ['tests', "import { expect, it } from 'vitest';\nit('a', () => {\n  expect(1).toBe(2);\n});"],
])('%s is not lost', (_, text) => {
  // A comment after its opening brace keeps a body from being skipped. Both texts have the same length.
  const [full, outline] = ['{//\n', '{\n  '].map((brace) => factsOf(text.replaceAll('{\n', brace)));
  expect(outline.imports).toEqual(full.imports);
  expect(outline.exports).toEqual(full.exports);
  expect(outline.definitions).toEqual(full.definitions);
  expect(outline.assertions).toEqual(full.assertions);
});
