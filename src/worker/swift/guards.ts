/** What Swift's libraries add to the rules, and where they hold them back. */
import type { Assertion } from '../../shared/facts.js';
import { type Check, type Claim, claimOf, claimsOf } from '../analysis/checks.js';
import { endsTest, type FlawContext, type Guards } from '../flaws/context.js';
import type { AssertionCall } from './dialects.js';
import { labelled } from './syntax.js';
import type { SwiftTree } from './view.js';

export function checkOf(written: AssertionCall, assertion: Assertion, tree: SwiftTree): Check {
  const { call, relation, negated, incomplete, polls } = written;
  const { start, end } = call;
  // `XCTAssertFalse(a != a)` tests the operator.
  const mayRepeat = polls || call.name === 'XCTAssertFalse';
  return {
    node: { type: 'check', start, end, parent: tree.statementAround(call.node), children: [] },
    assertion,
    claims: claimsIn(written, tree).map((claim) => (mayRepeat ? { ...claim, mayRepeat } : claim)),
    failure: 'recorded',
    isStricter: negated && labelled(call, 'accuracy') !== undefined,
    isMarker: relation === 'other' && /^(?:XCTFail|record|fail|requireFail)$/.test(call.name),
    unapplied: incomplete ? 'has no matcher' : undefined,
  };
}

function claimsIn({ relation, negated, subject, operand }: AssertionCall, tree: SwiftTree): Claim[] {
  if (subject.length === 0 || operand?.length === 0 || !/^(?:[=<>]|true)/.test(relation)) return [];
  const left = tree.nodeOf(subject);
  if (relation === 'true') return claimsOf(left, negated, tree.view);
  if (!operand) return relation === '==' ? [{ operator: 'null', negated, left }] : [];
  return [claimOf(relation === '===' ? 'is' : relation, negated, left, tree.nodeOf(operand), tree.view)];
}

export function guardsOf({ view, tests }: Pick<FlawContext, 'view' | 'tests'>): Guards {
  return {
    // Anything after the call that should throw may be a helper that fails the test.
    failsWithoutError: ({ node, body }) =>
      !endsTest(node, { tests }) || !/\btry\b/.test(view.text(body.children.at(-1))),
    isSkip: (node) => node.type === 'throw_statement' && /^throw XCTSkip\b/.test(view.text(node)),
  };
}
