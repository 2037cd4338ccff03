import { callChain } from './expressions.js';
import { signature } from './functions.js';
import { propertyName, skipModifiers } from './literals.js';
import type { Parser } from './parser.js';
import { initializer } from './patterns.js';
import { braced } from './recovery.js';
import { block } from './statements.js';
import { words } from './tokens.js';
import { annotation, atAngle, eatSign, indexKey, skipType, typeArguments, typeParameters } from './types.js';

const MODIFIERS = words('public private protected static readonly override abstract declare accessor async get set');

export function decorators(p: Parser): void {
  for (let { start } = p; p.eat('@'); start = p.start) {
    callChain(p, 'decorator');
    p.finish('decorator', start);
  }
}

/** `start` is that of the decorators, if any were read. */
export function classDefinition(p: Parser, declared: boolean, start = p.start): void {
  const abstract = p.eat('abstract');
  p.expect('class');
  const named = p.atIdentifier() && !p.at('implements');
  if (named) p.leaf(p.dialect.typescript ? 'type_identifier' : 'identifier');
  typeParameters(p);
  heritage(p);
  braced(p, 'class_body', member);
  if (declared && named) p.finish(abstract ? 'abstract_class_declaration' : 'class_declaration', start);
  else p.finish('class', start);
}

function heritage(p: Parser): void {
  const { start } = p;
  if (p.eat('extends')) {
    callChain(p, 'heritage');
    if (atAngle(p)) typeArguments(p);
    if (p.dialect.typescript) p.finish('extends_clause', start);
  }
  const clause = p.start;
  if (p.eat('implements')) {
    do skipType(p);
    while (p.eat(','));
    p.finishOpaque('implements_clause', clause);
  }
  if (p.start > start) p.finish('class_heritage', start);
}

function member(p: Parser): void {
  const { start } = p;
  const { typescript } = p.dialect;
  if (p.eat(';')) return;
  if (p.at('static') && p.peek().value === '{') {
    p.next();
    block(p);
    p.finish('class_static_block', start);
    return;
  }
  decorators(p);
  const afterDecorators = p.start;
  skipModifiers(p, MODIFIERS);
  const abstract = /\babstract\b/.test(p.text.slice(afterDecorators, p.start));
  eatSign(p);
  if (p.at('[') && p.guess(indexSignatureKey)) {
    annotation(p);
    p.finishOpaque('index_signature', start);
  } else {
    propertyName(p);
    if (!p.eat('?')) p.eat('!');
    if (p.at('(') || p.at('<')) {
      signature(p);
      if (p.at('{')) {
        block(p);
        // The TypeScript grammar puts a method's decorators beside it.
        p.finish('method_definition', typescript ? afterDecorators : start);
        return;
      }
      p.finishOpaque(abstract ? 'abstract_method_signature' : 'method_signature', start);
    } else {
      annotation(p);
      initializer(p);
      p.finish(typescript ? 'public_field_definition' : 'field_definition', start);
    }
  }
  p.semicolon();
}

function indexSignatureKey(p: Parser): void {
  const { start } = p;
  indexKey(p);
  if (!p.text.slice(start, p.lastEnd).includes(':') || !p.at(':')) p.fail();
}
