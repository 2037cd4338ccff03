import type { Node } from '../../parse/tree.js';
import { assignment } from './expressions.js';
import { signature } from './functions.js';
import type { Parser } from './parser.js';
import { shorthand } from './patterns.js';
import { block } from './statements.js';
import { type Token, words } from './tokens.js';

const METHOD_MODIFIERS = words('async get set');
const TEMPLATE_STOP = /\\[\s\S]|`|\$\{/g;
const NAME_TYPES: Partial<Record<Token['kind'], string>> = {
  IdentifierName: 'property_identifier',
  PrivateIdentifier: 'private_property_identifier',
  StringLiteral: 'string',
  NumericLiteral: 'number',
};

export function template(p: Parser, substitution: (p: Parser) => unknown): void {
  const { start } = p;
  for (let from = start + 1; ; ) {
    TEMPLATE_STOP.lastIndex = from;
    const stop = TEMPLATE_STOP.exec(p.text) ?? p.fail();
    from = TEMPLATE_STOP.lastIndex;
    if (stop[0][0] === '\\') continue;
    p.takeUntil(from);
    if (stop[0] === '`') break;
    substitution(p);
    if (!p.at('}')) p.fail();
    from = p.lastEnd = p.token.end;
    p.finish('template_substitution', stop.index);
  }
  p.finish('template_string', start);
}

/** An argument, or an element of an array. */
export function spreadable(p: Parser): void {
  const { start } = p;
  const spread = p.eat('...');
  assignment(p);
  if (spread) p.finish('spread_element', start);
}

export function array(p: Parser): void {
  const { start } = p;
  p.list('[', ']', () => p.at(',') || spreadable(p));
  p.finish('array', start);
}

export function object(p: Parser): void {
  const { start } = p;
  p.list('{', '}', property);
  p.finish('object', start);
}

function property(p: Parser): void {
  const { start } = p;
  if (p.at('...')) {
    spreadable(p);
    return;
  }
  skipModifiers(p, METHOD_MODIFIERS);
  const name = propertyName(p);
  if (p.at('(') || p.at('<') || name.start > start) {
    signature(p);
    block(p);
    p.finish('method_definition', start);
  } else if (p.eat(':')) {
    assignment(p);
    p.finish('pair', start);
  } else shorthand(p, name, 'shorthand_property_identifier');
}

/** Steps over the words before a member's name, any of which could also be the name, and over a generator's star. */
export function skipModifiers(p: Parser, modifiers: ReadonlySet<string>): void {
  while (modifiers.has(p.token.value)) {
    const { kind, value } = p.peek();
    if (!NAME_TYPES[kind] && !['[', '*', '+', '-'].includes(value)) break;
    p.next();
  }
  p.eat('*');
}

export function propertyName(p: Parser): Node {
  const { start } = p;
  if (!p.eat('[')) return p.leaf(NAME_TYPES[p.token.kind] ?? p.fail());
  assignment(p);
  p.expect(']');
  return p.finish('computed_property_name', start);
}

export function string(p: Parser): void {
  if (!p.is('StringLiteral')) p.fail();
  p.leaf('string');
}
