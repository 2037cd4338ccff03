import { beforeAll, describe, expect, test } from 'vitest';
import { analyzeTest } from '../../../../src/main/pipeline/signals/analyze.js';
import { initAst } from '../../../../src/worker/extract.js';

function featuresOf(body, title = 'adds', rest = '') {
  const text = `import { total } from './cart.js';\n${rest}\ntest('${title}', async () => {\n${body}\n});\n`;
  return analyzeTest({ file: 'cart.test.js', text }).units.at(-1).features;
}

test.each([
  ['expect(total([2, 3])).toBe(5)', { exact: 1, subjects: 1, direct: 1, vague: 0, failure: 0, variety: 3, waits: 0 }],
  ['const sum = await total(); expect(sum).toBe(5)', { direct: 1, waits: 1 }],
  ['expect(total().sum).toBeDefined()', { exact: 0, expected: 0, subjects: 0, direct: 0, vague: 1 }],
  ["expect(typeof total()).toBe('number')", { exact: 0, expected: 0, vague: 1 }],
  ["expect(total()).toHaveProperty('sum')", { expected: 0, vague: 1 }],
  ['expect(total()).toBeDefined()', { direct: 0, vague: 1 }],
  ['expect(total()).toBe(0)', { exact: 1, vague: 0 }],
  ['expect(total()).toHaveLength(0); expect(total().size).toBe(0)', { vague: 1 }],
  ['expect(total()).toEqual([])', { exact: 1, expected: 0, vague: 1 }],
  ["expect(total()).not.toContain('NaN')", { exact: 0, expected: 0, vague: 1 }],
  ['expect(total(1)).toBeFalsy(); expect(total(2)).toBeTruthy()', { subjects: 2, vague: 0 }],
  ['expect(() => total()).toThrow()', { failure: 1, vague: 1 }],
  ["expect(() => total()).toThrow('no cart')", { failure: 0, vague: 0, exact: 1 }],
  ['expect(() => total()).not.toThrow()', { failure: 0, vague: 1 }],
  ['expect(total().status).toBe(404)', { failure: 1 }],
  ['expect(total().cents).toBe(404)', { failure: 0 }],
  ["// don't await 7\nexpect(total()).toBe(5)", { variety: 1, waits: 0 }],
  ['total()', { fails: 'on-throw' }],
  ['try { expect(total()).toBe(5) } catch {}', { fails: 'on-throw', expected: 0 }],
  ['', { fails: 'never' }],
])('%s', (body, features) => {
  expect(featuresOf(body)).toMatchObject({ fails: 'on-check', ...features });
});

test('an expected value counts once, and through a variable', () => {
  const { expected } = featuresOf("expect(total(1)).toBe('1 EUR')");
  expect(expected).toBeCloseTo(Math.log(1 + "'1EUR'".length));
  expect(featuresOf("const text = '1 EUR'; expect(total(1)).toBe(text); expect(total(2)).toBe(text)").expected).toBe(
    expected,
  );
});

test("a helper's assertions are the test's", () => {
  const helper = "function inEuros(cart) { expect(cart.currency).toBe('EUR') }";
  expect(featuresOf('inEuros(total())', 'adds', helper)).toMatchObject({ fails: 'on-check', exact: 1, subjects: 1 });
});

test('a title about an error does not count against a test that pins the message', () => {
  expect(featuresOf('expect(total()).toBe(5)', 'ignores empty lines').negative).toBe(1);
  expect(featuresOf("expect(() => total()).toThrow('no cart')", 'throws without a cart').negative).toBe(0);
});

test('standing compares with the running tests of the file', () => {
  const others = "test('a', () => expect(total()).toBe(1)); test.skip('b', () => expect(total()).toBe(1));";
  expect(featuresOf('expect(total(1)).toBe(1); expect(total(2)).toBe(2)', 'adds', others).standing).toBe(0.75);
});

describe('other languages', () => {
  beforeAll(initAst);
  const python = (check) => `def test_adds():\n    ${check}\n`;
  const csharp = (check) => `using Xunit;\nclass CartTests { [Fact] public void Adds() { ${check}; } }`;
  const swift = (check) => `import XCTest\nclass CartTests: XCTestCase { func testAdds() { ${check} } }`;

  test.each([
    ['test_cart.py', python, 'assert total(2) == "2 EUR"', 'assert total(2) is not None'],
    ['CartTests.cs', csharp, 'Assert.Equal("2 EUR", Cart.Total(2))', 'Assert.NotNull(Cart.Total(2))'],
    ['CartTests.swift', swift, 'XCTAssertEqual(total(2), "2 EUR")', 'XCTAssertNotNil(total(2))'],
  ])('%s tells an exact check from a vague one', async (file, wrap, exact, vague) => {
    const of = (check) => analyzeTest({ file, text: wrap(check) }).units[0].features;
    expect(of(exact)).toMatchObject({ exact: 1, expected: Math.log1p(6), direct: 1, vague: 0 });
    expect(of(vague)).toMatchObject({ exact: 0, expected: 0, vague: 1 });
  });
});
