import type { Node } from '../../parse/tree.js';
import { classDefinition, decorators } from './classes.js';
import { atVariables, declaration, declarators, variableKeyword } from './declarations.js';
import { expression, parenthesized } from './expressions.js';
import { exportStatement, importStatement } from './modules.js';
import type { Parser } from './parser.js';
import { binding, toPattern } from './patterns.js';
import { braced, recovering } from './recovery.js';
import { annotation } from './types.js';

/** What follows each keyword. The node's type is the keyword's, with `_statement`, unless the rule gives another. */
const KEYWORDS = new Map<string, (p: Parser) => unknown>([
  ['if', ifStatement],
  ['for', forStatement],
  ['while', guarded],
  ['with', guarded],
  ['do', doStatement],
  ['switch', switchStatement],
  ['try', tryStatement],
  ['return', exit],
  ['throw', exit],
  ['break', jump],
  ['continue', jump],
  ['debugger', (p) => p.semicolon()],
]);

export function block(p: Parser): void {
  braced(p, 'statement_block', statement);
}

export function statement(p: Parser): void {
  const { start, value } = p.token;
  const rule = KEYWORDS.get(value);
  p.enter();
  if (rule) {
    p.next();
    const type = rule(p);
    p.finish(typeof type === 'string' ? type : `${value}_statement`, start);
  } else if (value === '{') block(p);
  else if (value === 'import' && !['(', '.'].includes(p.peek().value)) importStatement(p);
  else if (value === 'export' || value === '@') {
    decorators(p);
    if (p.at('export')) exportStatement(p, start);
    else classDefinition(p, true, start);
  } else if (!p.eat(';') && !declaration(p)) expressionStatement(p);
  p.leave();
}

function expressionStatement(p: Parser): void {
  const { start } = p;
  expression(p);
  const value = p.nodes.at(-1) as Node;
  if (value.type === 'identifier' && p.eat(':')) {
    value.type = 'statement_identifier';
    statement(p);
    p.finish('labeled_statement', start);
  } else {
    p.semicolon();
    p.finish('expression_statement', start);
  }
}

function guarded(p: Parser): void {
  parenthesized(p);
  statement(p);
}

function clause(p: Parser, keyword: string, rule: (p: Parser) => void): void {
  const { start } = p;
  if (!p.eat(keyword)) return;
  rule(p);
  p.finish(`${keyword}_clause`, start);
}

function ifStatement(p: Parser): void {
  guarded(p);
  clause(p, 'else', statement);
}

function doStatement(p: Parser): void {
  statement(p);
  p.expect('while');
  parenthesized(p);
  p.eat(';');
}

function forStatement(p: Parser): string {
  p.eat('await');
  p.expect('(');
  const { start } = p;
  const declared = atVariables(p) && variableKeyword(p);
  if (declared) declarators(p, true);
  else if (!p.at(';')) expression(p, { noIn: true });
  const iterates = p.lastEnd > start && (p.eat('of') || p.eat('in'));
  if (iterates) toPattern(p.nodes.at(-1) as Node);
  else {
    p.expect(';');
    if (declared) p.finish(declared, start);
    if (!p.at(';')) expression(p);
    p.expect(';');
  }
  if (iterates || !p.at(')')) expression(p);
  p.expect(')');
  statement(p);
  return iterates ? 'for_in_statement' : 'for_statement';
}

function switchStatement(p: Parser): void {
  parenthesized(p);
  braced(p, 'switch_body', switchCase);
}

function switchCase(p: Parser): void {
  const { start } = p;
  const tested = p.eat('case');
  if (tested) expression(p, { beforeColon: true });
  else p.expect('default');
  p.expect(':');
  while (!p.at('case') && !p.at('default') && !p.at('}') && !p.is('End')) recovering(p, statement);
  p.finish(tested ? 'switch_case' : 'switch_default', start);
}

function tryStatement(p: Parser): void {
  block(p);
  if (!p.at('catch') && !p.at('finally')) p.fail();
  clause(p, 'catch', () => {
    if (p.eat('(')) {
      binding(p);
      annotation(p);
      p.expect(')');
    }
    block(p);
  });
  clause(p, 'finally', block);
}

function exit(p: Parser): void {
  if (!p.atStatementEnd()) expression(p);
  p.semicolon();
}

function jump(p: Parser): void {
  if (!p.atStatementEnd()) p.identifier('statement_identifier');
  p.semicolon();
}
