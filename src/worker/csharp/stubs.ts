/** How Moq, NSubstitute and FakeItEasy stub things. */
import { memoize } from '../../shared/collections.js';
import { contains } from '../../shared/ranges.js';
import type { Origin, Role, Stubbing } from '../analysis/stubbing.js';
import { childOfType, type Node } from '../parse/tree.js';
import type { Step, Unit } from './file.js';
import { makesMock, WILDCARD } from './mocks.js';
import {
  argumentsOf,
  initialiserOf,
  isCreation,
  isLambda,
  isLiteral,
  memberAround,
  membersOf,
  typeAround,
} from './syntax.js';

/** With these, a mock runs real code for some calls. */
const CALLS_REAL_CODE = /\b(?:CallBase|ForPartsOf|ForTypeForwardingTo|CallsBaseMethods?|CallsWrappedMethod|Wrapping)\b/;
const OWN_SUITE = /\bnamespace\s+(?:Moq|NSubstitute|FakeItEasy)\b/;
const SET_UP = /\[(?:SetUp|TestInitialize)\]|\bInitializeAsync\(/;
const BUILTIN =
  /^(?:It|Arg|A|Times|Task|ValueTask|Guid|DateTime\w*|TimeSpan|CancellationToken|List|Dictionary|HashSet|Array|Enumerable|Console|nameof|(?:Argument\w*|InvalidOperation|NotSupported|Timeout|IO)?Exception)$/;

/** A member of a mock, as a set-up or a verification describes it. */
type Described = { mock: Node; member: Step };

/** Undefined for a file that has no mocks, and for the suite of a mocking library. */
export function stubbingOf(unit: Unit): Stubbing | undefined {
  const { text } = unit.source;
  if (!/Mock|Substitute|Fake/.test(text) || OWN_SUITE.test(text)) return undefined;
  const described = unit.calls.flatMap((step) => describedBy(step, unit) ?? []);
  if (described.length === 0) return undefined;
  const setUpsOf = memoize((type: Node) =>
    membersOf(type).filter(
      (member) =>
        member.type === 'constructor_declaration' ||
        (member.type === 'method_declaration' && SET_UP.test(unit.text(member))),
    ),
  );
  const setUpOf = (test: Node) => setUpsOf(typeAround(test) ?? unit.root);
  return {
    setUpOf,
    roleOf: memoize((node: Node) => roleOf(node, unit)),
    variableOf: (node) => (node.type === 'identifier' ? (unit.locals.lookUp(node) ?? unit.text(node)) : undefined),
    originOf: (name) => originOf(name, unit),
    bindingOf: (node) => {
      const [to, value] = node.children;
      if (to && node.type === 'variable_declarator') return { to, value: initialiserOf(node) };
      if (!to || node.type !== 'assignment_expression' || node.parent?.type === 'initializer_expression')
        return undefined;
      // `this.field` has the field as its only child.
      const target = to.type === 'member_access_expression' && to.children.length === 1 ? (to.children[0] as Node) : to;
      return unit.operatorOf(node) === '=' ? { to: target, value } : undefined;
    },
    partsOf: (node) => {
      const { type, children, parent } = node;
      if (/^(?:argument|cast_expression)$/.test(type)) return children.slice(-1);
      if (type === 'assignment_expression')
        return parent?.type === 'initializer_expression' ? children.slice(1) : 'unknown';
      if (type === 'conditional_access_expression' || isCreation(node)) return 'unknown';
      return type === 'variable_declaration' ? children.slice(1) : type === 'array_type' ? [] : children;
    },
    isIntercepted: (node, test) => {
      const call = unit.step(node);
      const near = [test, ...setUpOf(test)];
      const fields = membersOf(typeAround(test) ?? unit.root).filter(({ type }) => type === 'field_declaration');
      if (!call || [...near, ...fields].some((part) => CALLS_REAL_CODE.test(unit.text(part)))) return false;
      return described.some(
        ({ member }) => near.some((part) => contains(part, member.node)) && describes(member, call, unit),
      );
    },
  };
}

/** A call that differs may be to an overload, which may be an extension method or not virtual. */
function describes(member: Step, call: Step, unit: Unit): boolean {
  const matches = (pattern: Node, at: number): boolean => {
    const given = call.args[at] as Node;
    const text = unit.text(pattern);
    if (!WILDCARD.test(text)) return text === unit.text(given);
    return !isLiteral(given) || /<(?:string|int|long|bool|decimal|double|object)\??>/.test(text);
  };
  const typeArguments = (step: Step) => unit.text(childOfType(step.nameNode.parent, 'type_argument_list'));
  const isNamesake = member.name === call.name && typeArguments(member) === typeArguments(call);
  return isNamesake && member.args.length === call.args.length && member.args.every(matches);
}

function originOf(name: Node, unit: Unit): Origin {
  const text = unit.text(name);
  if (/parameter$/.test(unit.locals.lookUp(name)?.type ?? '')) return { is: 'parameter' };
  const declarator = unit.locals.declaratorOf(name);
  const value = declarator && memberAround(declarator)?.type === 'field_declaration' && initialiserOf(declarator);
  if (value) return { is: 'value', node: value };
  return !declarator && BUILTIN.test(text) ? { is: 'builtin' } : { is: 'real', id: text };
}

function describedBy({ node, name, receiver, args: [first] }: Step, unit: Unit): Described | undefined {
  const inLambda = isLambda(first) ? unit.step(first?.children.at(-1)) : undefined;
  if (/^(?:Setup(?:Sequence|Get)?|Verify(?:Get)?)$/.test(name)) {
    return receiver && inLambda?.receiver?.type === 'identifier' ? { mock: receiver, member: inLambda } : undefined;
  }
  if (name === 'CallTo') return inLambda?.receiver && { mock: inLambda.receiver, member: inLambda };
  if (/^(?:Received|DidNotReceive)(?:WithAnyArgs)?$/.test(name)) {
    const [member] = unit.stepsAfter(node);
    return receiver && member && { mock: receiver, member };
  }
  const member = /^(?:Returns|Throws)(?:Async)?(?:ForAnyArgs)?$/.test(name) ? unit.step(receiver) : undefined;
  const isOfSubstitute =
    member?.receiver && !unit.stepsTo(receiver).some((step) => /^(?:Setup\w*|CallTo|Assert)$/.test(step.name));
  return member?.receiver && isOfSubstitute ? { mock: member.receiver, member } : undefined;
}

function roleOf(node: Node, unit: Unit): Role | undefined {
  const isCall = node.type === 'invocation_expression';
  if ((isCall || isCreation(node)) && makesMock(node, unit)) return { does: 'make', inputs: [] };
  if (isCreation(node)) {
    const declared = node.parent?.type === 'variable_declarator' ? node.parent.parent : undefined;
    const type = (node.type === 'object_creation_expression' ? node : declared)?.children[0];
    const args = [...argumentsOf(node), ...(childOfType(node, 'initializer_expression')?.children ?? [])];
    return type && { does: 'construct', type: type.type === 'generic_name' ? (type.children[0] as Node) : type, args };
  }
  const step = isCall || node.type === 'member_access_expression' ? unit.step(node) : undefined;
  if (!step) return undefined;
  const { name, receiver, args } = step;
  if (!isCall && name === 'Object' && receiver) return { does: 'alias', of: receiver };
  if (name === 'Get' && unit.text(receiver) === 'Mock' && args[0]) return { does: 'alias', of: args[0] };
  if (receiver && /^(?:Invocations|ReceivedCalls)$/.test(name)) return { does: 'record', mock: receiver };

  const chain = unit.stepsTo(node);
  const at = chain.findIndex((link) => describedBy(link, unit));
  const link = chain[at];
  const { mock, member } = (link && describedBy(link, unit)) ?? {};
  if (!link || !mock || !member) return undefined;
  const key = unit.text(member.nameNode.parent?.type === 'generic_name' ? member.nameNode.parent : member.nameNode);
  if (/^(?:Verify|Received|DidNot)/.test(link.name) || /^Must/.test(name)) {
    return { does: 'record', mock, member: key, inputs: member.args.filter((arg) => !WILDCARD.test(unit.text(arg))) };
  }
  const inputs = chain.slice(/^(?:Setup|CallTo)/.test(link.name) ? at + 1 : at).flatMap((each) => each.args);
  return { does: 'configure', mock, member: key, inputs, isProperty: member.node.type !== 'invocation_expression' };
}
