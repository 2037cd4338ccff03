/**
 * Reads a broken JavaScript or TypeScript file with a parser that stops at a fault: blanks the broken statement or
 * adds the missing brackets, and parses again. Indentation suggests the repairs, and the parser decides between them.
 */

import { contains, type Range } from '../../shared/ranges.js';
import { type Node, type Tree, walk } from './tree.js';

/** A fault is fatal if the parser could not go on after it. */
export type Attempt = { tree: Tree } | Failure;
interface Failure {
  fault: number;
  isFatal: boolean;
}

/** Replaces the range by `text`, padded with spaces. An empty range is an insertion. */
interface Edit extends Range {
  text: string;
}

/** A line that holds code, without its indentation. */
interface Line extends Range {
  indent: number;
  code: string;
}

/** These bound the work on a file with many faults, the rest of which is then given up. */
const MAX_ATTEMPTS = 200;
const MAX_PARSED_CHARACTERS = 5_000_000;

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\[\s\S]|[^`\\])*`|(?<=[(,=:] ?)\/(?:\\.|[^/\\\n])+\//g;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const STARTS_WITH_CLOSER = /^[)\]}]/;
const CALLBACK = "'',()=>{";
/** The names after a declaring keyword, and the name of a method, property or assigned variable. */
const DECLARED =
  /\b(?:function|class|const|let|var|import)\b[^=(;'"]{0,500}|(?<![\w$])[\w$]+(?=\([^()\n]*\)? ?\{| ?[=:] ?(?:async|function|\())/g;

export function parseRepairing(original: string, parse: (text: string) => Attempt): Tree {
  let text = original;
  let result = parse(text);
  let attemptsLeft = Math.min(MAX_ATTEMPTS, Math.max(8, MAX_PARSED_CHARACTERS / text.length));
  const applied: Edit[] = [];
  while ('fault' in result) {
    const failure = result;
    const lines = linesOf(text);
    for (const edits of attemptsLeft > 0 ? repairsFor(text, lines, failure.fault) : []) {
      if (attemptsLeft-- <= 0) break;
      const edited = edits.reduce(applyEdit, text);
      const next = parse(edited);
      if (!isProgress(failure, next, edits)) continue;
      applied.push(...edits);
      [text, result] = [edited, next];
      break;
    }
    if (result !== failure) continue;
    const lastSound = lines.findLast(
      (line) => line.start <= failure.fault && line.indent === 0 && !STARTS_WITH_CLOSER.test(line.code),
    );
    const rest = { start: lastSound?.start ?? 0, end: text.length, text: '' };
    result = parse(applyEdit(text, rest));
    if ('fault' in result) {
      rest.start = 0;
      result = parse('');
    }
    applied.push(rest);
    break;
  }
  const { tree } = result as { tree: Tree };
  return applied.length === 0 ? tree : restored(tree, applied, original);
}

function applyEdit(source: string, { start, end, text }: Edit): string {
  return source.slice(0, start) + text.padEnd(end - start) + source.slice(end);
}

/** Where `offset` was before the edits. */
function offsetBefore(edits: Edit[], offset: number): number {
  return edits.reduceRight(
    (at, { start, end, text }) => (start === end && at > start ? Math.max(start, at - text.length) : at),
    offset,
  );
}

function isProgress(before: Failure, after: Attempt, edits: Edit[]): boolean {
  if ('tree' in after) return true;
  if (before.isFatal !== after.isFatal) return before.isFatal;
  const fault = offsetBefore(edits, after.fault);
  return fault > before.fault && edits.every(({ end }) => fault > end);
}

/** Comments are dropped and literals masked, so that their brackets and line breaks do not count. */
function linesOf(text: string): Line[] {
  const masked = text.replace(COMMENT_OR_LITERAL, (piece) =>
    /^\/[/*]/.test(piece) ? piece.replace(/[^\n]/g, ' ') : '_'.repeat(piece.length),
  );
  return Array.from(masked.matchAll(/^([^\S\n]*)(\S(?:.*\S)?)/gm), ({ 1: margin = '', 2: code = '', index }) => {
    const start = index + margin.length;
    return { start, end: start + code.length, indent: margin.length, code };
  });
}

/** Each repair is a list of edits from right to left. Those that lose the least come first. */
function* repairsFor(text: string, lines: Line[], fault: number): Generator<Edit[]> {
  const closers = missingClosers(lines).reverse();
  const earlier = closers.filter(({ start }) => start <= fault);
  for (const edit of earlier.slice(0, 2)) yield [edit];
  if (earlier.length > 1) yield earlier;
  for (const edit of blankings(text, lines, fault)) {
    yield [edit];
    // A file that is cut short has both a broken statement and open brackets.
    if (closers.length === 0 || text.slice(edit.end).trim() !== '') continue;
    const [last] = missingClosers(linesOf(applyEdit(text, edit))).slice(-1);
    if (last) yield [{ start: text.length, end: text.length, text: last.text }, edit];
  }
}

/** A bracket is left open if the code returns to its line's indentation without closing it. */
function missingClosers(lines: Line[]): Edit[] {
  const edits: Edit[] = [];
  const open: { closer: string; indent: number }[] = [];
  lines.forEach(({ code, indent, end }, index) => {
    for (const [bracket] of code.matchAll(/[()[\]{}]/g)) {
      const closer = CLOSERS[bracket];
      if (closer) open.push({ closer, indent });
      else if (open.at(-1)?.closer === bracket) open.pop();
    }
    const next = lines[index + 1];
    const level = next ? next.indent + (STARTS_WITH_CLOSER.test(next.code) ? 1 : 0) : 0;
    let text = '';
    while ((open.at(-1)?.indent ?? -1) >= level) text += open.pop()?.closer;
    if (text) edits.push({ start: end, end, text });
  });
  return edits;
}

/** What to blank for a fault, from its own line out to the top-level statement around it. */
function* blankings(text: string, lines: Line[], fault: number): Generator<Edit> {
  const index = lines.findLastIndex(({ start }) => start <= fault);
  const line = lines[index];
  if (!line) return;
  // An unclosed template runs on to the next backtick, which makes one line of several.
  const lineEnd = text.indexOf('\n', line.start);
  if (lineEnd >= 0 && lineEnd < fault && fault <= line.end) yield { start: line.start, end: lineEnd, text: '' };
  // A fault at the first token of a line is often that the statement before is unfinished.
  const previous = fault === line.start && lines[index - 1];
  if (previous && isBalanced(previous.code)) yield { ...previous, text: '' };
  // The body of a function on one line.
  const [open, close] = [line.code.indexOf('{') + 1, line.code.lastIndexOf('}')];
  if (open > 0 && close > open) yield { start: line.start + open, end: line.start + close, text: '' };
  if (isBalanced(line.code)) yield { ...line, text: '' };

  let indent = Number.POSITIVE_INFINITY;
  for (let at = index; at >= 0 && indent > 0; at--) {
    const head = lines[at] as Line;
    if (head.indent >= indent || STARTS_WITH_CLOSER.test(head.code)) {
      indent = Math.min(indent, head.indent + 1);
      continue;
    }
    indent = head.indent;
    const last = lines[lastLineOf(lines, at)] as Line;
    // `describe('unclosed title, () => {` keeps its body.
    const title = head.start + head.code.indexOf('(') + 1;
    const opensCallback = at === index && title > head.start && head.code.endsWith('{');
    if (opensCallback && head.end - title >= CALLBACK.length) yield { start: title, end: head.end, text: CALLBACK };
    if (last !== head && STARTS_WITH_CLOSER.test(last.code)) yield { start: head.end, end: last.start, text: '' };
    yield { start: head.start, end: last.end, text: '' };
  }
}

function isBalanced(code: string): boolean {
  return code.split(/[([{]/).length === code.split(/[)\]}]/).length;
}

/** The index of the line that ends the statement on line `first`. */
function lastLineOf(lines: Line[], first: number): number {
  const { indent } = lines[first] as Line;
  const continues = (line: Line | undefined): boolean =>
    line !== undefined && line.indent + (STARTS_WITH_CLOSER.test(line.code) ? 1 : 0) > indent;
  let last = first;
  while (continues(lines[last + 1])) last++;
  return last;
}

/** The tree of the repaired text at the positions of the original, with an error for each edit. */
function restored({ root, comments }: Tree, edits: Edit[], original: string): Tree {
  const moveBack = (range: Range): void => {
    range.start = offsetBefore(edits, range.start);
    range.end = offsetBefore(edits, range.end);
  };
  walk(root, moveBack);
  comments.forEach(moveBack);
  root.end = original.length;
  const errors = edits.map((edit, index) => {
    const [start, end] = [edit.start, edit.end].map((at) => offsetBefore(edits.slice(0, index), at)) as [
      number,
      number,
    ];
    // The error of a missing bracket is the last character of what it should close.
    if (start === end) return { start: Math.max(0, start - 1), end };
    return { start: start + Math.max(0, original.slice(start, end).search(/\S/)), end };
  });
  errors.sort((a, b) => a.start - b.start);
  return { root, comments, errors: [...errors, ...errors.flatMap((error) => usesOfLostNames(root, error, original))] };
}

/** Blanked text may have declared a helper that asserts, so each use of its names is an error too. */
function usesOfLostNames(root: Node, lost: Range, text: string): Range[] {
  const names = new Set(
    text
      .slice(lost.start, lost.end)
      .match(DECLARED)
      ?.join(' ')
      .match(/[\w$]+/g),
  );
  if (names.size === 0) return [];
  let scope = root;
  walk(root, (node) => {
    if (node.type === 'statement_block' && contains(node, lost)) scope = node;
    return contains(node, lost);
  });
  const uses: Range[] = [];
  walk(scope, ({ type, start, end }) => {
    if (type.endsWith('identifier') && names.has(text.slice(start, end))) uses.push({ start, end });
  });
  return uses;
}
