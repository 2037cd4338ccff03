/** Leaves out what only speaks to the compiler: a change there is no bug that a test could catch. */
import type { Token } from '../../../../worker/swift/tokens.js';
import { isLabel, stepOver } from './syntax.js';

const LINE_DIRECTIVES = new Set(['#if', '#elseif']);
/** Built-in attributes begin in lower case. The arguments of a property wrapper, such as `@Option(…)`, do run. */
const COMPILER_CALL = /^(?:@[a-z_]|#(?:available|unavailable|warning|error|sourceLocation|externalMacro)$)/;
const GENERIC_DECLARATION =
  /^(?:func|init|subscript|extension|struct|class|enum|actor|protocol|typealias|associatedtype)$/;
/** A `where` after one of these filters values; after a declaration it constrains types. */
const ENDS_DECLARATION = /^(?:[{}]|for|case|catch|let|var)$/;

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
