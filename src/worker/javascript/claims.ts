/** Reads an assertion of any JavaScript library as a {@link Check}. */
import type { Assertion } from '../../shared/facts.js';
import { type Check, type Claim, claimOf, claimsOf, isCondition, ONLY_CONSTANTS } from '../analysis/checks.js';
import { constantOf } from '../analysis/constants.js';
import type { View } from '../analysis/view.js';
import type { AssertionCall } from './checks.js';
import {
  ASYNC_MATCHER,
  ASYNC_WORD,
  CHANGES_SUBJECT,
  IDENTITY,
  MUST_BE_CALLED,
  ORDERINGS,
  RETRYING_MATCHER,
} from './dialects.js';
import type { Script } from './file.js';
import { isLocator } from './implicit.js';
import { argumentsOf, isStatement } from './syntax.js';
import { isAsyncFunction } from './view.js';

export function checkOf(call: AssertionCall, assertion: Assertion, script: Script, view: View, isBun: boolean): Check {
  const { node, style, matcher, words, meaning } = call;
  const opening = script.source.text.slice(node.start, node.start + 12);
  const isOfContext = style === 'assert' && !/assert/i.test(matcher) && matcher.includes('.');
  const isIndirect =
    /^expect\.poll\b/.test(opening) || (style !== 'assert' && words.some((w) => CHANGES_SUBJECT.test(w)));
  // bun runs an asynchronous assertion to its end before it returns, and a type has no time.
  const mayFloat = node.parent?.type === 'expression_statement' && !isBun && meaning !== 'type' && style !== 'request';
  return {
    node,
    assertion,
    claims: isIndirect ? [] : claimsIn(call, view),
    failure: isOfContext || /^expect\.soft\b/.test(opening) ? 'recorded' : 'thrown',
    isMarker: /(?:^|\.)(?:fail|unreachable)$/.test(matcher),
    isFloating: mayFloat && matcher !== 'notify' && isAsync(call, opening, script, view),
    unapplied: whyUnapplied(call, script),
    vacuous: isIndirect ? undefined : whyVacuous(call, script, view),
  };
}

function claimsIn(call: AssertionCall, view: View): Claim[] {
  const { meaning, negated, matcher, called, style, subject, operands } = call;
  const [operand] = operands;
  if (!subject) return [];
  if (meaning === 'equal' || meaning === 'bound') {
    const operator = meaning === 'equal' ? '==' : ORDERINGS.find(([names]) => names.test(matcher))?.[1];
    const compares = operator && called && operand && !matcher.startsWith('toHave');
    return compares ? [claimOf(operator, negated, subject, operand, view)] : [];
  }
  // Cypress's `.should('exist')` is about what the chain finds.
  if (style === 'should' && view.as('call', view.resolve(subject))) return [];
  if (meaning === 'truthy' || meaning === 'falsy') return claimsOf(subject, negated !== (meaning === 'falsy'), view);
  if (meaning === 'condition' && /(?:true|false)$/i.test(matcher)) {
    const isBoolean = isCondition(subject, view) || typeof constantOf(subject, view)?.value === 'boolean';
    return isBoolean ? claimsOf(subject, negated !== /false$/i.test(matcher), view) : [];
  }
  if ((meaning !== 'defined' && meaning !== 'absent') || /InTheDocument|error$/i.test(matcher)) return [];
  const absent = /defined$/i.test(matcher) ? 'undefined' : /null$/i.test(matcher) ? 'null' : undefined;
  return [{ operator: 'null', negated: negated !== (meaning === 'defined'), left: subject, absent }];
}

function isAsync({ words, matcher, subject, style }: AssertionCall, opening: string, script: Script, view: View) {
  if ((style !== 'assert' && words.some((word) => ASYNC_WORD.test(word))) || ASYNC_MATCHER.test(matcher)) return true;
  if (/^expect(?:Async|\.poll)\(/.test(opening)) return true;
  const value = subject && RETRYING_MATCHER.test(matcher) ? view.resolve(subject) : undefined;
  return value?.type === 'call_expression' ? isLocator(script.call(value), script) : script.text(value) === 'page';
}

function whyUnapplied({ node, style, matcher, called, meaning, subject }: AssertionCall, script: Script) {
  if (called || meaning === 'type' || !isStatement(node)) return undefined;
  if (matcher !== '') return MUST_BE_CALLED.test(matcher) ? `names \`${matcher}\` and never calls it` : undefined;
  const start = style === 'expect' ? subject?.parent?.parent : undefined;
  if (!start) return style === 'should' ? 'has no matcher' : undefined;
  // A project's own `expect(condition)`, and unexpected's `expect(a, 'to be', b)`, check at once.
  const { from, specifier, module } = script.call(start).callee;
  const isOwn = from === 'local' || specifier.startsWith('.') || module === 'unexpected';
  return isOwn || argumentsOf(start).length > 2 ? undefined : 'has no matcher';
}

function whyVacuous(call: AssertionCall, script: Script, view: View): string | undefined {
  const { meaning, negated, matcher, words, style, subject, operands } = call;
  if (matcher.endsWith('.pass')) return ONLY_CONSTANTS;
  if (!negated || !subject) return undefined;
  if (meaning === 'error' && !/async|reject/i.test(matcher) && isAsyncFunction(view.resolve(subject), script)) {
    return 'an async function rejects and never throws';
  }
  const isChaiIdentity = style !== 'assert' && /^(?:equal|equals|eq)$/.test(matcher) && !words.includes('deep');
  const isFresh = meaning === 'equal' && /^(?:object|array)$/.test(operands[0]?.type ?? '');
  return isFresh && (IDENTITY.test(matcher) || isChaiIdentity)
    ? 'nothing is identical to an object that has just been made'
    : undefined;
}
