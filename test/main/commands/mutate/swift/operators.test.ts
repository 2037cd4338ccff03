import { describe, expect, test } from 'vitest';
import { applyEdit, findEdits } from '../../../../../src/main/commands/mutate/swift/operators.js';

const mutantsOf = (code: string, operator?: string) =>
  findEdits(code)
    .filter((edit) => edit.operator === (operator ?? edit.operator))
    .map((edit) => applyEdit(code, edit));

describe('operators and literals', () => {
  test.each([
    ['a == b', ['a != b']],
    ['a!=b', ['a==b']],
    ['a === b', ['a !== b']],
    ['a < b', ['a <= b', 'a >= b']],
    ['a >= b', ['a > b', 'a < b']],
    ['a\n  && b', ['a\n  || b']],
    ['a || b', ['a && b']],
    ['a+b', ['a-b']],
    ['a * -b', ['a / -b']],
    ['a % b', ['a * b']],
    ['a -= b', ['a += b']],
    ['f(true, false)', ['f(false, false)', 'f(true, true)']],
    ['f(!a, b)', ['f(a, b)']],
    ['return !a.isEmpty', ['return a.isEmpty']],
    ['f("é")', ['f("")']],
    ['f(#"a"b"#)', ['f("")']],
    ['f("""\n  a == b\n  """)', ['f("")']],
    ['"a + \\(b + c)"', ['""', '"a + \\(b - c)"']],
    ['for a in b where a == c {}', ['for a in b where a != c {}']],
    ['func f() { a.first(where: { $0 == b }) }', ['func f() { a.first(where: { $0 != b }) }']],
    ['func f<T>() where T.A == B { a == b }', ['func f<T>() where T.A == B { a != b }']],
    ['@Option(help: "Size") var size', ['@Option(help: "") var size']],
    ['#if swift(>=5.9) && !os(Linux)\na + b\n#endif', ['#if swift(>=5.9) && !os(Linux)\na - b\n#endif']],
  ])('%j', (code, expected) => {
    expect(mutantsOf(code)).toEqual(expected);
  });

  test.each([
    ['0', '1'],
    ['1', '0'],
    ['1_000', '1001'],
    ['0xFE', '255'],
    ['0b11', '4'],
    ['9007199254740993', '9007199254740994'],
    ['0.0', '1.0'],
    ['1.0', '0.0'],
    ['0.14', '1.14'],
    ['1e3', '1001.0'],
    ['1e300', '0.0'],
    ['0x1p4', '0.0'],
  ])('the number %s becomes %s', (literal, expected) => {
    expect(mutantsOf(literal)).toEqual([expected]);
  });

  test.each([
    '// a == b "text" 1\n/* a + /* true */ b */',
    'f("", #""#, """\n  """)',
    'let a: Array<Set<Int>> = b as! Box<Int>',
    'func f(a: Int!) -> Int { try! a!.b }',
    'static func == (a: A, b: A) -> Bool',
    'static func < (a: A, b: A) -> Bool',
    'infix operator * : Product',
    'extension Array where Element == Int {}',
    '@available(macOS 10.15, *, deprecated, message: "old") func f()',
    '#warning("later")',
    'a.sorted(by: <)',
    'f(pair.0, pair.1.0, $0, .true, -a, a..<b, a ?? b, a << b)',
    'a + [b]',
    'a.prefix(while: f)',
    'func drop(while test: Test) {}',
    'let pattern = /a+b == 1/',
  ])('leaves %j alone', (code) => {
    expect(mutantsOf(code)).toEqual([]);
  });
});

describe('conditions', () => {
  test.each([
    ['if a, b { c }', ['if false { c }']],
    ['if a { b } else if c { d }', ['if false { b } else if c { d }', 'if a { b } else if false { d }']],
    ['guard f({ a })\nelse { return }', ['guard false\nelse { return }']],
    ['while a < b { c }', ['while false { c }']],
    ['if let a = b { a }', ['if false, let a = b { a }']],
    ['guard a, case .b(let c) = d else {}', ['guard false, a, case .b(let c) = d else {}']],
    ['if #available(iOS 15, *) { a }', ['if false, #available(iOS 15, *) { a }']],
    ['if a.contains { $0.b } { c }', ['if false { c }']],
    ['if a.filter { $0.b }.count > c { d }', ['if false { d }']],
    ['if a { b }\n!c', ['if false { b }\n!c']],
    ['repeat { a } while b\n  && c\nd { e }', ['repeat { a } while false\nd { e }']],
    ['do { a }\nwhile b { c }', ['do { a }\nwhile false { c }']],
    ['if false { a }', []],
  ])('%j', (code, expected) => {
    expect(mutantsOf(code, 'ConditionalExpression')).toEqual(expected);
  });

  test('one that ends in an availability check is replaced whole', () => {
    expect(findEdits('if #available(iOS 15, *) {}')).toMatchObject([{ replacement: 'false, #available(iOS 15, *)' }]);
  });

  test('one change is one mutant, whichever operators make it', () => {
    expect(mutantsOf('while true { a }')).toEqual(['while false { a }']);
  });
});
