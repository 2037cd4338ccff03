/** What C# and its runners add to the rules, and where they hold them back. */
import type { Assertion, Flaw } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';
import { type Check, type Claim, claimOf, claimsOf } from '../analysis/checks.js';
import type { View } from '../analysis/view.js';
import { endsTest, type FlawContext, flawAt, type Guards, type Try } from '../flaws/context.js';
import { ancestor, childOfType, find, type Node } from '../parse/tree.js';
import type { Runner } from './attributes.js';
import { type AssertionCall, ORDERINGS } from './dialects.js';
import type { Unit } from './file.js';
import { deferralsOf, whyNotNull } from './results.js';
import { declaredName, membersOf } from './syntax.js';

/** NFluent's chains, which check nothing until a matcher follows. */
const STARTS_CHAIN = /^Check\.That(?:Code)?$/;
const MAY_ASSERT = /Fail|Throw|Assert|Expect|Verify/;

/** NUnit records a failure before it throws, so that catching it does not help. */
export function failureUnder(runner: Runner | null): Check['failure'] {
  return runner === 'xunit' || runner === 'mstest' ? 'thrown' : 'recorded';
}

export function checkOf(
  call: AssertionCall,
  assertion: Assertion,
  unit: Unit,
  view: View,
  runner: Runner | null,
): Check {
  const { node, matcher, steps, incomplete } = call;
  return {
    node,
    assertion,
    claims: claimsIn(call, unit, view),
    operands: [call.subject, call.expected].filter((operand) => operand !== undefined),
    message: /^\w*Assert\.(?:Is)?NotNull$/.test(matcher) ? steps.at(-1)?.args[1] : undefined,
    failure: failureUnder(runner),
    isStricter: steps.some(({ name }) => name === 'And' || name === 'Within'),
    isMarker: /\.Fail\w*$/.test(matcher),
    isFloating: returnsTask(matcher, unit, runner) && isDropped(node, unit),
    unapplied: incomplete ? (call.call ? 'names no call' : 'has no matcher') : whyNoMatcher(call),
  };
}

/** Every object has these methods, so that they compile at the end of a chain. */
function whyNoMatcher({ matcher, steps, node }: AssertionCall): string | undefined {
  const name = steps.at(-1)?.name ?? '';
  const isOfObject = matcher.startsWith('Should().')
    ? /^(?:Equals|ToString|GetType|GetHashCode)$/.test(name)
    : matcher === 'Assert.ReferenceEquals';
  return isOfObject && node.parent?.type === 'expression_statement'
    ? `ends in \`${name}\`, which is no matcher`
    : undefined;
}

function claimsIn(call: AssertionCall, unit: Unit, view: View): Claim[] {
  const { meaning, negated, matcher, steps, subject, expected, extras = [] } = call;
  if (!subject) return [];
  if (meaning === 'true' || meaning === 'false') return claimsOf(subject, negated !== (meaning === 'false'), view);
  if (meaning === 'null') return [{ operator: 'null', negated, left: subject }];
  const name = matcher.endsWith('.That') ? (steps.at(-1)?.name ?? '') : matcher;
  const ordering = meaning === 'bound' ? ORDERINGS.find(([names]) => names.test(name))?.[1] : undefined;
  const operator = meaning === 'equal' ? '==' : meaning === 'same' ? 'is' : ordering;
  // With a comparer, that is what is tested.
  const hasComparer = extras.some((extra) => /comparer/i.test(unit.text(extra)) && !/string/.test(extra.type));
  return operator && expected && !hasComparer ? [claimOf(operator, negated, subject, expected, view)] : [];
}

function returnsTask(matcher: string, unit: Unit, runner: Runner | null): boolean {
  if (/^Should.*(?:Throw|ThrowExactly|CompleteWithin)Async$|^Assert\.ThatAsync$/.test(matcher)) return true;
  if (/^(?:Verifier\.)?Verify(?:Json|Xml|File)?$/.test(matcher)) return unit.uses(/^Verify[A-Z]/);
  // NUnit's `ThrowsAsync` waits by itself.
  return /^Assert\.Throws\w*Async$/.test(matcher) && (runner === 'xunit' || runner === 'mstest');
}

/** Whether nothing waits for, keeps or returns the value of a call. */
function isDropped(call: Node, unit: Unit): boolean {
  const after = unit.stepsAfter(call);
  if (after.some(({ name }) => !/^(?:With[A-Z]\w*|Where|ConfigureAwait|Use\w+|Scrub\w+)$/.test(name))) return false;
  const chain = after.at(-1)?.node ?? call;
  // The grammar can bind an `await` to the first link alone.
  if (/^await\b/.test(unit.text(chain))) return false;
  const { parent } = chain;
  if (parent?.type === 'arrow_expression_clause') return unit.resultTypeOf(parent.parent as Node) === 'void';
  return parent?.type === 'expression_statement';
}

export function guardsOf(
  unit: Unit,
  { view, tests }: Pick<FlawContext, 'view' | 'tests'>,
  runner: Runner | null,
  variesByBuild: (range: Range) => boolean,
): Guards {
  return {
    variesByBuild,
    // `money != null` and `Assert.NotEqual(null, money)` are how `==` and `Equals` are tested.
    asksEquality: ({ absent }) => absent !== undefined,
    whyPresent: (_, { operator, left, absent }) =>
      operator === 'null' && !absent ? whyNotNull(left, unit) : undefined,
    deferralsOf: (statement) => deferralsOf(statement, unit),
    // `catch (E) { Assert.True(true); }` marks the path that is meant to pass.
    marksPath: ({ node }) => ancestor(node, ({ type }) => type === 'catch_clause') !== undefined,
    // A call without a receiver may be a helper of the test's class or its base.
    failsWithoutError: ({ node: attempt, body }, test) =>
      !!find(test, (node) => {
        if (node.start < attempt.start || (node.start >= body.end && node.start < attempt.end)) return false;
        const call = node.type === 'invocation_expression' ? unit.step(node) : undefined;
        return node.type.startsWith('throw_') || (call && (!call.receiver || MAY_ASSERT.test(call.name)));
      }),
    handlerOfFailures: (attempt, checks) => {
      const test = view.functionAround(attempt.node);
      // An assertion scope reports when it is disposed, and a helper's caller may have opened one.
      const isPlain = tests.has(test) && !/AssertionScope|Assert\.Scope\b/.test(unit.text(test));
      return isPlain && failureUnder(runner) === 'thrown' ? handlerOfFailures(attempt, checks, runner) : undefined;
    },
    isCleanUp: ({ node }) => !endsTest(node, { tests }),
    isLogging: (call) => /^(?:Write(?:Line)?|Print|Log\w*)$/.test(unit.step(call)?.name ?? ''),
    isSkip: (node) =>
      node.type === 'throw_statement' && /^throw new \w*(?:Skip|Ignore|Inconclusive)/.test(unit.text(node)),
  };
}

function handlerOfFailures({ handlers: [handler] }: Try, checks: Check[], runner: Runner | null) {
  if (!handler || childOfType(handler.node, 'catch_filter_clause')) return undefined;
  // Moq, Shouldly and any helper may throw something else than the runner's own exception.
  const throwsRunners =
    checks.length > 0 && checks.every(({ assertion }) => /^(?:\w*Assert|Should\(\))\./.test(assertion.matcher));
  const runners = runner === 'xunit' ? 'XunitException' : 'AssertFailedException';
  return handler.caught.some((type) => type === 'Exception' || (type === runners && throwsRunners))
    ? handler
    : undefined;
}

/** Mistakes that weaken a test and leave it able to fail. */
export function findLanguageFlaws(tests: Set<Node>, written: AssertionCall[], unit: Unit, view: View): Flaw[] {
  const asyncVoids = [...tests]
    .filter((method) => unit.has(method, /^async$/) && unit.resultTypeOf(method) === 'void')
    .map((method) => {
      const detail = `\`${unit.nameOf(method)}\` is \`async void\`, which not every runner waits for`;
      return flawAt(declaredName(method) ?? method, 'unawaited-assertion', 'nothing', detail, view);
    });
  const MISBOUND = /\.Not\.(?:Null\.Or\.(?:Empty|WhiteSpace)|Empty\.Or\.Null)$/;
  const misbound = written
    .filter(({ steps }) => MISBOUND.test(steps.map(({ name }) => name).join('.')))
    .map(({ node }) => {
      const detail = `\`Not\` binds tighter than \`Or\`, so ${view.quote(node)} lets an empty value pass`;
      return flawAt(node, 'always-true', 'nothing', detail, view);
    });
  const unfinished = unit.calls
    .filter(
      ({ node, name, receiver }) =>
        node.parent?.type === 'expression_statement' && STARTS_CHAIN.test(`${unit.typeName(receiver)}.${name}`),
    )
    .map(({ node }) => flawAt(node, 'incomplete-assertion', 'span', `${view.quote(node)} has no matcher`, view));
  return [...asyncVoids, ...misbound, ...unfinished];
}

/** A class that is marked as a suite, and has no members, no base and no other part. */
export function findEmptySuites(unit: Unit): Node[] {
  return unit.types.filter(
    (type) =>
      membersOf(type).length === 0 &&
      /^\[(?:TestFixture|TestClass)\][^#:]*$/.test(unit.text(type)) &&
      !unit.has(type, /^(?:partial|abstract)$/) &&
      !/Base/.test(unit.nameOf(type)),
  );
}
