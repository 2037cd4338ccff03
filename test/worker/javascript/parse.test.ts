import { beforeAll, expect, test } from 'vitest';
import { grammarsFor, parseWithGrammar } from '../../../src/worker/javascript/parse.js';
import { PRUNING } from '../../../src/worker/javascript/pruning.js';
import { parseWithBabel } from '../../../src/worker/parse/babel.js';
import { loadGrammar } from '../../../src/worker/parse/grammar.js';
import { find, Source } from '../../../src/worker/parse/tree.js';

beforeAll(() => Promise.all(['javascript', 'typescript', 'tsx'].map((name) => loadGrammar(name, PRUNING))));

test.each([
  ['a.ts', 'typescript'],
  ['a.mts', 'typescript'],
  ['a.cts', 'typescript'],
  ['a.tsx', 'tsx'],
  ['a.ts.js', 'javascript'],
  ['a.jsx', 'javascript'],
  ['a.cjs', 'javascript'],
])('%s needs only the %s grammar', (file, grammar) => {
  expect(grammarsFor(file)).toEqual([grammar]);
});

test.each([
  ['a.ts', 'interface A<in out T> {}'],
  ['a.ts', "export type * as a from 'a'; export type * from 'b'"],
  ['a.ts', "f<typeof import('a')>()"],
  ['a.ts', "let a: import('a').B<C>[]; type D = import('d', { with: { 'resolution-mode': 'import' } }).E"],
  ['a.ts', "export { a } from 'a' with { type: 'json' }; import b from 'b' assert { type: 'json' }"],
  ['a.ts', "import defer * as a from 'a'; import source b from 'b'"],
  ['a.ts', "import type from 'a'; import type from from 'b'; import { type as as, type as, type as as as } from 'c'"],
  ['a.ts', 'for (await using a of b) {} for (using c = d; ; ) {}'],
  ['a.ts', 'class A { static accessor b = 1; declare readonly c; override async *d?<T>(): E }'],
  ['a.ts', 'class A { abstract\n get\n b() {} c = 1;\n *d() {} }'],
  ['a.ts', 'export default abstract class A {} export @b() class C {} export default interface D {}'],
  ['a.ts', 'interface A { get b(): B; set b(c); new (): A; readonly: 1; get?(): 2\n <T>(d: T): 3 }'],
  ['a.ts', 'type A = abstract new () => B; type C = D extends infer E extends F ? 1 : 2; let g: unique symbol'],
  ['a.ts', 'type A = B extends () => infer C ? 1 : 2; type D = E extends (f) => f is G ? 1 : 2'],
  ['a.ts', 'function a(b): asserts b is C {} function d(): this is E {} f<<T>(g: T) => T>()'],
  ['a.ts', 'y = a as number + 1; z = a as B ? c : d; (a as B) = c'],
  ['a.ts', 'a.b?.c = d'],
  ['a.ts', '@a.b().c class D { constructor(@e() f) {} @(g[0]) h }'],
  ['a.js', 'with (a) b = 010; let await\n<!-- c'],
  ['a.tsx', 'x = <a href="?b&c">d & e</a>'],
  ['a.js', 'x = <a href="?b&c">d && e</a>'],
  ['a.js', 'x = /[\\p{L}--[a-z]]/v; let undefined; var await, async, of, let_'],
  ['a.js', "import typeof A from 'a'; import { type B } from 'b'; opaque type C: D = E; export type F = ?G"],
  ['a.js', 'type A = {| +b: ?C, d?: (string, Array<*>) => void, [string]: E => F, ...G |}; type H = {||}'],
  ['a.js', 'function a<T: B = C>(d: T, e?: { ... }): boolean %checks { return (d: any) }'],
  ['a.js', '// @flow\nclass A<+T> extends B<T> { static +c: T; d = (e: E): F => g<H>(e) } declare function i(j: J): K'],
])('%s may hold %j', (file, valid) => {
  const text = `${valid}\nlast()`;
  for (const { root, errors } of [parseWithGrammar(file, text), parseWithBabel(file, text)]) {
    expect(errors).toEqual([]);
    expect(new Source(text).of(root.children.at(-1))).toBe('last()');
  }
});

test.each([
  ['a.ts', 'await expect<A>(b).resolves.toBe(c)', 'await_expression', ['expect<A>(b).resolves.toBe(c)']],
  ['a.ts', "await load<typeof import('a')>('a')", 'await_expression', ["load<typeof import('a')>('a')"]],
  ['a.js', 'await (await a).b()', 'await_expression', ['(await a).b()']],
  ['a.ts', 'await a as B', 'await_expression', ['a']],
  ['a.ts', 'a === b!.c', 'binary_expression', ['a', 'b!.c']],
  ['a.ts', 'a || b as C', 'binary_expression', ['a', 'b as C']],
  ['a.ts', "a as import('b').C", 'as_expression', ['a']],
  ['a.ts', '!a!.b', 'unary_expression', ['a!.b']],
  ['a.js', 'using(a, b)', 'call_expression', ['using', '(a, b)']],
  ['a.ts', 'it.each<A>`b`', 'call_expression', ['it.each', '<A>', '`b`']],
  ['a.ts', 'using a = b()', 'variable_declarator', ['a', 'b()']],
  ['a.js', "import { default as a } from 'a'", 'import_specifier', ['default', 'a']],
  ['a.js', 'export { a as default }', 'export_specifier', ['a', 'default']],
])('%s: %j is grouped as the language groups it', (file, text, type, parts) => {
  const node = find(parseWithGrammar(file, text).root, (candidate) => candidate.type === type);
  expect(node.children.map((child) => new Source(text).of(child))).toEqual(parts);
});

test('a real fault is reported on its line, beside syntax that the grammar rejects', () => {
  const text = "interface A<in T> {}\nit('a', () => {\n  const = 1;\n});\nit('b', () => {});\n";
  const source = new Source(text);
  const { root, errors } = parseWithGrammar('a.ts', text);
  expect(errors.map((error) => source.lineAt(error.start))).toEqual([3]);
  expect(root.children.map((child) => source.lineAt(child.start))).toEqual([1, 2, 5]);
});

test.each([
  'x = a as const; y = (b as C).d',
  'type A = B extends C ? keyof D : { [K in keyof E]: F }',
  'type A = [b: B, c?: C]',
  'function f<const T>(a: T): a is B {}',
  'try {} catch (a: any) {}',
  'f("😀", a as B); x = (): {\n  c: D,\n} => 1',
])('Flow that is newer than Babel may hold %j', (valid) => {
  const text = `// @flow\nlet first: ?{| a: 1 |};\n${valid}\nlast()`;
  const { root, errors } = parseWithGrammar('a.js', text);
  expect(errors).toEqual([]);
  expect(new Source(text).of(root.children.at(-1))).toBe('last()');
});

test('a broken Flow file keeps its other statements', () => {
  const text = '// @flow\nlet a: ?B;\nconst = 1;\nlast()';
  const source = new Source(text);
  const { root, errors } = parseWithBabel('a.js', text);
  expect(errors.map((error) => source.lineAt(error.start))).toEqual([3]);
  expect(root.children.map((child) => source.of(child))).toEqual(['let a: ?B;', 'last()']);
});
