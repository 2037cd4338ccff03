import type { Flaw } from '../../../shared/facts.js';
import { contains, type Range } from '../../../shared/ranges.js';
import { ancestor, childOfType, find, type Node } from '../../parse/tree.js';
import type { Check } from '../checks.js';
import type { Script } from '../script.js';
import { bodyOf, isFunction } from '../syntax.js';
import { checksIn, flawAt, implicitIn, type Surroundings } from './surroundings.js';

/** With these, the code after the `try` can tell whether it ran to its end, as in a retry loop. */
const SIGNALS = /^(?:return|continue|break)_statement$/;
const RUNS_AT_ONCE = /^(?:forEach|map|every|some|then)$/;

/** Stretches whose failures go to a handler that does nothing, or only logs. */
export function findSwallowed(surroundings: Surroundings): Flaw[] {
  const { script } = surroundings;
  const tries = script.nodes('try_statement').flatMap((node) => {
    const [guarded, handler] = [node.children[0], childOfType(node, 'catch_clause')];
    return guarded && handler && doesNothing(handler, script) && !reportsSuccess(guarded, surroundings)
      ? [{ guarded, handler }]
      : [];
  });
  const chains = script.calls.flatMap(({ name, node, args: [handler] }) => {
    const guarded = name === 'catch' ? lastThenCallback(node, script) : undefined;
    return guarded && handler && isFunction(handler) && doesNothing(handler, script) ? [{ guarded, handler }] : [];
  });
  return [...tries, ...chains]
    .filter(({ guarded }) => failsByThrowing(guarded, surroundings))
    .map(({ guarded, handler }) => {
      const detail = `the \`catch\` of line ${script.source.lineAt(handler.start)} drops every failure of the code before it`;
      return flawAt(guarded, 'swallowed-failure', detail, 'span', script);
    });
}

function doesNothing(handler: Node, script: Script): boolean {
  const body = bodyOf(handler);
  const steps = body.type === 'statement_block' ? body.children : [body];
  return steps.every((step) => /^(?:console\.\w+\(|(?:undefined|null)$)/.test(script.text(step)));
}

function lastThenCallback(catchCall: Node, script: Script): Node | undefined {
  const before = catchCall.children[0]?.children[0];
  const call = before?.type === 'call_expression' ? script.call(before) : undefined;
  return call?.name === 'then' && call.args.length === 1 ? call.args.find(isFunction) : undefined;
}

/** Something after the first assertion leaves a trace that the rest of the test may look at. */
function reportsSuccess(guarded: Node, surroundings: Surroundings): boolean {
  const first = checksIn(guarded, surroundings)[0]?.node.start ?? guarded.start;
  const around = ancestor(guarded, isFunction);
  // A callback's `return` leaves the callback, and not the `try`.
  const isTrace = (node: Node): boolean =>
    (SIGNALS.test(node.type) && ancestor(node, isFunction) === around) ||
    (node.start > first && /assignment_expression$|^update_/.test(node.type));
  const isDoneCall = (node: Node): boolean => {
    const callee = node.type === 'call_expression' ? surroundings.script.call(node).callee : undefined;
    return callee?.from === 'parameter' && callee.path.length === 0 && callee.written !== 'expect';
  };
  return find(guarded, (node) => isTrace(node) || isDoneCall(node)) !== undefined;
}

/** A handler catches neither a failure that is only recorded, nor one in a callback that runs later. */
function failsByThrowing(guarded: Node, surroundings: Surroundings): boolean {
  const { script, traits } = surroundings;
  if (traits.recordsFailures) return false;
  const isRecorded = ({ node, style, matcher }: Check): boolean =>
    /^expect\.soft\b/.test(script.text(node)) ||
    (style === 'assert' && !/assert/i.test(matcher) && matcher.includes('.'));
  const runsLater = (range: Range): boolean => {
    const inner = find(guarded, (node) => node !== guarded && isFunction(node) && contains(node, range));
    const call = inner?.parent?.parent;
    return inner !== undefined && !(call?.type === 'call_expression' && RUNS_AT_ONCE.test(script.call(call).name));
  };
  const checks = checksIn(guarded, surroundings);
  const implicit = implicitIn(guarded, surroundings);
  const isThrown = implicit.every(({ matcher }) => /^(?:throw|fail|unreachable|(?:get|find)\w+)$/.test(matcher));
  return isThrown && !checks.some(isRecorded) && ![...checks.map(({ node }) => node), ...implicit].some(runsLater);
}
