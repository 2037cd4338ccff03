import { expect, test } from 'vitest';
import { tokenize } from '../../../src/worker/swift/tokens.js';

/** Every token in order of `start`: each string is followed by the code interpolated in it. */
function withInterpolations(tokens) {
  return tokens.flatMap((token) => [token, ...(token.interpolations ?? []).flatMap(withInterpolations)]);
}

const texts = (source) => withInterpolations(tokenize(source).tokens).map((token) => token.text);

test.each([
  ['a /* one /* two */ still */ b // c', ['a', 'b']],
  ['a+/*c*/b*c', ['a', '+', 'b', '*', 'c']],
  ['"// no \\" comment"', ['"// no \\" comment"']],
  ['#"a "b" \\(c)"# d', ['#"a "b" \\(c)"#', 'd']],
  ['#"""# a', ['#"""#', 'a']],
  ['#"\\#(a)"#', ['#"\\#(a)"#', 'a']],
  ['"a \\(f(")")) b"', ['"a \\(f(")")) b"', 'f', '(', '")"', ')']],
  ['0..<n, 1...2, x.0.1, 1.5e-3', ['0', '..<', 'n', ',', '1', '...', '2', ',', 'x', '.', '0', '.', '1', ',', '1.5e-3']],
  ['a?.b ?? $0', ['a', '?', '.', 'b', '??', '$0']],
  ['@Test func `adds up`', ['@Test', 'func', '`adds up`']],
  ['#expect(café*🐶)', ['#expect', '(', 'café', '*', '🐶', ')']],
  ['r = /a"b\\//', ['r', '=', '/a"b\\//']],
  ['#/ "a/b" /#', ['#/ "a/b" /#']],
  ['a/b/c', ['a', '/', 'b', '/', 'c']],
  ['f(1, /) / 2', ['f', '(', '1', ',', '/', ')', '/', '2']],
])('splits %s', (source, expected) => {
  expect(texts(source)).toEqual(expected);
});

test('counts lines through a multi-line string and its interpolations', () => {
  const tokens = withInterpolations(tokenize('"""\n"quoted" \\(a)\n"""\nb').tokens);
  expect(tokens.map(({ kind, line, endLine }) => [kind, line, endLine])).toEqual([
    ['string', 1, 3],
    ['name', 2, 2],
    ['name', 4, 4],
  ]);
});

test('an unclosed string ends with its line', () => {
  const { tokens, errors } = tokenize('"open\nnext');
  expect(tokens.map((token) => token.text)).toEqual(['"open', 'next']);
  expect(errors).toMatchObject([{ line: 1, endLine: 1 }]);
});

test.each(['/* a', '"""\na', '#/a', '"\\('.repeat(20_000)])('reports what is never closed (%#)', (source) => {
  expect(tokenize(source).errors.at(-1)).toMatchObject({ end: source.length });
});
