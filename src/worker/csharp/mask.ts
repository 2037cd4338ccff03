import type { Range } from '../../shared/ranges.js';

const NOT_CODE = new RegExp(
  [
    /(?<directive>^[^\S\n]*#.*)/,
    /\/\/.*|\/\*[\s\S]*?\*\//,
    /@\$?"[^"]*(?:""[^"]*)*"/,
    /(?<quotes>"{3,})[\s\S]*?\k<quotes>/,
    /"[^"\\\n]*(?:\\.[^"\\\n]*)*"/,
    /'(?:\\.\w*|[^'\\\n])'/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

export interface Masked {
  /** The text with its comments, strings and directives turned into spaces. */
  code: string;
  directives: Range[];
}

/** Tells code from the rest without a grammar, for the questions that come before a parse or after a failed one. */
export function mask(text: string): Masked {
  const found = [...text.matchAll(NOT_CODE)];
  return {
    code: blank(text, found.map(rangeOf)),
    directives: found.filter(({ groups }) => groups?.directive).map(rangeOf),
  };
}

export function rangeOf({ 0: found, index }: RegExpExecArray): Range {
  return { start: index, end: index + found.length };
}

/** `text` with spaces in place of the ranges, so that every offset and line stays where it was. */
export function blank(text: string, ranges: Range[]): string {
  let kept = '';
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, kept.length);
    kept += text.slice(kept.length, from) + text.slice(from, end).replace(/[^\n]/g, ' ');
  }
  return kept + text.slice(kept.length);
}

const OPENERS: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

/** For the offset of each opening bracket, that of its partner. Undefined when they do not pair up. */
export function pairBrackets(code: string): Map<number, number> | undefined {
  const pairs = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: bracket, index } of code.matchAll(/[()[\]{}]/g)) {
    if (!OPENERS[bracket]) {
      open.push(index);
      continue;
    }
    const start = open.pop();
    if (start === undefined || code[start] !== OPENERS[bracket]) return undefined;
    pairs.set(start, index);
  }
  return open.length === 0 ? pairs : undefined;
}
