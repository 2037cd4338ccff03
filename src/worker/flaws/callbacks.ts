/** Assertions in a callback that nothing waits for, or that nothing calls. */
import type { Flaw } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import type { Node } from '../parse/tree.js';
import { checksIn, type Deferral, type FlawContext, flawAt } from './context.js';

const WAITS = /wait|sleep|delay|join|eventually|yield|\breturn\b|\.sync\b|\.Result\b/i;

export function findAbandonedCallbacks(context: FlawContext): Flaw[] {
  const { view, tests, guards } = context;
  const { deferralsOf } = guards;
  if (!deferralsOf) return [];
  return [...tests].flatMap((test) => {
    const body = view.as('function', test)?.body;
    const steps = (body && view.as('block', body)?.steps) ?? [];
    if (!test || steps.length === 0 || guards.countsAssertions?.(test)) return [];
    return steps.flatMap((step, index) =>
      deferralsOf(step, test).flatMap((deferral) => {
        const asserts = checksIn(deferral.callback, context).some(({ assertion }) => assertion.kind !== 'implicit');
        return asserts ? flawOf(deferral, steps.slice(index + 1), test, context) : [];
      }),
    );
  });
}

function flawOf({ callback, by, fate, mayFailRun }: Deferral, later: Node[], test: Node, context: FlawContext) {
  const { view, guards } = context;
  const where = `an assertion stands in a callback of \`${by}\``;
  if (fate === 'never-called') {
    return flawAt(callback, 'unreachable-assertion', 'span', `${where}, whose lazy result is never used`, view);
  }
  if (fate === 'failure-dropped') {
    return flawAt(callback, 'swallowed-failure', 'span', `${where}, which keeps its failure from the test`, view);
  }
  // Any later statement but an assertion may be what lets the callback run.
  const endsFirst = later.every((step) => {
    const deferred = guards.deferralsOf?.(step, test) ?? [];
    if (deferred.length > 0) return true;
    const isAssertion = checksIn(step, context).some(
      ({ node, assertion }) => assertion.kind !== 'implicit' && node.start === step.start && !contains(callback, node),
    );
    return isAssertion && !WAITS.test(view.text(step));
  });
  if (!endsFirst && fate === 'runs-later') return [];
  const disables = endsFirst && !mayFailRun ? 'span' : 'nothing';
  return flawAt(callback, 'unawaited-assertion', disables, `${where}, which nothing waits for`, view);
}
