import { assignment, type Context } from './expressions.js';
import type { Parser } from './parser.js';
import { parameters } from './patterns.js';
import { block } from './statements.js';
import { annotation, typeParameters } from './types.js';

export function signature(p: Parser, beforeArrow = false): void {
  typeParameters(p);
  parameters(p);
  annotation(p, beforeArrow);
}

export function atFunction(p: Parser): boolean {
  if (!p.at('async')) return p.at('function');
  const { value, newline } = p.peek();
  return value === 'function' && !newline;
}

/** Only `export default` may leave a declared function unnamed, which makes it an expression. */
export function functionDefinition(p: Parser, declared: boolean): void {
  const { start } = p;
  p.eat('async');
  p.expect('function');
  const generator = p.eat('*');
  const named = p.is('IdentifierName') && p.identifier();
  signature(p);
  if (declared && !p.at('{') && p.dialect.typeArguments) {
    p.semicolon();
    p.finishOpaque('function_signature', start);
    return;
  }
  block(p);
  if (declared && named) p.finish(generator ? 'generator_function_declaration' : 'function_declaration', start);
  else p.finish(generator ? 'generator_function' : 'function_expression', start);
}

/** Reads an arrow function if one begins here, except the form `x => y`, which shows itself after the name. */
export function arrowFunction(p: Parser, context: Context): boolean {
  const { start } = p;
  if (!p.at('(') && !p.at('<') && !p.at('async')) return false;
  let whole = false;
  const found = p.guess(() => {
    if (p.eat('async') && p.atIdentifier() && !p.token.newline) p.identifier();
    else signature(p, true);
    if (!p.at('=>')) p.fail();
    // In `a ? (b) : c => d` the colon is the ternary's, unless another follows.
    whole = context.beforeColon === true && p.nodes.at(-1)?.type === 'type_annotation';
    if (!whole) return;
    arrowBody(p, start, context);
    if (!p.at(':')) p.fail();
  });
  if (found && !whole) arrowBody(p, start, context);
  return found;
}

export function arrowBody(p: Parser, start: number, context: Context): void {
  p.expect('=>');
  if (p.at('{')) block(p);
  else assignment(p, context);
  p.finish('arrow_function', start);
}
