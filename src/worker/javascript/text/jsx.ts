import { expression } from './expressions.js';
import { spreadable } from './literals.js';
import type { Parser } from './parser.js';
import { atAngle, typeArguments } from './types.js';

const NAME = /[\p{ID_Continue}$-]+/uy;
const TEXT_END = /[<{]/g;

/** Text between tags is not made of tokens, so a part's last `>` or `}` is taken along with the text after it. */
function endPart(p: Parser, last: string, textFollows: boolean): void {
  if (p.token.value[0] !== last) p.fail();
  const end = p.start + 1;
  TEXT_END.lastIndex = end;
  p.takeUntil(textFollows ? (TEXT_END.exec(p.text) ?? p.fail()).index : end);
  p.lastEnd = end;
}

export function jsxElement(p: Parser, nested = false): void {
  const { start } = p;
  p.enter();
  p.takeUntil(start + 1);
  const name = tagName(p);
  if (atAngle(p)) typeArguments(p);
  while (p.is('IdentifierName') || p.at('{')) attribute(p);
  const selfClosing = p.eat('/');
  endPart(p, '>', nested || !selfClosing);
  p.finish(selfClosing ? 'jsx_self_closing_element' : 'jsx_opening_element', start);
  if (!selfClosing) {
    while (!p.at('<') || p.peek().value !== '/') {
      if (p.at('{')) container(p, true);
      else if (p.at('<')) jsxElement(p, true);
      else p.fail();
    }
    p.next();
    p.next();
    if (tagName(p) !== name) p.fail();
    endPart(p, '>', nested);
    p.finish('jsx_element', start);
  }
  p.leave();
}

/** Empty for a fragment. */
function tagName(p: Parser): string {
  const { start } = p;
  if (!p.is('IdentifierName')) return '';
  name(p, 'identifier');
  while (p.eat('.')) {
    p.word('property_identifier');
    p.finish('member_expression', start);
  }
  return p.text.slice(start, p.lastEnd);
}

function name(p: Parser, type: string): void {
  const { start } = p;
  const first = dashedWord(p, type);
  if (!p.eat(':')) return;
  first.type = 'identifier';
  dashedWord(p, 'identifier');
  p.finish('jsx_namespace_name', start);
}

function dashedWord(p: Parser, type: string) {
  const { start } = p;
  NAME.lastIndex = start;
  if (!NAME.test(p.text)) p.fail();
  p.takeUntil(NAME.lastIndex);
  return p.finish(type, start);
}

function attribute(p: Parser): void {
  const { start } = p;
  if (p.at('{')) {
    container(p, false);
    return;
  }
  name(p, 'property_identifier');
  if (p.eat('=')) attributeValue(p);
  p.finish('jsx_attribute', start);
}

function attributeValue(p: Parser): void {
  const { start } = p;
  const quote = p.text[start];
  if (quote === '"' || quote === "'") {
    // These strings have no escapes, and may span lines.
    p.takeUntil(p.text.indexOf(quote, start + 1) + 1 || p.fail());
    p.finish('string', start);
  } else if (p.at('<')) jsxElement(p);
  else container(p, false);
}

function container(p: Parser, textFollows: boolean): void {
  const { start } = p;
  p.expect('{');
  if (p.at('...')) spreadable(p);
  else if (!p.at('}')) expression(p);
  endPart(p, '}', textFollows);
  p.finish('jsx_expression', start);
}
