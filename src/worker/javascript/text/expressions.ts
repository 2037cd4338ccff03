import type { Node } from '../../parse/tree.js';
import { classDefinition, decorators } from './classes.js';
import { arrowBody, arrowFunction, atFunction, functionDefinition } from './functions.js';
import { jsxElement } from './jsx.js';
import { array, object, spreadable, template } from './literals.js';
import type { Parser } from './parser.js';
import { toPattern } from './patterns.js';
import { type Token, words } from './tokens.js';
import { atAngle, skipType, typeArguments } from './types.js';

export interface Context {
  /** In the head of a `for`, where `in` is not an operator. */
  noIn?: boolean;
  /** Before the colon of a ternary or a `case`. */
  beforeColon?: boolean;
}

const PRECEDENCE = new Map(
  [
    '??',
    '||',
    '&&',
    '|',
    '^',
    '&',
    '== != === !==',
    '< > <= >= instanceof in as satisfies',
    '<< >> >>>',
    '+ -',
    '* / %',
    '**',
  ].flatMap((level, index) => level.split(' ').map((operator) => [operator, index + 1] as const)),
);
const AUGMENTED = words('+= -= *= /= %= **= <<= >>= >>>= &= |= ^= &&= ||= ??=');
const UNARY = words('! ~ + - typeof void delete');
const OPENERS = words('( [ { ` ! ~ + - ++ -- / /= < @');
const NAMED_VALUES = words('this super import true false null undefined');
const TARGETS = words(`identifier undefined member_expression subscript_expression object array parenthesized_expression
  non_null_expression as_expression satisfies_expression type_assertion`);

export function expression(p: Parser, context: Context = {}): void {
  const { start } = p;
  assignment(p, context);
  if (!p.at(',')) return;
  while (p.eat(',')) assignment(p, context);
  p.finish('sequence_expression', start);
}

export function assignment(p: Parser, context: Context = {}): void {
  const { start } = p;
  p.enter();
  if (p.at('yield')) {
    p.next();
    if (!p.token.newline && (p.eat('*') || startsOperand(p.token))) assignment(p, context);
    p.finish('yield_expression', start);
  } else if (!arrowFunction(p, context)) {
    binary(p, 0, context);
    afterOperand(p, start, context);
  }
  p.leave();
}

function afterOperand(p: Parser, start: number, context: Context): void {
  const left = p.nodes.at(-1) as Node;
  if (p.at('=>') && left.type === 'identifier') arrowBody(p, start, context);
  else if (p.eat('?')) {
    assignment(p, { beforeColon: true });
    p.expect(':');
    assignment(p, context);
    p.finish('ternary_expression', start);
  } else if (p.at('=') || AUGMENTED.has(p.token.value)) {
    const type = p.at('=') ? 'assignment_expression' : 'augmented_assignment_expression';
    if (!TARGETS.has(left.type)) p.fail();
    toPattern(left);
    p.next();
    assignment(p, context);
    p.finish(type, start);
  }
}

function startsOperand({ kind, value }: Token): boolean {
  return kind === 'Punctuator' ? OPENERS.has(value) : kind !== 'End' && !PRECEDENCE.has(value);
}

function binary(p: Parser, above: number, context: Context): void {
  const { start } = p;
  unary(p);
  for (;;) {
    const { value, newline } = p.token;
    const precedence = PRECEDENCE.get(value) ?? 0;
    const cast = value === 'as' || value === 'satisfies';
    if (precedence <= above || (cast && newline) || (value === 'in' && context.noIn)) return;
    p.next();
    if (cast) skipType(p);
    else {
      p.enter();
      binary(p, value === '**' ? precedence - 1 : precedence, context);
      p.leave();
    }
    p.finish(cast ? `${value}_expression` : 'binary_expression', start);
  }
}

function prefixType(p: Parser): string | undefined {
  if (UNARY.has(p.token.value)) return 'unary_expression';
  if (p.at('++') || p.at('--')) return 'update_expression';
  if (p.at('<') && !p.dialect.jsx) return 'type_assertion';
  // Outside modules, `await` may be a plain name.
  return p.at('await') && startsOperand(p.peek()) ? 'await_expression' : undefined;
}

function unary(p: Parser): void {
  const { start } = p;
  const prefix = prefixType(p);
  if (prefix) {
    if (p.at('<')) typeArguments(p);
    else p.next();
    p.enter();
    unary(p);
    p.leave();
    p.finish(prefix, start);
  } else {
    callChain(p);
    if (!p.token.newline && (p.eat('++') || p.eat('--'))) p.finish('update_expression', start);
  }
}

/** A value with its members and calls. In each of the given places, something else ends the chain early. */
export function callChain(p: Parser, place?: 'new' | 'decorator' | 'heritage'): void {
  const { start } = p;
  p.enter();
  primary(p);
  for (let type = link(p, place); type; type = link(p, place)) p.finish(type, start);
  p.leave();
}

/** Reads one link of a chain, and gives the type of the node it makes. */
function link(p: Parser, place: string | undefined): string | undefined {
  const optional = p.eat('?.');
  if (p.eat('.') || (optional && !p.is('Punctuator'))) {
    if (p.is('PrivateIdentifier')) p.leaf('private_property_identifier');
    else p.word('property_identifier');
    return 'member_expression';
  }
  if (place !== 'decorator' && p.eat('[')) {
    expression(p);
    p.close(']');
    return 'subscript_expression';
  }
  if (p.dialect.typescript && !p.token.newline && p.eat('!')) return 'non_null_expression';
  if (place === 'new') return undefined;
  const instantiated = p.dialect.typeArguments && atAngle(p) && p.guess(() => callTypeArguments(p, place));
  if (p.at('(')) callArguments(p);
  else if (p.at('`')) template(p, expression);
  else if (optional) p.fail();
  else return instantiated ? 'instantiation_expression' : undefined;
  return 'call_expression';
}

/** TypeScript's rule: these are type arguments, and not comparisons, unless an operand follows. */
function callTypeArguments(p: Parser, place: string | undefined): void {
  typeArguments(p, true);
  if (p.at('(') || p.at('`')) return;
  if (place === 'heritage' || (!p.token.newline && startsOperand(p.token))) p.fail();
}

function callArguments(p: Parser): void {
  const { start } = p;
  p.list('(', ')', spreadable);
  p.finish('arguments', start);
}

export function parenthesized(p: Parser): void {
  const { start } = p;
  p.expect('(');
  expression(p);
  // Flow's cast.
  if (!p.dialect.typescript && p.eat(':')) skipType(p);
  p.close(')');
  p.finish('parenthesized_expression', start);
}

function primary(p: Parser): void {
  const { start, kind, value } = p.token;
  if (kind === 'StringLiteral') p.leaf('string');
  else if (kind === 'NumericLiteral') p.leaf('number');
  else if (kind === 'PrivateIdentifier') p.leaf('private_property_identifier');
  else if (value === '(') parenthesized(p);
  else if (value === '[') array(p);
  else if (value === '{') object(p);
  else if (value === '`') template(p, expression);
  else if (value === '<' && p.dialect.jsx) jsxElement(p);
  else if ((value === '/' || value === '/=') && p.takeRegex()) p.finish('regex', start);
  else if (atFunction(p)) functionDefinition(p, false);
  else if (value === 'class' || value === '@') {
    decorators(p);
    classDefinition(p, false, start);
  } else if ((value === 'new' || value === 'import') && p.peek().value === '.') {
    p.next();
    p.next();
    p.word('identifier');
    p.finishOpaque('meta_property', start);
  } else if (p.eat('new')) {
    callChain(p, 'new');
    if (p.dialect.typeArguments && atAngle(p)) p.guess(() => callTypeArguments(p, 'new'));
    if (p.at('(')) callArguments(p);
    p.finish('new_expression', start);
  } else if (NAMED_VALUES.has(value)) p.leaf(value);
  else p.identifier();
}
