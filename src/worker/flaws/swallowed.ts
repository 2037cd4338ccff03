/** Failures that go to a handler which does nothing, only logs, or skips the test. */
import type { Flaw } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import type { Check } from '../analysis/checks.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import { checksIn, endsTest, type FlawContext, flawAt, type Try } from './context.js';

const RUNS_AT_ONCE = /^(?:[fF]orEach|map|every|some|then)$/;

export function findSwallowed(context: FlawContext): Flaw[] {
  const { view, guards } = context;
  return view.all('try').flatMap((attempt) => {
    const { body, hasElse } = attempt;
    const checks = checksIn(body, context);
    const handler = !hasElse && guards.handlerOfFailures?.(attempt, checks);
    if (!handler) return [];
    const steps = handler.body === handler.node ? [] : view.stepsOf(handler.body);
    const skips = steps.some((step) => guards.isSkip?.(view.as('statement', step)?.expression ?? step));
    if (!skips && !steps.every((step) => doesNothing(step, attempt, context))) return [];
    if (checks.some((check) => check.failure === 'recorded' || runsLater(check, body, checks, context))) return [];
    if (leavesTrace(attempt, checks, context) || (checks.length === 0 && guards.isCleanUp?.(attempt))) return [];
    const word = /^(?:except|contextlib\.suppress|suppress)/.exec(view.text(handler.node))?.[0] ?? 'catch';
    const effect = skips ? 'turns every failure that it guards into a skip' : 'drops every failure that it guards';
    const detail = `the \`${word}\` of line ${view.source.lineAt(handler.node.start)} ${effect}`;
    return flawAt(body, 'swallowed-failure', 'span', detail, view);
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
