/** What Swift's libraries add to the rules, and where they hold them back. */
import type { Assertion } from '../../shared/facts.js';
import { type Check, type Claim, claimOf, claimsOf } from '../analysis/checks.js';
import type { View } from '../analysis/view.js';
import { type Deferral, endsTest, type FlawContext, type Guards, testAround } from '../flaws/context.js';
import { find, type Node } from '../parse/tree.js';
import type { AssertionCall } from './dialects.js';
import { labelled } from './syntax.js';
import type { SwiftTree } from './view.js';

/** What runs a trailing closure on another thread, or at another time. */
const RUNS_LATER =
  /^(?:_ = )?(DispatchQueue(?:\.main|\.global\(.*?\)|\(label:.*?\))\.async(?:After)?|Task(?:\.detached)?|Timer\.scheduledTimer|Thread\.detachNewThread|OperationQueue(?:\.main|\(\))\.addOperation|URLSession\.shared\.dataTask)\s*(?:\(.*\))?\s*$/s;
const VALUE_TYPE = 'U?Int\\d*|Double|Float|Bool|String|Data|Date|UUID|\\[[\\w: ]+\\]';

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
    whyPresent: (_, { operator, left }) => (operator === 'null' ? whyNotNil(left, { view, tests }) : undefined),
    deferralsOf: (statement) => deferralsOf(statement, view),
    isSkip: (node) => node.type === 'throw_statement' && /^throw XCTSkip\b/.test(view.text(node)),
  };
}

function whyNotNil(subject: Node, context: Pick<FlawContext, 'view' | 'tests'>): string | undefined {
  const { view } = context;
  if (view.as('member', subject)?.name === 'isEmpty' && !view.text(subject).includes('?'))
    return '`isEmpty` is never nil';
  const value = view.as('name', subject) && view.scope.valueOf(subject);
  const declaration = value?.parent;
  if (!value || declaration?.type !== 'declaration' || !testAround(declaration, context)) return undefined;
  // A forced or thrown unwrapping is the test's real check.
  if (/!|XCTUnwrap|#require/.test(view.text(value))) return undefined;
  const type = new RegExp(`^(?:let|var) ${view.text(subject)}: (${VALUE_TYPE}) =`).exec(view.text(declaration))?.[1];
  return type && `\`${type}\` is not optional`;
}

function deferralsOf(statement: Node, view: View): Deferral[] {
  const callback = view.as('statement', statement) && find(statement, ({ type }) => type === 'closure');
  const by = callback && RUNS_LATER.exec(view.text({ start: statement.start, end: callback.start }))?.[1];
  const isLast = callback && /^(?:\.resume\(\))?$/.test(view.text({ start: callback.end, end: statement.end }).trim());
  return by && isLast ? [{ callback, by, fate: 'runs-later' }] : [];
}
