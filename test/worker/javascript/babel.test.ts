import { beforeAll, describe, expect, test } from 'vitest';
import { grammarsFor } from '../../../src/worker/javascript/parse.js';
import { PRUNING } from '../../../src/worker/javascript/pruning.js';
import { parseWithBabel } from '../../../src/worker/parse/babel.js';
import { loadGrammar, parse } from '../../../src/worker/parse/grammar.js';
import { walk } from '../../../src/worker/parse/tree.js';
import { seeded } from '../../support/seeded.js';

const JAVASCRIPT = [
  "import a, { b as c, 'x y' as d } from 'x' with { type: 'json' }; import * as n from 'y'; import 'z'",
  "export * as n from 'x'; export * from 'y'; export { a as b }; export const c = 1; export default async function () {}",
  'export default class extends A {}',
  'var a = 1, { b, c: d = 2, e = 3, [k]: f, ...g } = h, [i = 1, , ...j] = l',
  '[a, b = 1, ...c.d] = e; ({ a, b: [c], d = 1, ...f } = e); a ||= b, c **= 2',
  'async function* f(a, b = 1, { c }, ...d) { yield* a; yield; await b; return }',
  'x = async (a) => b; x = async a => {}; x = a => b => c; async(a); x = async',
  'x = { a, b() {}, async *c() {}, get d() {}, get: 1, async, ...e, [f]: 1, 2: 3, "g": 4 }',
  '@d class A extends mix(B) { static a = 1; #b; static {} @c d() { super.d(#b in this) } get; static() {} }',
  'for (const a of b) ; for (a in b) {} for (let i = 0, j; i < 1; i++) {} for (;;) break; for await ([a] of b) {}',
  'a: while (1) { continue a } do b(); while (c); if (a) b; else if (c) d; else { debugger }',
  'switch (a) { case 1: case b ? c : d: e; default: f } try { throw a } catch ({ b }) {} finally {} try {} catch {}',
  'a?.b?.[c]?.(d); new A; new a.B(c).d; import.meta.url; import("x"); a.class.default',
  'a + b * c ** d ** e < f === g && h || i; typeof a === "x"; -a; !b; void 0; delete a.b; --a; a++',
  'x = [undefined, null, true, false, this, 1_000n, .5e3, 0xff]',
  'a`x${b`${c}`}\\`${{ d: 1 }.d}$`; `// not a comment`',
  'if (a) /[/`]/dgv.test(b); c = d / e / f; g = /=/; h /= 2; i = (j) / 2; k = l[0] / m++ / 2',
  'a\n++b\nlet c\nreturn\nd',
  'a < b; c > d; x = a ? (b) : c => d',
  'type = of + get + declare; module.exports = namespace',
  '#!/usr/bin/env node\n// one\nf(/* two */ é, "😀")',
  '\ufeffa()\r\nb(`\r\n`)\r\n',
];

const JSX = [
  'x = <A.B c="d\\" e:f={g} {...h} i-j>it\'s // text {/* note */}{k}<></><l-m /></A.B>',
  'x = <a b="two\nlines">= {c ? <d /> : `e`} `</a>; y = <a /> / 2',
];

const TYPESCRIPT = [
  "import type A from 'a'; import { type B } from 'b'; import c = require('c'); import d = E.F.G; export = c",
  'type A<T extends B = C> = T extends (infer U extends D)[] ? { readonly [K in keyof U as `a${K}`]-?: U[K] } : never',
  'type A = | [a: B, c?: D, ...E[]] | (new () => F) | typeof g | -1; interface H extends I<J> { (): K; l?<M>(n: M): void }',
  'declare const a: 1; declare module "b" { const c: 2 } declare global {} const enum D { E, F = 1 }',
  'function f<const T>(this: A, b?: B, ...c: C[]): void; function f(b: B = 1): Promise<Map<A, B>> {}',
  'abstract class A<T> extends B<T> implements C, D { constructor(@e private f: F) {} abstract g(): void; h!: H; [k: string]: 1; @i j() {} l(): void }',
  'f<A<B>>(c); new Map<A, B>(); x = f<A>; a?.b<C>(); a!.b![0]; x = y as const; x = y satisfies Z',
  'x = (): (() => void) => () => {}; x = async <T,>(a: T): Promise<T> => a; x = a ? (b): C => d : e',
  'let a: B<C>= d; x = a < b >> c; x = a < b || c > d',
];

function outline({ root, comments, errors }) {
  const nodes = [];
  walk(root, (node) => {
    // The grammars keep the type of a cast.
    const castType = /^(as|satisfies)_/.test(node.parent?.type) && node.parent.children[0] !== node;
    if (!castType) nodes.push(`${node.type} ${node.start}-${node.end} in ${node.parent?.type}`);
    return !castType;
  });
  return { nodes, comments, errors };
}

function testsIn(text, { root }) {
  const titles = [];
  walk(root, (node) => {
    const title = node.type === 'call_expression' && /^it\('(\w+)'/.exec(text.slice(node.start, node.end));
    if (title) titles.push(title[1]);
  });
  return titles;
}

describe('agreement with the grammars', () => {
  beforeAll(() => Promise.all(['javascript', 'typescript', 'tsx'].map((name) => loadGrammar(name, PRUNING))));

  test.each([
    ...[...JAVASCRIPT, ...JSX].map((text) => ['a.js', text]),
    ...[...JAVASCRIPT, ...TYPESCRIPT, 'x = <A>b; export namespace C.D { e() }'].map((text) => ['a.ts', text]),
    ...[...JSX, ...TYPESCRIPT, 'x = <A<B> c={<T extends D>(e: T) => e} />'].map((text) => ['a.tsx', text]),
  ])('%s: %j', (file, text) => {
    const expected = outline(parse(grammarsFor(file)[0], text));
    expect(outline(parseWithBabel(file, text))).toEqual({ ...expected, errors: [] });
  });
});

describe('a fault on line 6', () => {
  const suite = (fault) => `describe('suite', () => {
  it('before', () => {
    check(1);
  });
  it('broken', () => {
    ${fault}
  });
  it('after', () => {
    check(3);
  });
});
`;

  test.each([
    'const = 1;',
    'check(a.b(1);',
    'check(1));',
    'check([1, 2);',
    "check('open);",
    'check(`open);',
    'check(a b, `\nit(`);',
    'check(a b, /`/, `c`);',
    'if (a) {',
    'check({ a: 1);',
    'const a: = 1;',
    'interface A { b: ; }',
    '1 = 2;',
    'render(<a><b></a>);',
    '<<<<<<< HEAD',
    'a.;',
    '\u0000',
  ])('%j costs no other test', (fault) => {
    const text = suite(fault);
    const tree = parseWithBabel('a.tsx', text);
    expect(testsIn(text, tree)).toEqual(['before', 'broken', 'after']);
    expect(text.slice(0, tree.errors[0].start).split('\n')).toHaveLength(6);
  });

  test.each(["describe('suite, () => {", "describe('suite' () => {"])('tests survive under %j', (head) => {
    const text = suite('').replace(/.*/, head);
    expect(testsIn(text, parseWithBabel('a.ts', text))).toEqual(['before', 'broken', 'after']);
  });
});

describe('hostile text', () => {
  function misplacedNodes({ root }) {
    const misplaced = [];
    walk(root, (node) => {
      let from = node.start;
      for (const child of node.children) {
        if (child.parent !== node || child.start < from || child.end < child.start || child.end > node.end) {
          misplaced.push(child.type);
        }
        from = child.end;
      }
    });
    return misplaced;
  }

  test('truncated and spliced source gives a well-formed tree', () => {
    const whole = [...JAVASCRIPT, ...JSX, ...TYPESCRIPT].join('\n');
    const below = seeded(7);
    const piece = () => whole.slice(below(whole.length)).slice(0, below(200));
    for (let round = 0; round < 150; round++) {
      const text = piece() + piece() + piece();
      expect(misplacedNodes(parseWithBabel(['a.js', 'a.ts', 'a.tsx'][round % 3], text)), text).toEqual([]);
    }
  });

  test.each([
    '(',
    '[',
    '{',
    'f(() => {',
    '(a = ',
    '`${',
    '<a>',
    'a<',
    '!',
    'new ',
    'a ? ',
    'if (a) ',
    'x as (a: ',
    '/[',
  ])('%j repeated without end is an error', (opening) => {
    expect(parseWithBabel('a.tsx', opening.repeat(5000)).errors).not.toEqual([]);
  });

  test('a long chain is read up to the limit on nesting, and refused past it', () => {
    const chain = (links) => parseWithBabel('a.js', `a${'.b() + c'.repeat(links)}`);
    expect(chain(2500).errors).toEqual([]);
    expect(() => chain(20_000)).toThrow('it is nested more than 3000 levels deep');
  });
});
