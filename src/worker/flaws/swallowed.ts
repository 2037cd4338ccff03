/** Failures that go to a handler which does nothing, only logs, skips the test, or accepts any error. */
import type { Flaw } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import type { Check } from '../analysis/checks.js';
import type { Handler, View } from '../analysis/view.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import { checksIn, endsTest, type FlawContext, flawAt, type Try, testAround } from './context.js';

const RUNS_AT_ONCE = /^(?:[fF]orEach|map|every|some|then)$/;
/** What every error has, as an expression over the variable `e`. */
const OF_ANY_ERROR = /^(?:e|e\.(?:[mM]essage|stack|name|args|toString\(\))|(?:str|repr|String)\(e\))$/;
const ANY_ERROR = /^(?:Error|Object|(?:Base)?Exception|["']error["'])$/;

export function findSwallowed(context: FlawContext): Flaw[] {
  const { view, guards } = context;
  return view.all('try').flatMap((attempt) => {
    const { body, hasElse } = attempt;
    const checks = checksIn(body, context);
    const handler = !hasElse && guards.handlerOfFailures?.(attempt, checks);
    if (!handler) return [];
    const steps = handler.body === handler.node ? [] : view.stepsOf(handler.body);
    const skips = steps.some((step) => guards.isSkip?.(view.as('statement', step)?.expression ?? step));
    const active = skips ? [] : steps.filter((step) => !doesNothing(step, attempt, context));
    // With a count of assertions, the handler's own is one too many after a failed one.
    const test = active.length > 0 && testAround(attempt.node, context);
    if (test && guards.countsAssertions?.(test)) return [];
    if (!active.every((step) => acceptsFailure(step, handler, checks, context))) return [];
    if (checks.some((check) => check.failure === 'recorded' || runsLater(check, body, checks, context))) return [];
    if (leavesTrace(attempt, checks, context) || (checks.length === 0 && guards.isCleanUp?.(attempt))) return [];
    const word = /^(?:except|contextlib\.suppress|suppress)/.exec(view.text(handler.node))?.[0] ?? 'catch';
    const dropping =
      active.length > 0 ? "accepts the test's own failure as the error" : 'drops every failure that it guards';
    const effect = skips ? 'turns every failure that it guards into a skip' : dropping;
    const detail = `the \`${word}\` of line ${view.source.lineAt(handler.node.start)} ${effect}`;
    // A handler that examines the message can still fail on another error.
    const idle = active.filter((step) => acceptsFailure(step, handler, checks, context) === 'any');
    const flaws = [body, ...idle].map((range) => flawAt(range, 'swallowed-failure', 'span', detail, view));
    // A dead `throw` is no advice by itself.
    return idle.length < active.length
      ? [...flaws, flawAt(handler.node, 'swallowed-failure', 'nothing', detail, view)]
      : flaws;
  });
}

/** Whether a statement of a handler is a check that passes on `any` error, or on the message of the test's `own`. */
function acceptsFailure(
  step: Node,
  handler: Handler,
  guarded: Check[],
  context: FlawContext,
): 'any' | 'own' | undefined {
  const { view } = context;
  const [check, another] = checksIn(step, context);
  const failures = guarded.filter(({ assertion, isMarker }) => isMarker || assertion.kind !== 'implicit');
  if (!check || another || check.node.start !== step.start || failures.length === 0) return undefined;
  if (check.assertion.flaw?.rule === 'always-true') return 'any';
  const header = view.text({ start: handler.node.start, end: handler.body.start });
  const variable = /(\w+)\s*(?::\s*\w+\s*)?\)?\s*(?:=>|:)?\s*(?:#.*\s*)*$/.exec(header)?.[1];
  const spell = (node: Node | undefined) =>
    view
      .text(node)
      .replace(/^\((\w+) as \w+\)/, '$1')
      .replace(/[?!](?=\.)/g, '')
      .replace(/\w+/g, (word) => (word === variable ? 'e' : word === 'e' ? '_' : word));
  if (holdsForAnyError(check, spell, view)) return 'any';

  const {
    claims: [claim],
    operands = [],
    assertion,
  } = check;
  const [text, part] = claim?.operator === 'in' ? [claim.right, claim.left] : operands;
  const sought = view.as('literal', part)?.value;
  const searches = claim ? claim.operator === 'in' && !claim.negated : /contain|include/i.test(assertion.matcher);
  if (!searches || assertion.negated || typeof sought !== 'string' || !OF_ANY_ERROR.test(spell(text))) return undefined;
  const says = ({ node, isMarker }: Check) => isMarker && /["'`](.*)["'`]/.exec(view.text(node))?.[1]?.includes(sought);
  return failures.every(says) ? 'own' : undefined;
}

function holdsForAnyError(
  { claims, operands = [], assertion, node }: Check,
  spell: (node?: Node) => string,
  view: View,
) {
  if (claims.length === 0) {
    const type = operands[1] ? view.text(operands[1]) : (/<(\w+)>/.exec(view.text(node))?.[1] ?? '');
    const allowsSubtypes = /instanceof|assignable|^an?$/i.test(assertion.matcher.replace('_', ''));
    return allowsSubtypes && !assertion.negated && spell(operands[0]) === 'e' && ANY_ERROR.test(type);
  }
  return claims.every(({ operator, negated, left, right }) => {
    const subject = spell(left);
    if (negated) return operator === 'null' && OF_ANY_ERROR.test(subject);
    const isError = /^(?:e (?:instanceof Error|is Exception)|isinstance\(e, (?:Base)?Exception\))$/.test(subject);
    if (operator === 'truth') return isError || OF_ANY_ERROR.test(subject);
    const claimed = `${subject} ${operator} ${view.text(right).replaceAll('"', "'")}`;
    if (isError) return claimed.endsWith('== true');
    return /^(?:typeof e\.message == 'string'|(?:e\.message\.length|len\(str\(e\)\)) > 0)$/.test(claimed);
  });
}

function doesNothing(step: Node, { node }: Try, context: FlawContext): boolean {
  const { view, guards } = context;
  const jump = view.as('jump', step);
  // A jump is a signal when it skips anything.
  if (jump?.how === 'continue') return node.parent?.children.at(-1) === node;
  if (jump)
    return jump.how === 'return' && endsTest(node, context) && (!jump.value || !!view.as('literal', jump.value));
  const expression = view.as('statement', step)?.expression ?? step;
  const isFiller = /^(?:pass_statement|print_statement|ellipsis|string|null|undefined)$/.test(expression.type);
  return isFiller || (view.as('call', expression) !== undefined && guards.isLogging?.(expression) === true);
}

/** A callback may run when the `try` is over, unless a loop or another check calls it. */
function runsLater({ node }: Check, body: Node, checks: Check[], { view }: FlawContext): boolean {
  const callback = find(body, (inner) => inner !== body && contains(inner, node) && view.as('function', inner));
  if (!callback || checks.some((outer) => contains(outer.node, callback))) return false;
  const call = ancestor(callback, (above) => view.as('call', above) ?? view.as('block', above));
  return !RUNS_AT_ONCE.test(view.as('call', call)?.name ?? '');
}

/** With a jump, or an assignment after the first check, later code can tell that the body failed, as a retry loop does. */
function leavesTrace(attempt: Try, checks: Check[], { view, guards }: FlawContext): boolean {
  const { body } = attempt;
  const offset = (checks.find(({ assertion }) => assertion.kind !== 'implicit')?.node ?? body).start;
  const isTrace = (node: Node): boolean => {
    const how = view.as('jump', node)?.how ?? '';
    // A callback's `return` leaves the callback, and not the `try`.
    if (/^(?:return|break|continue)$/.test(how)) return view.functionAround(node) === view.functionAround(body);
    const assign = node.start > offset && view.as('assign', node);
    return !!assign && !assign.declares;
  };
  return find(body, isTrace) !== undefined || guards.leavesTrace?.(attempt, offset) === true;
}
