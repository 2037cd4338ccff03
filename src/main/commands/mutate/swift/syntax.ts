/** Reads Swift tokens for the mutation operators: where conditions end, and which code exists at run time. */
import type { Token } from '../../../../worker/swift/tokens.js';

export interface Condition {
  start: number;
  end: number;
  /** The condition binds a name or checks availability, so its body does not compile without it. */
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

const LINE_DIRECTIVES = new Set(['#if', '#elseif']);
/** Built-in attributes begin in lower case. The arguments of a property wrapper, such as `@Option(…)`, do run. */
const COMPILER_CALL = /^(?:@[a-z_]|#(?:available|unavailable|warning|error|sourceLocation|externalMacro)$)/;
const GENERIC_DECLARATION =
  /^(?:func|init|subscript|extension|struct|class|enum|actor|protocol|typealias|associatedtype)$/;
/** A `where` after one of these filters values; after a declaration it constrains types. */
const ENDS_DECLARATION = /^(?:[{}]|for|case|catch|let|var)$/;

/** Drops compile-time tokens, such as `#if` conditions and generic constraints: no test could catch a change there. */
export function runtimeCode(tokens: Token[]): Token[] {
  const kept: Token[] = [];
  let inDeclaration = false;
  let at = 0;
  for (let token = tokens[at]; token; token = tokens[at]) {
    kept.push(token);
    if (ENDS_DECLARATION.test(token.text)) inDeclaration = false;
    if (GENERIC_DECLARATION.test(token.text) && tokens[at - 1]?.text !== '.') inDeclaration = true;
    at = nextToKeep(tokens, at, inDeclaration);
  }
  return kept;
}

function nextToKeep(tokens: Token[], at: number, inDeclaration: boolean): number {
  const [token, next] = [tokens[at], tokens[at + 1]];
  if (!token || !next) return at + 1;
  if (LINE_DIRECTIVES.has(token.text)) return skipUntil(tokens, at, ({ line }) => line > token.line);
  const opensCompilerCall = token.text === '(' && !token.spaceBefore && COMPILER_CALL.test(tokens[at - 1]?.text ?? '');
  // The parentheses stay, since one may end a condition.
  if (opensCompilerCall) return stepOver(tokens, at) - 1;
  if (inDeclaration && token.text === 'where' && !isLabel(tokens, at)) {
    return skipUntil(tokens, at, ({ text }) => ENDS_DECLARATION.test(text) || GENERIC_DECLARATION.test(text));
  }
  return at + 1;
}

function skipUntil(tokens: Token[], from: number, isEnd: (token: Token) => boolean): number {
  let at = from;
  for (let token = tokens[at]; token && !isEnd(token); token = tokens[at]) at = stepOver(tokens, at);
  return at;
}

const DEPTH: Record<string, number> = { '(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1 };

/** The index after the token at `index`; if that opens a bracket, after the one that closes it. */
function stepOver(tokens: Token[], index: number): number {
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
