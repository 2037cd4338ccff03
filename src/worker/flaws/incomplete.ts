/** Checks that are written, and then not applied or not waited for. */
import type { Flaw } from '../../shared/facts.js';
import { type Check, COMPARISON, isCondition } from '../analysis/checks.js';
import type { ShapeOf, View } from '../analysis/view.js';
import { ancestor, type Node } from '../parse/tree.js';
import { type FlawContext, flawAt, testAround } from './context.js';

/** Nimble, Spectre and their like overload the operators, so that `expect(a) == b` is a whole assertion. */
const OVERLOADS = /\b(?:expect|require)[as]?\s*[({]|\.(?:should|must)\b/;
const EXPECTED = /^(?:expected|want)(?!\w*(?:message|msg|error))/i;

export function whyIncomplete({ node, unapplied }: Check, { view }: FlawContext): string | undefined {
  return unapplied && `${view.quote(node)} ${unapplied}`;
}

export function findDroppedComparisons(context: FlawContext): Flaw[] {
  const { view, tests, guards } = context;
  const flaw = (node: Node, fate: string) =>
    flawAt(node, 'incomplete-assertion', 'nothing', `${view.quote(node)} is ${fate}`, view);
  const dropped = view.all('statement').flatMap(({ node, expression }) => {
    const comparison = comparisonAt(expression, view);
    if (!comparison || triesOperator(comparison, view) || OVERLOADS.test(view.text(node))) return [];
    const isMeant = isRunForItsError(node, context) || guards.isCompileTimeCheck?.(testAround(node, context) ?? node);
    return tests.has(view.functionAround(node)) && !isMeant ? flaw(comparison.node, 'computed and dropped') : [];
  });
  const returned = view.all('jump').flatMap(({ node, how, value }) => {
    const comparison = how === 'return' && comparisonAt(value, view);
    const test = comparison && view.functionAround(node);
    return test && tests.has(test) && guards.ignoresResult?.(test)
      ? flaw(comparison.node, 'returned, not asserted')
      : [];
  });
  return [...dropped, ...returned];
}

/** `assertTrue(total, 120)` checks that the total is not zero, and shows 120 if it is. */
export function findMisplacedExpectations({ view, checks }: FlawContext): Flaw[] {
  return checks.flatMap(({ node, message, operands: [subject] = [], assertion }) => {
    if (!message || !subject || assertion.flaw || isCondition(subject, view)) return [];
    const literal = view.as('literal', view.as('unary', message)?.operand ?? message);
    const items = view.as('new', message)?.items;
    // A collection of variables is a common way to show them when the check fails.
    const isValue = literal
      ? /^(?:number|boolean)$/.test(typeof literal.value)
      : items?.every((item) => view.as('literal', item)) || EXPECTED.test(view.as('name', message)?.name ?? '');
    // A value that the subject already uses is shown to say which case failed.
    if (!isValue || (!literal && view.text(subject).includes(view.text(message)))) return [];
    const detail = `${view.quote(node)} takes ${view.quote(message)} as its message, and compares nothing with it`;
    return flawAt(node, 'incomplete-assertion', 'nothing', detail, view);
  });
}

/** Whether a statement stands where the test waits for an error. */
export function isRunForItsError(statement: Node, { view, guards }: Pick<FlawContext, 'view' | 'guards'>): boolean {
  const around = ancestor(statement, (above) => view.as('try', above) ?? view.as('function', above));
  return view.as('try', around) !== undefined || guards.expectsError?.(statement) === true;
}

function comparisonAt(node: Node | undefined, view: View): ShapeOf<'binary'> | undefined {
  const binary = view.as('binary', node);
  return binary && COMPARISON.test(binary.op) ? binary : undefined;
}

/** `a == a` and `a < b` are written for what the operator does on the way. */
function triesOperator({ op, left, right }: ShapeOf<'binary'>, view: View): boolean {
  return (/[<>]/.test(op) && [left, right].every((side) => view.as('name', side))) || view.isSame(left, right);
}

/** A floating assertion is dead only where the test is sure to end first. */
export function findUnawaited({ view, checks, guards }: FlawContext): Flaw[] {
  return checks
    .filter(({ isFloating }) => isFloating)
    .map((check) => {
      const isLost = !guards.waitsAnyway?.(check);
      const effect = isLost ? ', so a failure comes after the test has passed' : '';
      const detail = `${view.quote(check.node)} is neither awaited nor returned${effect}`;
      return flawAt(check.node, 'unawaited-assertion', isLost ? 'span' : 'nothing', detail, view);
    });
}
