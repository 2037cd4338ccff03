import type { Range } from '../../shared/ranges.js';

/** The text that an `#if`, `#elif` or `#else` governs. */
interface Branch extends Range {
  condition: string;
}

/** The branches that no build compiles, and those that cannot be read on after the branch before them. */
export function sortBranches(text: string, masked: Masked): { dead: Range[]; rivals: Range[] } {
  const dead: Range[] = [];
  const rivals: Range[] = [];
  for (const branches of conditionals(text, masked.directives)) {
    const certain = branches.findIndex(({ condition }) => condition === 'true');
    const isDead = ({ condition }: Branch, index: number) => condition === 'false' || (certain >= 0 && index > certain);
    dead.push(...branches.filter(isDead));
    const live = branches.filter((branch, index) => !isDead(branch, index));
    if (!live.every((branch) => standsAlone(branch, masked.code))) rivals.push(...live.slice(1));
  }
  return { dead, rivals };
}

function conditionals(text: string, directives: Range[]): Branch[][] {
  const all: Branch[][] = [];
  const open: Branch[][] = [];
  for (const { start, end } of directives) {
    const [, word, condition = ''] = /#\s*(if|elif|else|endif)\b([^/]*)/.exec(text.slice(start, end)) ?? [];
    if (!word) continue;
    if (word === 'if') open.push([]);
    const branches = open.at(-1);
    if (!branches) continue;
    const previous = branches.at(-1);
    if (previous) previous.end = start;
    if (word === 'endif') all.push(open.pop() as Branch[]);
    else branches.push({ start: end, end, condition: condition.trim() });
  }
  return all;
}

/** Whole statements, members or attributes, as opposed to a piece of one. */
function standsAlone({ start, end }: Range, code: string): boolean {
  const piece = code.slice(start, end).trim();
  const followsWhole = /(?:^|[;{}\]:])$/.test(code.slice(0, start).trimEnd().slice(-1));
  return piece === '' || (followsWhole && /^[\w[].*[;}\]]$/s.test(piece) && pairBrackets(piece) !== undefined);
}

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
