// Types, TypeScript's and Flow's, are checked for form and stepped over: no detector looks inside one.
import { template } from './literals.js';
import type { Parser } from './parser.js';
import { parameters } from './patterns.js';
import { words } from './tokens.js';

const OPERATORS = words('keyof typeof readonly unique infer asserts abstract');
const MEMBER_MODIFIERS = words('readonly get set static');
const VARIANCE = words('const in out');
const OPERAND_PUNCTUATION = words('( [ { `');

/** Steps over a type. Before an arrow function's `=>`, Flow's `A => B` is not one. */
export function skipType(p: Parser, beforeArrow = false): void {
  const kept = p.nodes.length;
  p.enter();
  union(p, beforeArrow);
  if (!p.token.newline && p.eat('is')) skipType(p, beforeArrow);
  else if (!p.token.newline && p.eat('extends')) {
    union(p, false);
    conditionalBranches(p, beforeArrow);
  } else if (!beforeArrow && !p.dialect.typescript && p.eat('=>')) skipType(p);
  p.leave();
  p.nodes.length = kept;
}

/** Optional, because `extends` also bounds an `infer`, which may then take the branches of the type around it. */
function conditionalBranches(p: Parser, beforeArrow: boolean): void {
  if (!p.eat('?')) return;
  skipType(p);
  p.expect(':');
  skipType(p, beforeArrow);
}

function union(p: Parser, beforeArrow: boolean): void {
  if (!p.eat('|')) p.eat('&');
  do {
    // The bar of Flow's `|}` closes an exact object.
    if (p.at('}') && p.text[p.start - 1] === '|') return;
    operand(p, beforeArrow);
  } while (p.eat('|') || p.eat('&'));
}

function operand(p: Parser, beforeArrow: boolean): void {
  if (!p.dialect.typescript) p.eat('?');
  let inferred = false;
  while (OPERATORS.has(p.token.value)) {
    const { kind, value, newline } = p.peek();
    if (!OPERAND_PUNCTUATION.has(value) && (kind !== 'IdentifierName' || (newline && p.at('asserts')))) break;
    inferred = p.at('infer');
    p.next();
  }
  primary(p, beforeArrow);
  if (inferred && p.at('extends')) p.guess(inferBound);
  for (;;) {
    if (p.eat('.')) p.next();
    else if (p.token.newline) return;
    else if (p.at('[')) p.list('[', ']', skipType);
    else if (atAngle(p)) typeArguments(p);
    else return;
  }
}

function inferBound(p: Parser): void {
  p.next();
  p.enter();
  union(p, false);
  p.leave();
}

function primary(p: Parser, beforeArrow: boolean): void {
  if (p.eat('new') || p.at('<') || p.at('(')) {
    if (p.guess(functionTypeHead)) skipType(p, beforeArrow);
    else {
      typeParameters(p);
      p.list('(', ')', element);
    }
  } else if (p.at('{')) objectType(p);
  else if (p.at('[')) p.list('[', ']', element);
  else if (p.at('`')) template(p, skipType);
  else if (p.eat('import')) p.list('(', ')', skipType);
  else if (p.eat('-') || p.is('IdentifierName') || p.is('StringLiteral') || p.is('NumericLiteral')) p.next();
  else if (p.dialect.typescript || !p.eat('*')) p.fail();
}

function functionTypeHead(p: Parser): void {
  typeParameters(p);
  parameters(p);
  p.expect('=>');
}

/** Of a tuple, or of the parameters of a Flow function type; either may have a label. */
function element(p: Parser): void {
  p.eat('...');
  skipType(p);
  p.eat('?');
  if (p.eat(':')) skipType(p);
}

export function objectType(p: Parser): void {
  p.expect('{');
  if (!p.eat('||')) p.eat('|');
  while (!p.at('}') && !p.at('|')) {
    member(p);
    if (!p.eat(',') && !p.at('|')) p.semicolon();
  }
  p.eat('|');
  p.expect('}');
}

function member(p: Parser): void {
  if (p.eat('...')) {
    if (p.is('IdentifierName') || p.at('{')) skipType(p);
    return;
  }
  eatSign(p);
  let modifier = true;
  while (modifier && !p.at('(') && !p.at('<')) {
    modifier = MEMBER_MODIFIERS.has(p.token.value);
    if (p.at('[')) indexKey(p);
    else if (p.is('Punctuator') || p.is('End') || p.is('Invalid')) p.fail();
    else p.next();
    modifier &&= !p.is('Punctuator') || p.at('[');
  }
  eatSign(p);
  p.eat('?');
  if (p.at('(') || p.at('<')) {
    typeParameters(p);
    if (!p.guess(parameters)) p.list('(', ')', element);
  }
  annotation(p);
}

/** Of a mapped type's modifier, or of Flow's variance. */
export function eatSign(p: Parser): void {
  if (!p.eat('+')) p.eat('-');
}

/** `[key: K]`, `[K in T as U]` or `[Symbol.iterator]`. */
export function indexKey(p: Parser): void {
  p.expect('[');
  do skipType(p);
  while (p.eat(':') || p.eat('in') || p.eat('as'));
  p.expect(']');
}

export function annotation(p: Parser, beforeArrow = false): void {
  const { start } = p;
  if (!p.eat(':')) return;
  if (!p.at('%')) skipType(p, beforeArrow);
  if (!p.dialect.typescript && p.eat('%')) p.expect('checks');
  p.finishOpaque('type_annotation', start);
}

export function atAngle(p: Parser): boolean {
  return p.at('<') || p.at('<<');
}

/** Leaves the closing `>` as the current token. */
function openAngles(p: Parser, item: (p: Parser) => void): void {
  if (p.at('<<')) p.cut(1);
  p.expect('<');
  while (p.token.value[0] !== '>') {
    item(p);
    if (!p.eat(',')) break;
  }
  if (p.token.value[0] !== '>') p.fail();
}

function closeAngles(p: Parser, type: string, start: number): void {
  p.takeUntil(p.start + 1);
  p.finishOpaque(type, start);
}

export function typeArguments(p: Parser, inExpression = false): void {
  const { start } = p;
  openAngles(p, skipType);
  // `a < b >> c` and `a < b >= c` compare.
  if (inExpression && !p.at('>')) p.fail();
  closeAngles(p, 'type_arguments', start);
}

export function typeParameters(p: Parser): void {
  const { start } = p;
  if (!p.at('<')) return;
  openAngles(p, typeParameter);
  closeAngles(p, 'type_parameters', start);
}

function typeParameter(p: Parser): void {
  eatSign(p);
  while (VARIANCE.has(p.token.value) && p.peek().kind === 'IdentifierName' && p.peek().value !== 'extends') p.next();
  p.identifier();
  if (p.eat('extends') || p.eat(':')) skipType(p);
  if (p.eat('=')) skipType(p);
}
