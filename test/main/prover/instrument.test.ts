import { runInNewContext } from 'node:vm';
import { parse } from '@babel/parser';
import { expect, test } from 'vitest';
import { describeEdit, instrument } from '../../../dist/main/prover/javascript/instrument.js';

/** What `f()` gives with no fault on, and under each fault. */
function outcomes(source: string) {
  const { code, edits } = instrument(source, 'a.js', 0);
  const under = (fault: number) => {
    try {
      return JSON.stringify(runInNewContext(`${code}; f()`, { __useless__: (id) => id === fault }));
    } catch (error) {
      return error.name;
    }
  };
  const faults = edits.map((edit) => [describeEdit(edit, source, 'a.js').change, under(edit.id)]);
  return { plain: under(0), faults: Object.fromEntries(faults) };
}

test('each fault does what its description says', () => {
  expect(outcomes('function f(a = 2) { return a < 3 ? [a] : null }')).toEqual({
    plain: '[2]',
    faults: {
      '`f()` returns undefined': undefined,
      '`f()` returns "useless"': '"useless"',
      '`2` becomes `3`': 'null',
      '`a < 3` is always true': '[2]',
      '`a < 3` is always false': 'null',
      '`a < 3` becomes `a <= 3`': '[2]',
      '`a < 3` becomes `a >= 3`': 'null',
      '`3` becomes `4`': '[2]',
      '`[a]` becomes `[]`': '[]',
    },
  });
});

test('a change at the end of a long expression is quoted, and its start is not', () => {
  const name = 'a'.repeat(70);
  const end = `…${'a'.repeat(28)}`;
  expect(Object.keys(outcomes(`const f = (${name}) => ${name} < 3`).faults)).toContain(
    `\`${end} < 3\` becomes \`${end} <= 3\``,
  );
});

test.each([
  ['no semicolons', 'let a = Number\n"x".length > 0 && (a = 1)\nfunction f() { let b = a\nb++\nreturn b }'],
  ['a method in an optional chain', 'const o = { v: 1, m() { return this.v } }; const f = () => [o?.m(), o.n?.a.b]'],
  ['mixed operators', 'const f = (a, b) => a ?? b ?? (1 + 2) * 3'],
  ['a directive', "function f() { 'use strict'; return this === undefined }"],
  ['super', 'class A { x = 1 } class B extends A { constructor() { super(); this.y = 2 } } const f = () => new B()'],
  ['a dangling else', 'function f() { const a = []; if (a.length) a.push(1); else a.push(2); return a }'],
  ['keys and tags', 'const f = () => ({ "a": String.raw`\\n`, ["b"]: /^\\d+$/.test("1") })'],
  ['a closing comment', 'const f = () => ({}) // the end'],
])('with every fault off, code behaves as before: %s', (_, source) => {
  const { plain, faults } = outcomes(source);
  expect(plain).toBe(JSON.stringify(runInNewContext(`${source}\n; f()`)));
  expect(Object.values(faults)).not.toContain('SyntaxError');
});

test('types, imports and enums take no faults, and typed code still parses', () => {
  const source = `#!/usr/bin/env node
    import a from 'a'; export * from 'b'; type T = 'x' | 1; enum E { A = 'a' } declare const d: 'd';
    export const names = ['n'] as const; export const view = <p title="t">{a<'y'>(require('c'))}</p>;`;
  const { code, edits } = instrument(source, 'a.tsx', 0);
  expect(edits.map(({ start, end }) => source.slice(start, end))).toEqual(["['n']", "'n'"]);
  expect(parse(code, { sourceType: 'module', plugins: ['typescript', 'jsx'] }).errors).toEqual([]);
});

test('an assignment to a cast still parses', () => {
  const { code } = instrument('function f(a, b) { (a[0] as string) += b }', 'a.ts', 0);
  expect(parse(code, { plugins: ['typescript'] }).errors).toEqual([]);
});

test('a file that does not parse is given up', () => {
  expect(instrument('function (', 'a.js', 0)).toBeNull();
});
