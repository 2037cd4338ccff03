import { beforeAll, describe, expect, it } from 'vitest';
import { extractFacts, prepareFor } from '../../../src/worker/extract.js';

beforeAll(() => prepareFor('CartTests.cs'));

const inClass = (members) => `class CartTests\n{\n${members}\n[Fact] public void Last() { Assert.Empty(cart); }\n}\n`;
const inTest = (body) => inClass(`[Fact] public void First()\n{\n${body}\nAssert.Equal(3, total);\n}`);

function read(text) {
  const { blocks, assertions, syntaxErrors } = extractFacts('CartTests.cs', text);
  const tests = blocks.filter(({ kind }) => kind === 'test');
  const asserts = (test) => assertions.some(({ start }) => test.start <= start && start < test.end);
  return { asserting: tests.filter(asserts).map(({ title }) => title), errors: syntaxErrors.map(({ line }) => line) };
}

describe('valid code loses nothing', () => {
  it.each([
    ['#if among arguments', inTest('Pay(1\n#if NET8\n, 2\n#else\n, 3\n#endif\n);')],
    ['#if in a chain', inTest('cart\n#if NET8\n.Add(1);\n#else\n.Add(2);\n#endif')],
    ['two values for one variable', inTest('var a =\n#if A\n1\n#elif B\n2\n#else\n3\n#endif\n;')],
    ['two openings for one block', inTest('#if A\nusing (Open()) {\n#else\nlock (cart) {\n#endif\n}')],
    ['prose under #if false', inTest("#if false\nit's not { code\n#endif")],
    ['a directive in a string', inTest('var code = @"\n#if A\n#pragma warning disable";')],
    ['a raw string with braces', inTest('var json = $$"""\n{ "a": {{total}}\n""";')],
    ['a null-conditional assignment', inTest('cart?.Owner = Find(1);')],
    ['modifiers on untyped lambda parameters', inTest('Parser parse = (text, out result) => Read(text, out result);')],
    ['a dereferenced call', inTest('unsafe { var first = *(byte*)Address(cart); *(Next(p)) = 1; }')],
    ['contextual keywords as names', inTest('var async = Make(file, scoped, required); Use(async, await: true);')],
    [
      'two heads for one method',
      inClass('[Fact]\n#if A\npublic void First()\n#else\npublic async Task First()\n#endif\n{ Assert.Null(a); }'),
    ],
    [
      'an extension block',
      `static class More { extension(Cart cart) { public bool IsFree => cart.Sum() == 0; } }\n${inTest('')}`,
    ],
  ])('%s', (_, text) => {
    expect(read(text)).toEqual({ asserting: ['First', 'Last'], errors: [] });
  });

  it('keeps the tests of both branches beside a split method', () => {
    const branches = '#if A\n[Fact] void A() { Assert.Null(a); }\n#else\n[Fact] void B() { Assert.Null(b); }\n#endif';
    const split = '#if A\nvoid Help(int a)\n#else\nvoid Help()\n#endif\n{ }';
    expect(read(inClass(`${branches}\n${split}`))).toEqual({ asserting: ['A', 'B', 'Last'], errors: [] });
  });
});

describe('broken code', () => {
  it.each([
    ['an open call', inTest('Pay(1, ;')],
    ['an open block', inTest('if (paid) {')],
    ['a file cut short', inTest('').slice(0, 60)],
    ['a test attribute without a method', inClass('[Fact] public int = ;')],
  ])('reports %s', (_, text) => {
    expect(read(text).errors).not.toEqual([]);
  });

  it('reads on past a fault that costs no call', () => {
    expect(read(inTest('var price = 3 +;'))).toEqual({ asserting: ['First', 'Last'], errors: [] });
  });
});
