import type { Assertion, Flaw } from '../../shared/facts.js';
import { contains, type Range, touching } from '../../shared/ranges.js';
import { flawAt } from '../flaws/flaw.js';
import { ancestor, childOfType, find, type Node } from '../parse/tree.js';
import type { Runner } from './attributes.js';
import { bodyOf, childrenOfType, isFunction } from './syntax.js';
import type { Unit } from './unit.js';

export interface Surroundings {
  unit: Unit;
  tests: ReadonlySet<Node>;
  assertions: Assertion[];
  directives: Range[];
  runner: Runner | null;
}

const LOGS = /^(?:Write(?:Line)?|Print|Log\w*)$/;
const MAY_ASSERT = /Fail|Throw|Assert|Expect|Verify/;
const ALWAYS_FAILS = /\bFail\w*\(|\bthrow\b|True\(false\b|False\(true\b|That\(false\b/;

/** The stretches of code whose assertions no run gets to, or whose failures no runner sees. */
export function findDeadCode(surroundings: Surroundings): Flaw[] {
  const { unit } = surroundings;
  return [
    ...unit.nodes('return_statement').flatMap((node) => afterReturn(node, surroundings)),
    ...unit.nodes('local_function_statement').flatMap((node) => neverCalled(node, unit)),
    ...unit.nodes('if_statement').flatMap((node) => neverTaken(node, unit)),
    ...unit
      .nodes('try_statement')
      .flatMap((node) => [...swallowed(node, surroundings), ...onlyInCatch(node, surroundings)]),
  ];
}

function afterReturn(exit: Node, { unit, directives }: Surroundings): Flaw[] {
  const block = exit.parent as Node;
  // A local function may be declared anywhere, a label is reached by `goto`, and an `#if` may hide the return.
  const rest = block.children.filter(({ start, type }) => start > exit.start && type !== 'local_function_statement');
  if (block.type !== 'block' || rest.some(({ type }) => type === 'labeled_statement')) return [];
  if (rest.length === 0 || directives.some((directive) => contains(block, directive))) return [];
  const detail = `it follows the \`return\` on line ${unit.source.lineAt(exit.start)}`;
  return rest.map((statement) => flawAt(statement, 'unreachable-assertion', 'span', detail, unit));
}

function neverCalled(local: Node, unit: Unit): Flaw[] {
  const name = unit.nameOf(local);
  const scope = local.parent as Node;
  const elsewhere = unit.text({ ...scope, end: local.start }) + unit.text({ ...scope, start: local.end });
  // The text is asked, since a use under an `#if` may be missing from the tree.
  if (scope.type !== 'block' || elsewhere.split(/[^\p{L}\w]+/u).includes(name)) return [];
  return [flawAt(local, 'unreachable-assertion', 'span', `it is in \`${name}\`, which nothing calls`, unit)];
}

function neverTaken({ children: [condition, then] }: Node, unit: Unit): Flaw[] {
  return then && unit.text(condition) === 'false'
    ? [flawAt(then, 'unreachable-assertion', 'span', 'it is under `if (false)`', unit)]
    : [];
}

function swallowed(attempt: Node, { unit, runner, tests, assertions }: Surroundings): Flaw[] {
  // NUnit records a failure before it throws, so that catching it does not help.
  if (runner !== 'xunit' && runner !== 'mstest') return [];
  const [block, handler] = attempt.children;
  const isPlain = attempt.parent?.parent !== undefined && tests.has(attempt.parent.parent);
  if (!block || handler?.type !== 'catch_clause' || !isPlain || childOfType(handler, 'catch_filter_clause')) return [];
  const caught = unit.typeName(childOfType(handler, 'catch_declaration')?.children[0]);
  // Moq, Shouldly and any helper may throw something else than the runner's own exception.
  const inBlock = touching(assertions, block).filter((assertion) => contains(block, assertion));
  const throwsRunners =
    inBlock.length > 0 && inBlock.every(({ matcher }) => /^(?:\w*Assert|Should\(\))\./.test(matcher));
  const isRunners = caught === (runner === 'xunit' ? 'XunitException' : 'AssertFailedException');
  if (!/^(?:|Exception)$/.test(caught) && !(isRunners && throwsRunners)) return [];
  const onlyLogs = bodyOf(handler)?.children.every(({ children: [call] }) => LOGS.test(unit.step(call)?.name ?? ''));
  // What follows may check how far the block got, and an assertion scope reports when it is disposed.
  const isLast = attempt.parent?.children.at(-1) === attempt;
  if (!onlyLogs || !isLast || /AssertionScope|Assert\.Scope\b/.test(unit.text(attempt.parent))) return [];
  const detail = `the \`catch\` on line ${unit.source.lineAt(handler.start)} takes its failure and does nothing`;
  return [flawAt(block, 'swallowed-failure', 'span', detail, unit)];
}

/** `try { Act(); } catch (E e) { Assert…(e); }` passes when nothing is thrown. */
function onlyInCatch(attempt: Node, { unit, tests, assertions }: Surroundings): Flaw[] {
  const test = ancestor(attempt, isFunction);
  const handlers = childrenOfType(attempt, 'catch_clause');
  if (!test || !tests.has(test) || handlers.length === 0) return [];
  const inHandler = (range: Range) => handlers.some((handler) => contains(handler, range));
  const mayFailInstead = (range: Range) =>
    contains(test, range) &&
    !inHandler(range) &&
    (range.start > attempt.start || range.end < (bodyOf(test)?.start ?? 0));
  const isHelperCall = (node: Node) => {
    const call = node.type === 'invocation_expression' && mayFailInstead(node) ? unit.step(node) : undefined;
    return call !== undefined && (!call.receiver || MAY_ASSERT.test(call.name));
  };
  const throws = (node: Node) => node.type.startsWith('throw_') && mayFailInstead(node);
  if (touching(assertions, test).some(mayFailInstead) || find(test, (node) => isHelperCall(node) || throws(node)))
    return [];
  // A handler that is sure to fail says that nothing may be thrown, as does one that wants the exception to be null.
  const forbidsThrow = (handler: Node) =>
    ALWAYS_FAILS.test(unit.text(handler)) || /(?<!Not(?:Be)?)Null\b/.test(unit.text(handler));
  const detail = `it is only in a \`catch\`, and nothing fails when the \`try\` on line ${unit.source.lineAt(attempt.start)} does not throw`;
  return handlers
    .filter((handler) => !forbidsThrow(handler))
    .map((handler) => flawAt(handler, 'unreachable-assertion', 'span', detail, unit));
}
