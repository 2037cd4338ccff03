import type { Assertion, Mock } from '../../shared/facts.js';
import { find, type Node } from '../parse/tree.js';
import type { AssertionCall } from './dialects.js';
import type { Step, Unit } from './file.js';
import { argumentsOf, initialiserOf, isCreation, isLambda } from './syntax.js';

const FACTORY = /^(?:Mock\.(?:Of|Create)|Substitute\.For\w*|A\.Fake|MockRepository\.Generate\w+)$/;
export const WILDCARD = /^(?:It\.IsAny|Arg\.Any|A<.*>\.(?:_|Ignored)$|default\b)/;

export function findMocks(unit: Unit): Mock[] {
  const made = [...unit.creations, ...unit.nodes('invocation_expression')].filter((node) => makesMock(node, unit));
  return made.map(({ start }) => ({ kind: 'stub', start, line: unit.source.lineAt(start) }));
}

export function makesMock(node: Node, unit: Unit): boolean {
  if (isCreation(node)) return unit.createdType(node) === 'Mock';
  const call = unit.step(node);
  return call !== undefined && FACTORY.test(`${unit.typeName(call.receiver)}.${call.name}`);
}

/** A check of what a mock recorded, in Moq, NSubstitute, FakeItEasy, Rhino Mocks or Machine.Fakes. */
export function mockCheckOf(step: Step, unit: Unit): AssertionCall | undefined {
  const { node, name, receiver } = step;
  if (!receiver) return undefined;
  const check = (call: Assertion['call'], steps: Step[], more: Partial<AssertionCall> = {}): AssertionCall => {
    const negated = /DidNot|MustNot|WasNot/.test(name);
    return { node: steps.at(-1)?.node ?? node, matcher: name, meaning: 'other', negated, steps, call, ...more };
  };

  if (/^(?:Received|DidNotReceive)(?:WithAnyArgs)?$/.test(name)) {
    const member = unit.stepsAfter(node).slice(0, 1);
    const isCounted = step.args.length > 0 || name.startsWith('DidNot');
    const given = name.endsWith('AnyArgs') ? [] : (member[0]?.args ?? []);
    const incomplete = node.parent?.type === 'expression_statement';
    // Production code may have a `Received(message)` of its own.
    if (incomplete && !unit.uses(/^NSubstitute\b/) && !isMock(receiver, unit)) return undefined;
    return check(exactness(given, isCounted, unit), [step, ...member], { incomplete });
  }
  if (name === 'InOrder' && unit.typeName(receiver) === 'Received') return check('with', [step]);
  if (/^(?:Must(?:Not)?HaveHappened\w*|AssertWas(?:Not)?Called)$/.test(name)) {
    const chain = unit.stepsTo(node);
    const pattern = chain.flatMap(({ args }) => args).find(isLambda);
    const isCounted = name !== 'MustHaveHappened' || step.args.length > 0;
    return check(exactness(argumentsIn(pattern), isCounted, unit), chain.slice(-2));
  }
  if (/^Was(?:Not)?ToldTo$/.test(name)) {
    const count = unit.stepsAfter(node).slice(0, 1);
    const isCounted = count.length > 0 || name === 'WasNotToldTo';
    return check(exactness(argumentsIn(step.args.find(isLambda)), isCounted, unit), [step, ...count]);
  }
  if (!isMoqVerify(step, unit)) return undefined;
  const isCounted = name === 'VerifyNoOtherCalls' || step.args.some((arg) => /\bTimes\./.test(unit.text(arg)));
  // Without an expression it checks the set-ups, which say what the calls must be.
  const pattern = step.args.find(isLambda);
  return check(pattern ? exactness(argumentsIn(pattern), isCounted, unit) : isCounted ? 'counted' : 'with', [step]);
}

function isMoqVerify({ name, receiver, args }: Step, unit: Unit): boolean {
  if (/^Verify(?:All|NoOtherCalls|Get|Set|Add|Remove|AllExpectations)$/.test(name)) {
    return unit.typeName(receiver) !== 'Approvals';
  }
  if (name !== 'Verify' || !receiver) return false;
  if (isMock(receiver, unit) || args.some((arg) => unit.text(arg).startsWith('Times.'))) return true;
  // The mock may be a field of a base class.
  return isLambda(args[0]) && unit.uses(/^Moq\b/);
}

function isMock(node: Node, unit: Unit): boolean {
  const declarator = unit.locals.declaratorOf(node);
  const value = declarator && initialiserOf(declarator);
  const isDeclaredMock = /^Mock(?:Repository)?$/.test(unit.typeName(declarator?.parent?.children[0]));
  const isNamedMock = /mock/i.test(unit.stepsTo(node)[0]?.name ?? '') || /mock/i.test(unit.typeName(node));
  return isDeclaredMock || isNamedMock || (value !== undefined && makesMock(value, unit));
}

/** The arguments of the call that `mock => mock.Name(…)` describes. */
function argumentsIn(pattern: Node | undefined): Node[] {
  const body = pattern?.children.at(-1);
  return body?.type === 'assignment_expression' ? body.children.slice(1) : argumentsOf(body);
}

function exactness(given: Node[], isCounted: boolean, unit: Unit): Assertion['call'] {
  if (given.some((arg) => !WILDCARD.test(unit.text(arg)))) return 'with';
  return isCounted ? 'counted' : 'bare';
}

/** How an ordinary assertion looks at a mock's record of calls, if it does. */
export function recordCheckOf({ subject, meaning, negated }: AssertionCall, unit: Unit): Assertion['call'] {
  const chain = unit.stepsTo(subject && unit.locals.valueOf(subject));
  const isRecord = ({ name, receiver }: Step) =>
    name === 'ReceivedCalls' ||
    (name === 'GetCalls' && unit.typeName(receiver) === 'Fake') ||
    (name === 'Invocations' && receiver !== undefined && isMock(receiver, unit));
  if (!chain.some(isRecord)) return undefined;
  if (meaning === 'empty' && negated) return 'bare';
  return chain.some(({ name }) => /Arguments$/.test(name)) ? 'with' : 'counted';
}

/** The names in `mock.Setup(m => m.Validate())` and the like, which describe a call and make none. */
export function describedCalls(unit: Unit, checks: AssertionCall[]): Node[] {
  const setUps = unit.calls.filter(({ name }) => /^(?:Setup(?:Sequence|Get|Set)?|CallTo|When)$/.test(name));
  const verifications = checks.filter(({ call }) => call).flatMap(({ steps }) => steps);
  const inLambdas = [...setUps, ...verifications].map(({ args }) => args.find(isLambda)?.children.at(-1));
  const stubbed = unit.calls.filter(({ name }) => /^Returns(?:ForAnyArgs)?$/.test(name)).map((call) => call.receiver);
  return [...inLambdas, ...stubbed].flatMap((node) => unit.step(node)?.nameNode ?? []);
}

/** The `MockBehavior.Strict` in a stretch of code. Such a mock fails on any call that was not set up. */
export function strictMockIn(node: Node, unit: Unit): Node | undefined {
  return find(node, (each) => each.type === 'member_access_expression' && unit.text(each) === 'MockBehavior.Strict');
}
