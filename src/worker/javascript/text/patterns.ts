import type { Node } from '../../parse/tree.js';
import { decorators } from './classes.js';
import { assignment } from './expressions.js';
import { propertyName } from './literals.js';
import type { Parser } from './parser.js';
import { words } from './tokens.js';
import { annotation } from './types.js';

const PARAMETER_MODIFIERS = words('public private protected readonly override');

const PATTERN_TYPES = new Map([
  ['object', 'object_pattern'],
  ['array', 'array_pattern'],
  ['pair', 'pair_pattern'],
  ['spread_element', 'rest_pattern'],
  ['assignment_expression', 'assignment_pattern'],
  ['shorthand_property_identifier', 'shorthand_property_identifier_pattern'],
]);

/** Renames a literal that turned out to be the target of an assignment. */
export function toPattern(node: Node): void {
  const type = PATTERN_TYPES.get(node.type);
  if (!type) return;
  node.type = type;
  if (type !== 'assignment_pattern') node.children.forEach(toPattern);
}

/** A name, or a pattern that binds several. */
export function binding(p: Parser): void {
  const { start } = p;
  p.enter();
  if (p.eat('...')) {
    binding(p);
    p.finish('rest_pattern', start);
  } else if (p.at('[')) {
    p.list('[', ']', () => p.at(',') || bindingWithDefault(p));
    p.finish('array_pattern', start);
  } else if (p.at('{')) {
    p.list('{', '}', boundProperty);
    p.finish('object_pattern', start);
  } else p.identifier();
  p.leave();
}

export function initializer(p: Parser, noIn = false): boolean {
  const found = p.eat('=');
  if (found) assignment(p, { noIn });
  return found;
}

function bindingWithDefault(p: Parser): void {
  const { start } = p;
  binding(p);
  if (initializer(p)) p.finish('assignment_pattern', start);
}

function boundProperty(p: Parser): void {
  const { start } = p;
  if (p.at('...')) {
    binding(p);
    return;
  }
  const name = propertyName(p);
  if (p.eat(':')) {
    bindingWithDefault(p);
    p.finish('pair_pattern', start);
  } else shorthand(p, name, 'shorthand_property_identifier_pattern');
}

/** `{ name }` or `{ name = fallback }`, after the name. */
export function shorthand(p: Parser, name: Node, type: string): void {
  if (name.type !== 'property_identifier') p.fail();
  name.type = p.at('=') ? 'shorthand_property_identifier_pattern' : type;
  if (initializer(p)) p.finish('object_assignment_pattern', name.start);
}

export function parameters(p: Parser): void {
  const { start } = p;
  p.list('(', ')', parameter);
  p.finish('formal_parameters', start);
}

function parameter(p: Parser): void {
  const { start } = p;
  decorators(p);
  while (PARAMETER_MODIFIERS.has(p.token.value) && p.peek().kind === 'IdentifierName') p.next();
  if (p.at('this')) p.leaf('this');
  else binding(p);
  const optional = p.eat('?');
  // Only the TypeScript grammar wraps a parameter.
  const wrapped = p.dialect.typescript || optional || p.at(':');
  annotation(p);
  const defaulted = initializer(p);
  if (wrapped) p.finish(optional ? 'optional_parameter' : 'required_parameter', start);
  else if (defaulted) p.finish('assignment_pattern', start);
}
