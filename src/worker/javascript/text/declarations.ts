import { classDefinition } from './classes.js';
import { atFunction, functionDefinition } from './functions.js';
import { propertyName, string } from './literals.js';
import { dottedName } from './modules.js';
import { type Parser, RESERVED } from './parser.js';
import { binding, initializer } from './patterns.js';
import { block, statement } from './statements.js';
import { words } from './tokens.js';
import { annotation, objectType, skipType, typeParameters } from './types.js';

const DECLARABLE = words('const var class function enum export');

/** Declarations whose first word is an ordinary name unless another follows on its line. */
const CONTEXTUAL = new Map<string, (p: Parser, start: number) => void>([
  ['type', typeAlias],
  ['opaque', typeAlias],
  ['interface', interfaceDeclaration],
  ['enum', enumDeclaration],
  ['namespace', namespace],
  ['module', namespace],
  ['declare', ambient],
  ['abstract', (p) => classDefinition(p, true)],
]);

/** Reads a declaration if one begins here. */
export function declaration(p: Parser): boolean {
  const { start, value } = p.token;
  const contextual = CONTEXTUAL.get(value);
  if (value === 'const' && p.peek().value === 'enum') enumDeclaration(p, start);
  else if (atVariables(p)) {
    const type = variableKeyword(p);
    declarators(p, false);
    p.semicolon();
    p.finish(type, start);
  } else if (atFunction(p)) functionDefinition(p, true);
  else if (value === 'class') classDefinition(p, true);
  else if (contextual && nameFollows(p)) contextual(p, start);
  else if (value === 'global' && p.dialect.typescript && p.peek().value === '{') {
    p.next();
    block(p);
    p.finishOpaque('ambient_declaration', start);
  } else return false;
  return true;
}

function nameFollows(p: Parser): boolean {
  const { kind, value, newline } = p.peek();
  if (newline || value === 'as' || value === 'of') return false;
  return kind === 'StringLiteral' || (kind === 'IdentifierName' && (!RESERVED.has(value) || DECLARABLE.has(value)));
}

export function atVariables(p: Parser): boolean {
  if (p.at('const') || p.at('var')) return true;
  if (p.at('using')) return nameFollows(p);
  if (p.at('await'))
    return p.peek().value === 'using' && /^await[ \t]+using[ \t]+[\p{L}_$]/u.test(p.text.slice(p.start));
  if (!p.at('let')) return false;
  const { kind, value } = p.peek();
  return value === '[' || value === '{' || (kind === 'IdentifierName' && !RESERVED.has(value));
}

/** Takes the keyword, and gives the type of the declaration it opens. */
export function variableKeyword(p: Parser): string {
  p.eat('await');
  const { value } = p.token;
  p.next();
  if (value === 'using') return 'using_declaration';
  return value === 'var' ? 'variable_declaration' : 'lexical_declaration';
}

export function declarators(p: Parser, inLoop: boolean): void {
  do {
    const { start } = p;
    binding(p);
    if (!p.token.newline) p.eat('!');
    annotation(p);
    if (inLoop && (p.at('of') || p.at('in'))) return;
    initializer(p, inLoop);
    p.finish('variable_declarator', start);
  } while (p.eat(','));
}

function typeAlias(p: Parser, start: number): void {
  p.eat('opaque');
  p.expect('type');
  p.identifier();
  typeParameters(p);
  annotation(p);
  p.expect('=');
  skipType(p);
  p.semicolon();
  p.finishOpaque('type_alias_declaration', start);
}

function interfaceDeclaration(p: Parser, start: number): void {
  p.next();
  p.identifier();
  typeParameters(p);
  while (p.eat('extends') || p.eat(',')) skipType(p);
  objectType(p);
  p.finishOpaque('interface_declaration', start);
}

function enumDeclaration(p: Parser, start: number): void {
  p.eat('const');
  p.next();
  p.identifier();
  const body = p.start;
  p.list('{', '}', () => {
    const name = propertyName(p);
    if (initializer(p)) p.finish('enum_assignment', name.start);
  });
  p.finish('enum_body', body);
  p.finish('enum_declaration', start);
}

function namespace(p: Parser, start: number): void {
  const type = p.at('module') ? 'module' : 'internal_module';
  p.next();
  if (p.is('StringLiteral')) string(p);
  else dottedName(p);
  if (p.at('{')) block(p);
  p.finish(type, start);
}

function ambient(p: Parser, start: number): void {
  p.next();
  statement(p);
  p.finishOpaque('ambient_declaration', start);
}
