/** Checks that a function, a module or a new object is there. */
import type { Assertion, Flaw } from '../../shared/facts.js';
import type { Check } from '../analysis/checks.js';
import type { View } from '../analysis/view.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import { checksIn, type FlawContext, flawAt, testAround } from './context.js';

const MAY_NOT_FINISH = ['function', 'if', 'try', 'loop', 'with', 'binary'] as const;
const NAMES_TYPE = /instanceof|typeof|^an?$/i;

/** An import that the test has called was there, or the call would have thrown. Alone, the check guards the export. */
export function whyAlreadyCalled(check: Check, context: FlawContext): string | undefined {
  const { view, guards } = context;
  const subject = presentIn(check, view);
  const test = subject && guards.isImported?.(subject) && testAround(subject, context);
  if (!subject || !test) return undefined;
  const isInPlace = (call: Node) =>
    ancestor(call, (above) => MAY_NOT_FINISH.some((kind) => view.as(kind, above))) === test;
  const calls = (node: Node): boolean => {
    const callee = view.as('call', node)?.callee ?? (node.type === 'new_expression' ? node.children[0] : undefined);
    if (!callee || node.end > subject.start || !view.isSame(callee, subject)) return false;
    return isInPlace(node) && !view.text({ start: callee.end, end: node.end }).startsWith('?.');
  };
  return find(test, calls) && `the test has already called ${view.quote(subject)}`;
}

/** Whether an imported function is async is in another file, and so is left to the linker. */
export function ifAsyncOf(check: Check, context: FlawContext): Assertion['ifAsync'] {
  const { view, guards } = context;
  const isPresence = check.claims.length === 1 && /^(?:truth|null)$/.test(check.claims[0]?.operator ?? '');
  const subject = isPresence && presentIn(check, view);
  const call = subject ? view.as('call', view.resolve(subject)) : undefined;
  const target = call && context.importCalledBy?.(call.node);
  if (!call || target === undefined || guards.expectsError?.(check.node)) return undefined;
  return {
    target,
    detail: `${view.quote(check.node)} always holds, as ${view.quote(call.node)} is asynchronous and is not awaited`,
  };
}

/** Advises on a test that only checks the presence of what is all but sure to be there. */
export function findTokenChecks(context: FlawContext): Flaw[] {
  const { view, tests, guards } = context;
  const whyLikely = (check: Check) => {
    const subject = presentIn(check, view);
    return subject && guards.whyLikelyPresent?.(subject, check.claims[0]);
  };
  return [...tests].flatMap((test) => {
    const live =
      test && guards.whyLikelyPresent ? checksIn(test, context).filter(({ assertion }) => !assertion.flaw) : [];
    const [first] = live;
    if (!first || !live.every(whyLikely)) return [];
    return flawAt(
      first.node,
      'always-true',
      'nothing',
      `${view.quote(first.node)} adds nothing, as ${whyLikely(first)}`,
      view,
    );
  });
}

/** The value of which a check claims only that it is there, or that it is a function. */
function presentIn({ claims, operands = [], assertion, isStricter }: Check, view: View): Node | undefined {
  const [claim, another] = claims;
  const isFunctionType = (node: Node | undefined) => /^(?:Function|["']function["'])$/.test(view.text(node));
  if (another || isStricter) return undefined;
  if (!claim) {
    return !assertion.negated && NAMES_TYPE.test(assertion.matcher) && isFunctionType(operands[1])
      ? operands[0]
      : undefined;
  }
  const { operator, negated, left, right } = claim;
  if (negated) return operator === 'null' ? left : undefined;
  const [unary, call] = [view.as('unary', left), view.as('call', left)];
  if (operator === '==') return unary?.op === 'typeof' && isFunctionType(right) ? unary.operand : undefined;
  if (operator !== 'truth') return undefined;
  return call?.name === 'callable' ? call.args[0] : left;
}
