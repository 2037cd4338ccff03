/**
 * Function bodies are most of a production file, and few affect what it imports, defines and exports. Blanking the
 * others saves most of Babel's time. Indentation suggests where they are, and the parsed tree must confirm each one.
 */

import type { Range } from '../../shared/ranges.js';
import { parseIfValid } from './babel.js';
import { type Tree, walk } from './tree.js';

const LINE = /^([ \t]*)(\S.*)/gm;
/** Code that loads a module, exports a name, hoists a variable, or assigns by destructuring an object or an array. */
const AFFECTS_OUTLINE = [
  /\b(?:import|require)\s*[(/<?.]/,
  /\bexports\b|^[ \t]*(?:import|export)\b/m,
  /\bvar\s/,
  /\(\{[^={}]*\}\s*=|^[ \t;]*\[[^=[\]]*\]\s*=/m,
];
const REASSIGNABLE = /\b(?:let|var)\s.*(?:(?<=,)\n.*)*|\bfunction\s+[\w$]+/g;
const ASSIGNED = /(?<![\w$.])[\w$]+(?=\s*=[^=>])/g;

/** The tree with those bodies empty, or undefined if the file must be parsed in full. */
export function parseOutline(file: string, text: string): Tree | undefined {
  const candidates = indentedBodies(text);
  const outerNames = new Set(
    blanked(text, candidates)
      .match(REASSIGNABLE)
      ?.flatMap((declaration) => declaration.match(/[\w$]+/g) ?? []),
  );
  const skipped = candidates.filter(({ start, end }) => {
    const body = text.slice(start, end);
    if (AFFECTS_OUTLINE.some((pattern) => pattern.test(body))) return false;
    return !body.match(ASSIGNED)?.some((name) => outerNames.has(name));
  });
  const tree = skipped.length > 0 ? parseIfValid(file, blanked(text, skipped)) : undefined;
  if (!tree) return undefined;

  // What looked like a body may be part of a template, a comment or a type.
  const unconfirmed = new Map(skipped.map(({ start, end }) => [start, end]));
  walk(tree.root, ({ type, start, end }) => {
    if (type === 'statement_block' && unconfirmed.get(start) === end) unconfirmed.delete(start);
  });
  return unconfirmed.size === 0 ? tree : undefined;
}

/** Outermost only, each from a brace that ends a signature's line to the next brace at that line's indentation. */
function indentedBodies(text: string): Range[] {
  const bodies: Range[] = [];
  let open: { start: number; indent: number } | undefined;
  for (const { 0: line, 1: margin = '', 2: code = '', index } of text.matchAll(LINE)) {
    const indent = margin.length;
    if (open && indent > open.indent) continue;
    if (open?.indent === indent && code.startsWith('}')) bodies.push({ start: open.start, end: index + indent + 1 });
    open = endsSignature(code) ? { start: index + line.length - 1, indent } : undefined;
  }
  return bodies;
}

function endsSignature(code: string): boolean {
  const ending = code.slice(-4);
  return /(?:\)|=>) ?\{$/.test(ending) || (/[\w>\]}] \{$/.test(ending) && code.includes('):'));
}

/** Keeps the braces, and every position. */
function blanked(text: string, bodies: Range[]): string {
  let result = '';
  for (const { start, end } of bodies) result += text.slice(result.length, start + 1) + ' '.repeat(end - start - 2);
  return result + text.slice(result.length);
}
