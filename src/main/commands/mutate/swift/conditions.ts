/** Finds where the condition of an `if`, `guard` or `while` ends. */
import type { Token } from '../../../../worker/swift/tokens.js';
import { isLabel, stepOver } from './syntax.js';

export interface Condition {
  start: number;
  end: number;
  /** The code after it compiles only with it: it binds a name or checks availability. */
  binds: boolean;
}

const KEYWORDS = new Set(['if', 'guard', 'while']);
const BINDERS = new Set(['let', 'var', 'case', '#available', '#unavailable']);
const AFTER_A_CLOSURE = new Set(['{', ',', '.']);

/** Null unless the token at `index` begins a conditional statement. */
export function conditionAt(tokens: Token[], index: number): Condition | null {
  const [keyword = '', first] = [tokens[index]?.text, tokens[index + 1]];
  if (!KEYWORDS.has(keyword) || !first || isLabel(tokens, index)) return null;

  const isEnd = endOf(tokens, index);
  let binds = false;
  let at = index + 1;
  do {
    binds ||= BINDERS.has(tokens[at]?.text ?? '');
    at = stepOver(tokens, at);
  } while (at < tokens.length && !isEnd(tokens, at));
  return { start: first.start, end: tokens[at - 1]?.end ?? first.end, binds };
}

function endOf(tokens: Token[], index: number): (tokens: Token[], at: number) => boolean {
  if (tokens[index]?.text === 'guard') return isElse;
  return closesRepeat(tokens, index) ? beginsStatement : beginsBody;
}

function closesRepeat(tokens: Token[], index: number): boolean {
  if (tokens[index]?.text !== 'while' || tokens[index - 1]?.text !== '}') return false;
  return tokens.some(({ text }, at) => text === 'repeat' && stepOver(tokens, at + 1) === index);
}

function isElse(tokens: Token[], at: number): boolean {
  return tokens[at]?.text === 'else';
}

/** In `if names.contains { $0.isEmpty } { … }` the first brace is still part of the condition. */
function beginsBody(tokens: Token[], at: number): boolean {
  if (tokens[at]?.text !== '{') return false;
  const after = stepOver(tokens, at);
  const [closer, next] = [tokens[after - 1], tokens[after]];
  if (!next) return true;
  const isBinary = next.kind === 'operator' && tokens[after + 1]?.spaceBefore;
  return !isBinary && !(AFTER_A_CLOSURE.has(next.text) && (next.text !== '.' || next.line === closer?.line));
}

function beginsStatement(tokens: Token[], at: number): boolean {
  const [previous, token] = [tokens[at - 1], tokens[at]];
  if (!previous || !token || token.text === '}' || token.text === ';') return true;
  const awaitsOperand = previous.kind === 'operator' && previous.spaceBefore;
  const continues = token.text === '.' || (token.kind === 'operator' && tokens[at + 1]?.spaceBefore);
  return token.line > previous.endLine && !awaitsOperand && !continues;
}
