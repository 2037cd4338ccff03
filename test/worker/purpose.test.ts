import { beforeAll, describe, expect, test } from 'vitest';
import { auditRepo } from '../../src/main/pipeline/repo.js';
import { kindOfPath, kindOfProse, kindOfTitle, promisesResult } from '../../src/worker/analysis/purpose-words.js';
import { makeRepo } from '../support/repo.js';
import { foundIn, wantedIn } from '../support/wanted-findings.js';

test.each([
  ['does not throw on an empty line', 'does-not-throw'],
  ['Dispose_CalledTwice_DoesntThrow', 'does-not-throw'],
  ['test_renders_without_raising', 'does-not-throw'],
  ['ShouldNotCauseTransactionAbort', 'does-not-throw'],
  ['accepts a trailing comma', 'accepted'],
  ['passing validations', 'accepted'],
  ['can be constructed from a map', 'accepted'],
  ['compiles with a readonly list', 'compiles'],
  ['should type a missing frame as undefined', 'compiles'],
  ['test_parse_performance', 'benchmark'],
  ['keeps its place (#1234)', 'regression'],
  ['test_issue_4711', 'regression'],
  ['splits at each comma', undefined],
  ['should work', undefined],
  ['does not log an error', undefined],
  ['does not break long lines', undefined],
  ['does not accept a negative size', undefined],
  ['the event throws', undefined],
  ['compiles the template to HTML', undefined],
  ['types the password', undefined],
  ['ships order #1234 with item ABC-12', undefined],
  ['UTF-8 is decoded', undefined],
  ['loads the benchmark settings', undefined],
])('the title %j states %s', (title, kind) => {
  expect(kindOfTitle(title)).toBe(kind);
});

test.each([
  ['must not crash', 'does-not-throw'],
  ['This used to raise an error', 'does-not-throw'],
  ['raises if the schema is invalid', 'does-not-throw'],
  ['QRTZNET-85', 'regression'],
  ['See https://example.com/o/r/issues/12', 'regression'],
  ['the server accepts the request', undefined],
  ['this one should fail', undefined],
])('the comment %j states %s', (sentence, kind) => {
  expect(kindOfProse(sentence, false)).toBe(kind);
});

test.each([
  ['tests/benchmarks/test_a.py', 'benchmark'],
  ['Shop.Benchmarks/CartTests.cs', 'benchmark'],
  ['test/DatabaseSmokeTest.cs', 'does-not-throw'],
  ['test/cart.types.spec.ts', 'compiles'],
  ['test/issue-4360-query.test.ts', 'regression'],
  ['tests/test_types.py', undefined],
  ['test/workbench/workbench.test.js', undefined],
  ['benchmark/tests/test_runner.py', undefined],
])('the path %s states %s', (path, kind) => {
  expect(kindOfPath(path)?.kind).toBe(kind);
});

test.each([
  ['returns null and does not throw', true],
  ['does not throw, and returns null', true],
  ['Parse_WhenEmpty_ReturnsNull', true],
  ['does not throw when the callback returns null', false],
  ['test_does_not_raise', false],
])('%j promises a result: %s', (title, promises) => {
  expect(promisesResult(title)).toBe(promises);
});

const PROJECT = {
  'src/list.js': 'export const parse = (text) => text.split(",");\n',
  'test/list.test.ts': `import { parse } from '../src/list.js';
test('does not throw on an empty line', () => { parse(''); }); // want: zero-assertion
// The parser must not
// crash on this.
test('a comment above', () => { parse('a,'); }); // want: zero-assertion
test('a comment inside', () => { // want: zero-assertion
  parse('a,');
}); // must not crash
test('splits at each comma', () => { parse('a,b'); }); // want: zero-assertion gates
// must not crash

test('a comment further up', () => { parse(''); }); // want: zero-assertion gates
test('returns a list', () => { /* must not crash */ parse(''); }); // want: zero-assertion gates
test('a plan', () => { /* TODO: see that it does not throw */ parse(''); }); // want: zero-assertion gates
test('does not throw, one day', () => {}); // want: zero-assertion gates
test('compiles', () => { /* later */ }); // want: zero-assertion gates
test('does not throw at the end', () => { parse(''); expect(true).toBe(true); }); // want: recomputed-expectation
test('accepts a comma', () => { parse(','); expect(true).toBe(true); }); // want: recomputed-expectation gates
test('handles quotes', () => { parse('"a"'); }); // want: zero-assertion
test('handles a refund', () => { refund(1); }); // want: zero-assertion gates
describe('smoke tests', () => {
  test('a long line', () => { parse('a'.repeat(99)); }); // want: zero-assertion
});
`,
  'shop.py': 'def total(prices):\n    return sum(prices)\n\nclass Model:\n    pass\n',
  'tests/test_shop.py': `from shop import Model, total

def test_large(benchmark):  # want: zero-assertion
    benchmark(total, [1])

def test_empty():  # want: zero-assertion
    """An empty cart doesn't raise."""
    total([])

def test_unwritten():  # want: zero-assertion gates
    """An empty cart doesn't raise."""

def test_subclass():  # want: zero-assertion
    # https://example.com/o/r/issues/12
    class Cart(Model):
        pass

def test_does_not_raise():  # want: always-true
    total([])
    assert True
`,
  'tests/benchmarks/test_speed.py':
    'from shop import total\n\ndef test_total():  # want: zero-assertion\n    total([1])\n',
  'Shop.Tests/CartTests.cs': `using Xunit;
public class CartTests {
    [Fact] public void Clear_WhenEmpty_DoesNotThrow() { Cart.Clear(); } // want: zero-assertion
    [Fact, Trait("Category", "Benchmark")] public void Large() { Cart.Fill(); } // want: zero-assertion
    /// <summary>Regression test for #123.</summary>
    [Fact] public void Twice() { Cart.Clear(); } // want: zero-assertion
    [Fact] public void Clear_RemovesItems() { Cart.Clear(); } // want: zero-assertion gates
}
`,
  'Tests/ShopTests/CartTests.swift': `import XCTest
@testable import Shop
final class CartTests: XCTestCase {
    func testClearDoesNotCrash() { Cart().clear() } // want: zero-assertion
    func testClear() { Cart().clear() } // want: zero-assertion gates
}
`,
};

describe('a test without an assertion', () => {
  let [root, report] = ['', undefined];
  beforeAll(async () => {
    ({ root } = makeRepo(PROJECT));
    report = await auditRepo({ root, jobs: 1 });
  });

  test('advises where it states its purpose', () => {
    expect(foundIn(report)).toEqual(wantedIn(PROJECT));
  });

  test.each([
    ['a comment above', '"The parser must not crash on this." in its comments'],
    ['test_empty', `"An empty cart doesn't raise." in its docstring`],
    ['test_total', 'it is a benchmark: "benchmarks/" in its path'],
    ['test_does_not_raise', '"test_does_not_raise" in its title'],
  ])('%s has its purpose quoted', (name, quoted) => {
    expect(report.findings.find(({ test }) => test === name).message).toContain(quoted);
  });

  test('gates under --strict', async () => {
    const { findings } = await auditRepo({ root, jobs: 1, strict: true });
    expect(findings).toEqual(report.findings.map((finding) => ({ ...finding, gates: true })));
  });
});

test.each([
  ['drops the error', "try { parse(''); } catch {}"],
  ['runs nothing before its marker', 'expect(true).toBe(true);'],
])('"does not throw" excuses no test that %s', async (_, body) => {
  const text = `import { parse } from '../src/list.js';\ntest('does not throw', () => { ${body} });\n`;
  const { root } = makeRepo({ 'src/list.js': PROJECT['src/list.js'], 'test/a.test.js': text });
  expect((await auditRepo({ root, jobs: 1 })).findings.map(({ gates }) => gates)).toContain(true);
});
