import { classDefinition, decorators } from './classes.js';
import { declaration } from './declarations.js';
import { assignment } from './expressions.js';
import { object, string } from './literals.js';
import type { Parser } from './parser.js';
import { words } from './tokens.js';

const PHASES = words('type typeof defer source');

export function importStatement(p: Parser): void {
  const { start } = p;
  p.next();
  if (PHASES.has(p.token.value)) p.guess(phase);
  if (!p.is('StringLiteral')) {
    const clause = p.start;
    if (p.is('IdentifierName')) p.identifier();
    if (p.eat('=')) {
      importEquals(p, start, clause);
      return;
    }
    if (p.start === clause || p.eat(',')) importedNames(p);
    p.finish('import_clause', clause);
    p.expect('from');
  }
  source(p);
  p.semicolon();
  p.finish('import_statement', start);
}

/** Fails where the word is the name of the default import. */
function phase(p: Parser): void {
  p.next();
  if (p.at(',') || p.at('=') || (p.at('from') && p.peek().kind === 'StringLiteral')) p.fail();
}

function importEquals(p: Parser, start: number, clause: number): void {
  const required = p.eat('require');
  if (required) {
    p.list('(', ')', string);
    p.finish('import_require_clause', clause);
  } else dottedName(p);
  p.semicolon();
  p.finish(required ? 'import_statement' : 'import_alias', start);
}

export function dottedName(p: Parser): void {
  const { start } = p;
  p.identifier();
  while (p.eat('.')) {
    p.word('property_identifier');
    p.finish(p.at('.') ? 'member_expression' : 'nested_identifier', start);
  }
}

function importedNames(p: Parser): void {
  const { start } = p;
  if (p.eat('*')) {
    p.expect('as');
    p.identifier();
    p.finish('namespace_import', start);
  } else specifiers(p, 'named_imports', 'import_specifier');
}

function specifiers(p: Parser, listType: string, type: string): void {
  const listStart = p.start;
  p.list('{', '}', () => {
    const { start } = p;
    const typeOnly = (p.at('type') || p.at('typeof')) && p.guess(typeSpecifier);
    if (!typeOnly) specifier(p);
    p.finish(type, start);
  });
  p.finish(listType, listStart);
}

function typeSpecifier(p: Parser): void {
  p.next();
  specifier(p);
  if (!p.at(',') && !p.at('}')) p.fail();
}

function specifier(p: Parser): void {
  exportedName(p);
  if (p.eat('as')) exportedName(p);
}

function exportedName(p: Parser): void {
  if (p.is('StringLiteral')) string(p);
  else p.word('identifier');
}

function source(p: Parser): void {
  string(p);
  const { start } = p;
  if (!(p.at('with') || p.at('assert')) || p.peek().value !== '{') return;
  p.next();
  object(p);
  p.finish('import_attribute', start);
}

/** `start` is that of the decorators, if any were read. */
export function exportStatement(p: Parser, start: number): void {
  p.expect('export');
  if (p.at('type') && ['{', '*'].includes(p.peek().value)) p.next();
  if (p.at('{') || p.at('*')) reexport(p);
  else if (p.at('import')) importStatement(p);
  else if (p.eat('as')) {
    p.expect('namespace');
    p.identifier();
    p.semicolon();
  } else {
    const takesValue = p.eat('default') || p.eat('=');
    const inner = p.start;
    decorators(p);
    if (p.start > inner) classDefinition(p, true, inner);
    else if (!declaration(p)) {
      if (!takesValue) p.fail();
      assignment(p);
      p.semicolon();
    }
  }
  p.finish('export_statement', start);
}

function reexport(p: Parser): void {
  const { start } = p;
  if (!p.eat('*')) specifiers(p, 'export_clause', 'export_specifier');
  else if (p.eat('as')) {
    exportedName(p);
    p.finish('namespace_export', start);
  }
  if (p.eat('from')) source(p);
  p.semicolon();
}
