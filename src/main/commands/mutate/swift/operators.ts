/** Swift's mutation operators. They work on tokens, so text inside comments and strings is never mistaken for code. */
import { type Token, tokenize } from '../../../../worker/swift/tokens.js';
import { conditionAt, runtimeCode } from './syntax.js';

/** Replaces the text from `start` up to `end`. */
export interface Edit {
  operator: string;
  start: number;
  end: number;
  replacement: string;
}

const SWAPS: Record<string, Record<string, string[]>> = {
  EqualityOperator: { '==': ['!='], '!=': ['=='], '===': ['!=='], '!==': ['==='] },
  RelationalOperator: { '<': ['<=', '>='], '<=': ['<', '>'], '>': ['>=', '<='], '>=': ['>', '<'] },
  LogicalOperator: { '&&': ['||'], '||': ['&&'] },
  ArithmeticOperator: {
    '+': ['-'],
    '-': ['+'],
    '*': ['/'],
    '/': ['*'],
    '%': ['*'],
    '+=': ['-='],
    '-=': ['+='],
    '*=': ['/='],
    '/=': ['*='],
  },
};
const OPENERS = new Set(['(', '[', '{', ',', ':', ';']);
const EMPTY_STRING = /^#*(?:""|"""\s*""")#*$/;

/** In order of position. */
export function findEdits(text: string): Edit[] {
  const edits = editsAmong(runtimeCode(tokenize(text).tokens), text).sort((a, b) => a.start - b.start);
  // `while true` becomes `while false` by two operators.
  return [...new Map(edits.map((edit) => [`${edit.start} ${edit.end} ${edit.replacement}`, edit])).values()];
}

export function applyEdit(text: string, { start, end, replacement }: Edit): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function editsAmong(tokens: Token[], text: string): Edit[] {
  return tokens.flatMap((token, index) => [
    ...operatorEdits(token, tokens[index - 1], tokens[index + 1]),
    ...literalEdits(token, tokens[index - 1]),
    ...conditionEdits(tokens, index, text),
    ...(token.interpolations ?? []).flatMap((code) => editsAmong(code, text)),
  ]);
}

function operatorEdits(token: Token, previous: Token | undefined, next: Token | undefined): Edit[] {
  if (token.kind !== 'operator' || !next) return [];
  const touchesLeft = previous !== undefined && !token.spaceBefore && !OPENERS.has(previous.text);
  const touchesRight = !next.spaceBefore;
  if (token.text === '!') return !touchesLeft && touchesRight ? [replace(token, 'NegationRemoval', '')] : [];

  // Swift's own rule: a binary operator touches both of its neighbours or neither.
  if (!previous || touchesLeft !== touchesRight || previous.text === 'func' || previous.text === 'operator') return [];
  const mayBeGeneric = touchesLeft && /^[<>]$/.test(token.text);
  if (mayBeGeneric || joinsLiterals(token, previous, next)) return [];
  return Object.entries(SWAPS).flatMap(([operator, swaps]) =>
    (swaps[token.text] ?? []).map((replacement) => replace(token, operator, replacement)),
  );
}

/** Strings and arrays have no `-`, so the rebuild would be wasted. */
function joinsLiterals(token: Token, previous: Token, next: Token): boolean {
  return token.text.startsWith('+') && (previous.kind === 'string' || next.kind === 'string' || next.text === '[');
}

function literalEdits(token: Token, previous: Token | undefined): Edit[] {
  // `pair.0` and `.true` are members.
  if (previous?.text === '.') return [];
  if (token.kind === 'number') return [replace(token, 'NumericLiteral', otherNumber(token.text))];
  if (token.kind === 'string') return EMPTY_STRING.test(token.text) ? [] : [replace(token, 'StringLiteral', '""')];
  if (token.text === 'true') return [replace(token, 'BooleanLiteral', 'false')];
  if (token.text === 'false') return [replace(token, 'BooleanLiteral', 'true')];
  return [];
}

/** Adds one, except that 1 becomes 0. A float stays a float, so that the inferred type does not change. */
function otherNumber(literal: string): string {
  const digits = literal.replaceAll('_', '');
  if (/^(?:\d+|0x[\da-f]+|0[bo]\d+)$/i.test(digits)) return BigInt(digits) === 1n ? '0' : String(BigInt(digits) + 1n);
  const value = Number(digits);
  // A hexadecimal float reads as NaN, and a huge one has no next number.
  if (value === 1 || !(value + 1 > value)) return '0.0';
  const next = Number((value + 1).toPrecision(15));
  return Number.isInteger(next) ? next.toFixed(1) : String(next);
}

function conditionEdits(tokens: Token[], index: number, text: string): Edit[] {
  const condition = conditionAt(tokens, index);
  if (!condition) return [];
  const { start, end, binds } = condition;
  const original = text.slice(start, end);
  if (original === 'false') return [];
  // The body needs the names that the condition binds, so the condition is kept after a `false` clause.
  return [{ operator: 'ConditionalExpression', start, end, replacement: binds ? `false, ${original}` : 'false' }];
}

function replace({ start, end }: Token, operator: string, replacement: string): Edit {
  return { operator, start, end, replacement };
}
