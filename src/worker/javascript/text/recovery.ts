import { expression } from './expressions.js';
import { template } from './literals.js';
import type { Parser } from './parser.js';
import { block, statement } from './statements.js';
import { words } from './tokens.js';

const OPENING = words('( [ {');
const CLOSING = words(') ] }');
const BEFORE_REGEX = words('( , = :');

/** Statements or members between braces, each of which may fail without harm to the others. */
export function braced(p: Parser, type: string, item: (p: Parser) => void): void {
  const { start } = p;
  // A `case` may stand level with its `switch`.
  const layout = p.trustsLayout && type !== 'switch_body';
  p.enter();
  p.expect('{');
  while (!p.at('}') && !p.is('End')) {
    if (layout && p.token.newline && p.token.indent <= p.statementIndent) break;
    recovering(p, item);
  }
  if (layout && p.token.newline && p.token.indent < p.statementIndent) p.report(p.lastEnd, p.lastEnd);
  else if (!p.eat('}')) p.report(p.lastEnd, p.lastEnd);
  p.leave();
  p.finish(type, start);
}

/** Reads one item. If it is broken, records an error and moves on to the next; a token is always taken. */
export function recovering(p: Parser, item: (p: Parser) => void): void {
  const { start, indent } = p.token;
  const outer = p.statementIndent;
  p.statementIndent = indent;
  if (!p.survives(item)) {
    const untouched = p.start === start;
    const fault = !untouched && (p.token.newline || p.is('End')) ? p.lastEnd : p.start;
    if (untouched) p.next();
    skipRest(p, indent);
    p.report(fault, Math.max(fault, p.lastEnd));
  }
  p.statementIndent = outer;
}

/** Brackets cannot be trusted in broken code, so indentation has the last word on where a statement ends. */
function skipRest(p: Parser, indent: number): void {
  let depth = 0;
  let previous = '';
  while (!p.is('End')) {
    const { value, newline, indent: column } = p.token;
    if (newline && (column < indent || (column === indent && !CLOSING.has(value)))) return;
    // On the statement's own line, this brace closes the block around it.
    if (value === '}' && depth === 0 && column === indent && !newline) return;
    const salvaged = salvage(p, previous);
    previous = value;
    if (salvaged) continue;
    if (OPENING.has(value)) depth++;
    else if (CLOSING.has(value) && depth > 0) depth--;
    p.next();
    if (value === ';' && depth === 0) return;
  }
}

/** Reads what may hold sound tests, and literals whose text would otherwise be taken for code. */
function salvage(p: Parser, previous: string): boolean {
  if (p.at('{')) return (previous === '=>' || previous === ')') && p.survives(block);
  if (p.at('`')) return p.guess(() => template(p, expression));
  if (p.at('/')) return BEFORE_REGEX.has(previous) && p.takeRegex();
  return p.token.newline && p.atIdentifier() && p.peek().value === '(' && p.guess(statement);
}
