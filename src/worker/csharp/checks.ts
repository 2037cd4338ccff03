import { type Node, unwrap } from '../parse/tree.js';
import { type AssertionCall, type Meaning, meaningOf } from './dialects.js';
import type { Step, Unit } from './file.js';
import { mockCheckOf } from './mocks.js';
import { isLambda, isLiteral, typeAround } from './syntax.js';

const ASSERT_CLASS = /^(?:Classic|Collection|String|File|Directory)?Assert$/;
/** Members of `Assert` that group assertions or end a test without a verdict. */
const NO_CHECK = /^(?:Multiple(?:Async)?|EnterMultipleScope|Scope|Ignore|Inconclusive|Skip\w*)$/;
const UNKNOWN = { meaning: 'other', negated: false } as const;
const TAKES_TWO = new Set<Meaning>(['equal', 'same', 'partial', 'bound', 'length']);

export function findChecks(unit: Unit): AssertionCall[] {
  return unit.calls.flatMap((call) => {
    if (isOnAssert(call, unit)) return NO_CHECK.test(call.name) ? [] : [assertCheck(call, unit)];
    if (call.name === 'Should' && call.receiver && call.args.length === 0) return fluentChecks(call, unit);
    return mockCheckOf(call, unit) ?? shouldlyCheck(call, unit) ?? snapshotCheck(call, unit) ?? [];
  });
}

/** `Assert.Name(…)`, however the class is spelt, and `Name(…)` where that can only come from it. */
export function isOnAssert({ node, name, receiver }: Step, unit: Unit): boolean {
  // `using Assert = Shim` is as good as `using Claim = Assert`.
  const isAssert = ASSERT_CLASS.test(unit.typeName(receiver)) || /^Assert$|\bAssert\.That$/.test(unit.text(receiver));
  if (receiver) return isAssert;
  if (!(meaningOf(name) || name === 'That') || isOwn(name, node, unit)) return false;
  const type = typeAround(node);
  const opened = [...unit.staticUsings, ...(type ? unit.basesOf(type) : [])];
  // A `global using static` is in another file.
  const isTelling = /^(?:That|Are\w+|(?:Is)?(?:Not)?(?:Equal|Same|Null|True|False|Empty)|Throws\w*)$/.test(name);
  return opened.some((each) => ASSERT_CLASS.test(each)) || (isTelling && isStatement(node));
}

function isOwn(name: string, call: Node, unit: Unit): boolean {
  const callee = call.children[0] as Node;
  return unit.membersNamed(name, call).length > 0 || unit.locals.lookUp(callee) !== undefined;
}

export function isStatement({ parent }: Node): boolean {
  if (parent?.type === 'await_expression') return isStatement(parent);
  return parent?.type === 'expression_statement' || parent?.type === 'arrow_expression_clause';
}

function assertCheck(call: Step, unit: Unit): AssertionCall {
  const { node, name, args, receiver } = call;
  const steps = unit.stepsTo(node);
  const matcher = `${unit.typeName(receiver) || 'Assert'}.${name}`;
  if (name === 'That' || name === 'ThatAsync') return { node, matcher, ...constraintOf(call, steps, unit) };
  const sense = meaningOf(name) ?? UNKNOWN;
  const [first, second, ...extras] = args;
  if (!TAKES_TWO.has(sense.meaning) || !second || /Single|Zero/.test(name)) {
    return { node, matcher, steps, ...sense, subject: first };
  }
  // Most want the expected value first, and people often put it second all the same.
  const isSwapped = sense.meaning === 'equal' && isLiteral(second) && !isLiteral(first as Node);
  const subjectFirst = isSwapped || sense.meaning === 'bound' || /^(?:All|Collection)$/.test(name) || isLambda(second);
  const [subject, expected] = subjectFirst ? [first, second] : [second, first];
  return { node, matcher, steps, ...sense, subject, expected, extras };
}

/** NUnit's `That(x, Is.Not.EqualTo(y))`, TUnit's `That(x).IsEqualTo(y)`, or a bare condition. */
function constraintOf(call: Step, own: Step[], unit: Unit): Omit<AssertionCall, 'node' | 'matcher'> {
  const [subject, second] = call.args;
  const chained = unit.stepsAfter(call.node);
  const constraint = chained.length > 0 ? chained : unit.stepsTo(second);
  const steps = [...own, ...constraint];
  const isMessage = !second || /string/.test(second.type);
  if (constraint.length === 0) return { steps, subject, ...UNKNOWN, meaning: isMessage ? 'true' : 'other' };

  const names = constraint.map(({ name }) => name);
  const index = names.findIndex((name) => !/^(?:Is|Has|Does|Not|No)$/.test(name));
  const sense = meaningOf(names[index] ?? '') ?? (names[0] === 'Has' ? { ...UNKNOWN, meaning: 'partial' } : UNKNOWN);
  const negated = names.slice(0, index).some((name) => name === 'Not' || name === 'No') !== sense.negated;
  const [expected, ...extras] = constraint.slice(index).flatMap(({ args }) => args);
  // Alternatives and further conditions make it more than its first word says.
  const meaning = names.includes('Or') || (names.includes('And') && negated) ? 'other' : sense.meaning;
  return { steps, subject, expected, extras, meaning: meaning as Meaning, negated };
}

/** `x.Should().Be(y).And.NotBe(z)` is two checks. */
function fluentChecks(should: Step, unit: Unit): AssertionCall[] {
  const subject = unwrap(should.receiver as Node);
  const after = unit.stepsAfter(should.node);
  const next = after.findIndex(({ name }) => name === 'Should' || name === 'Which' || name === 'Subject');
  const chain = next < 0 ? after : after.slice(0, next);
  const matchers = chain.filter((_, index) => index === 0 || chain[index - 1]?.name === 'And');
  const steps = [should, ...chain];
  if (matchers.length === 0) {
    const incomplete = after.length === 0 && isStatement(should.node);
    return [{ node: should.node, matcher: 'Should', steps, subject, incomplete, ...UNKNOWN }];
  }
  return matchers.map(({ node, name, args: [expected, ...extras] }) => {
    return { node, matcher: `Should().${name}`, steps, subject, expected, extras, ...(meaningOf(name) ?? UNKNOWN) };
  });
}

function shouldlyCheck(call: Step, unit: Unit): AssertionCall | undefined {
  const { node, name, receiver, args } = call;
  if (!receiver) return undefined;
  const sense = meaningOf(name);
  if (unit.typeName(receiver) === 'Should' && receiver.type !== 'invocation_expression') {
    return { node, matcher: `Should.${name}`, steps: unit.stepsTo(node), subject: args[0], ...(sense ?? UNKNOWN) };
  }
  // Production code has predicates such as `ShouldRetry`, whose result is used.
  if (!/^Should[A-Z]/.test(name) || !(sense || isStatement(node))) return undefined;
  const [expected, ...extras] = args;
  return { node, matcher: name, steps: [call], subject: unwrap(receiver), expected, extras, ...(sense ?? UNKNOWN) };
}

/** Verify, ApprovalTests and Snapshooter. */
function snapshotCheck(call: Step, unit: Unit): AssertionCall | undefined {
  const { node, name, receiver, args } = call;
  const matcher = receiver ? `${unit.typeName(receiver)}.${name}` : name;
  const isBare = /^Verify(?:Json|Xml|File|Directory|Tuple)?$/.test(matcher) && !isOwn(name, node, unit);
  const isSnapshot =
    /^(?:Verifier\.Verify(?:Json|Xml|File)?|Approvals\.Verify\w*|Snapshot\.Match)$|\.MatchSnapshot$/.test(matcher) ||
    (isBare && (unit.uses(/^Verify[A-Z]/) || node.parent?.type !== 'expression_statement'));
  if (!isSnapshot) return undefined;
  return { node, matcher, steps: [call], subject: args[0], meaning: 'snapshot', negated: false };
}
