/** What an assertion claims, whichever language and library it is written in. */

import type { Assertion } from '../../shared/facts.js';
import { type Node, unwrap } from '../parse/tree.js';
import { DENIES, isAbsent } from './constants.js';
import type { View } from './view.js';

/** `left operator right`. The operators are the view's comparisons, and `truth` and `null`, which have no right side. */
export interface Claim {
  operator: string;
  negated: boolean;
  left: Node;
  right?: Node;
  /** For `null`: the one value that is meant, where a language has two. */
  absent?: 'null' | 'undefined';
  /** Equal sides are no mistake here: it denies `!=` to test that operator, or it reads its subject many times. */
  mayRepeat?: boolean;
}

/** Anything that can fail a test. */
export interface Check {
  node: Node;
  assertion: Assertion;
  /** All of them must hold. Empty when the check is known by its kind alone. */
  claims: Claim[];
  /** The values that it is given, its subject first. */
  operands?: Node[];
  /** What stands where its library takes the message of a check of one value. */
  message?: Node;
  /** A handler can catch a failure that is thrown, and not one that is recorded with the runner. */
  failure: 'thrown' | 'recorded';
  /** It has a further condition or a tolerance, so that it can fail although its claims hold. */
  isStricter?: boolean;
  /** It fails whenever it is reached, as `fail()` does. */
  isMarker?: boolean;
  /** It is asynchronous, and nothing takes its result. */
  isFloating?: boolean;
  /** Why it is never applied, where its library's rules say so. */
  unapplied?: string;
  /** Why it always holds, where its library's rules say so. */
  vacuous?: string;
}

/** The reason of a check on constants, which may be there only to mark a path. */
export const ONLY_CONSTANTS = 'only constants';

export const COMPARISON = /^(?:[=!]=|[<>]=?|is(?: not)?|(?:not )?in)$/;

/** A check that is not written as an assertion, such as a throw. */
export function implicitCheck(assertion: Assertion, failure: Check['failure']): Check {
  const node = { type: 'implicit', start: assertion.start, end: assertion.end, parent: undefined, children: [] };
  return { node, assertion, claims: [], failure, isMarker: /^(?:throw|fail|unreachable)$/.test(assertion.matcher) };
}

/** Splits a condition at `and`, and takes the negation out of each part. */
export function claimsOf(condition: Node, negated: boolean, view: View): Claim[] {
  const unary = view.as('unary', condition);
  if (unary?.op === 'not') return claimsOf(unary.operand, !negated, view);
  const { op = '', left, right } = view.as('binary', condition) ?? {};
  if (left && right && op === (negated ? 'or' : 'and')) return [left, right].flatMap((n) => claimsOf(n, negated, view));
  if (!left || !COMPARISON.test(op)) return [{ operator: 'truth', negated, left: unwrap(condition) }];
  const denied = DENIES[op];
  const claim = claimOf(denied ?? op, negated !== (denied !== undefined), left, right, view);
  return [denied && negated ? { ...claim, mayRepeat: true } : claim];
}

export function claimOf(operator: string, negated: boolean, left: Node, right: Node | undefined, view: View): Claim {
  const literal = operator === '==' || operator === 'is' ? view.as('literal', right) : undefined;
  if (!literal || !isAbsent(literal.value) || view.as('literal', left)) {
    return { operator, negated, left: unwrap(left), right: right && unwrap(right) };
  }
  return { operator: 'null', negated, left: unwrap(left), absent: literal.value === null ? 'null' : 'undefined' };
}

/** Reads `(a == b) == true` as `a == b`. */
export function simplify(claim: Claim, view: View): Claim[] {
  const { operator, negated, left, right } = claim;
  const value = operator === '==' || operator === 'is' ? view.as('literal', right)?.value : undefined;
  return typeof value === 'boolean' && isCondition(left, view) ? claimsOf(left, negated === value, view) : [claim];
}

/** Whether an operation gives a boolean. In JavaScript and Python, `x or true` may give `x`. */
export function isCondition(node: Node, view: View): boolean {
  const { op = '', left, right } = view.as('binary', node) ?? {};
  if (op !== 'and' && op !== 'or') return COMPARISON.test(op) || view.as('unary', node)?.op === 'not';
  return [left, right].every((n) => n && (typeof view.as('literal', n)?.value === 'boolean' || isCondition(n, view)));
}
