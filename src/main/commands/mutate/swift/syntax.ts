import type { Token } from '../../../../worker/swift/tokens.js';

const DEPTH: Record<string, number> = { '(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1 };

/** The index after the token at `index`; if that opens a bracket, after the one that closes it. */
export function stepOver(tokens: Token[], index: number): number {
  let depth = 0;
  let at = index;
  do {
    const token = tokens[at++];
    if (token?.kind === 'punctuation') depth += DEPTH[token.text] ?? 0;
  } while (depth > 0 && at < tokens.length);
  return at;
}

/** A keyword can also name a member or label an argument, as in `prefix(while:)` and `first(where:)`. */
export function isLabel(tokens: Token[], index: number): boolean {
  return /^[.(,]$/.test(tokens[index - 1]?.text ?? '') || tokens[index + 1]?.text === ':';
}
