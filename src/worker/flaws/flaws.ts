import type { Block, Flaw } from '../../shared/facts.js';
import { simplify } from '../analysis/checks.js';
import { whyAlwaysTrue } from './always-true.js';
import { findAbandonedCallbacks } from './callbacks.js';
import { findConditional } from './conditional.js';
import { type FlawContext, flawAt } from './context.js';
import { findAfterExpectedError } from './expected-errors.js';
import { findDroppedComparisons, findMisplacedExpectations, findUnawaited, whyIncomplete } from './incomplete.js';
import { findOwnStubs } from './own-stubs.js';
import { findTokenChecks, ifAsyncOf } from './presence.js';
import { selfComparisonOf } from './self-comparison.js';
import { findSwallowed } from './swallowed.js';
import { findUnreachable } from './unreachable.js';

/** Runs every rule. A flaw of one assertion is noted on it, and the flaws of longer stretches are listed. */
export function applyRules(context: FlawContext, blocks: Block[]): Flaw[] {
  for (const check of context.checks) {
    check.claims = check.claims.flatMap((claim) => simplify(claim, context.view));
    const incomplete = whyIncomplete(check, context);
    const detail = incomplete ?? whyAlwaysTrue(check, context);
    if (detail) check.assertion.flaw = { rule: incomplete ? 'incomplete-assertion' : 'always-true', detail };
    else check.assertion.ifAsync = ifAsyncOf(check, context);
    check.assertion.selfComparison = selfComparisonOf(check, context);
  }
  return [
    ...findDroppedComparisons(context),
    ...findMisplacedExpectations(context),
    ...findUnawaited(context),
    ...findAbandonedCallbacks(context),
    ...findUnreachable(context),
    ...findAfterExpectedError(context),
    ...findSwallowed(context),
    ...findOwnStubs(context),
    ...findTokenChecks(context),
    ...findConditional(context),
    ...findNeverRun(context, blocks),
    ...(context.ownFlaws ?? []),
  ];
}

function findNeverRun({ view, emptySuites = [] }: FlawContext, blocks: Block[]): Flaw[] {
  const withoutCases = blocks.filter(
    ({ kind, cases, skipped, via }) => cases === 0 && !skipped && via?.presumed !== false && /test|suite/.test(kind),
  );
  return [
    ...withoutCases.map((block) => ({
      ...flawAt(block, 'never-runs', 'test', `the table of this ${block.kind} has 0 rows`, view),
      line: block.line,
    })),
    ...emptySuites.map((suite) => flawAt(suite, 'never-runs', 'nothing', 'this suite has 0 tests', view)),
  ];
}
