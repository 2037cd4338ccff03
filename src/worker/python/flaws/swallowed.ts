/** Failures that never reach the runner. */
import type { Flaw } from '../../../shared/facts.js';
import { contains } from '../../../shared/ranges.js';
import { flawAt, quoted } from '../../flaws/flaw.js';
import { childOfType, find, type Node } from '../../parse/tree.js';
import type { Check } from '../checks.js';
import { catches, caughtBy, handlersOf, recordsFailure } from '../handlers.js';
import { isSkip } from '../skips.js';
import { argumentsOf, bodyOf, expressionOf, isFiller, managersOf, ownerOf, ownNodes } from '../syntax.js';
import { type Flow, JUMP } from './flow.js';

const ONLY_TELLS = /^(?:print|pprint\.\w+|logging\.\w+|traceback\.print_\w+)$/;

export function swallowed(statement: Node, flow: Flow): Flaw | undefined {
  const { script } = flow;
  const body = statement.children[0] as Node;
  const handler = handlersOf(statement).find((each) => catches(caughtBy(each, script), 'AssertionError'));
  // With an `else`, or a way out of the body, what follows can tell that the body failed.
  if (!handler || childOfType(statement, 'else_clause') || leavesTrace(statement, flow)) return undefined;
  const skips = bodyOf(handler).some((each) => isSkip(expressionOf(each) ?? each, script));
  const isLast = statement.parent?.children.at(-1) === statement && statement.parent.parent === ownerOf(statement);
  if (!skips && !bodyOf(handler).every((each) => doesNothing(each, isLast, flow))) return undefined;
  const clause = quoted({ start: handler.start, end: childOfType(handler, 'block')?.start ?? handler.end }, script);
  const detail = `${clause.replace(/\s*:[^:]*`$/, '`')} ${skips ? 'turns a failure into a skip' : 'discards a failure'}`;
  return swallowing(body, caughtBy(handler, script), detail, flow);
}

export function suppressed(statement: Node, flow: Flow): Flaw | undefined {
  const { script } = flow;
  const manager = managersOf(statement).find((each) => script.called(each) === 'contextlib.suppress');
  const caught = argumentsOf(manager).map((each) => script.nameOf(each).last);
  const body = childOfType(statement, 'block');
  if (!body || !catches(caught, 'AssertionError')) return undefined;
  return swallowing(body, caught, `${quoted(manager, script)} discards a failure`, flow);
}

/** The body jumps out, or sets something after a check that the code behind it reads. */
function leavesTrace(statement: Node, flow: Flow): boolean {
  const { script } = flow;
  const body = statement.children[0] as Node;
  if (ownNodes(body, ({ type }) => JUMP.test(type) && type !== 'raise_statement').length > 0) return true;
  const firstCheck = flow.checksIn(body)[0]?.node.start ?? body.start;
  const isReadLater = (node: Node): boolean => {
    const binding = node.type === 'identifier' && node.start >= firstCheck ? script.scopes.lookUp(node) : undefined;
    const isChanged =
      script.scopes.targets.has(node) || /^\.(?:append|add)\(/.test(script.source.text.slice(node.end, node.end + 8));
    return !!binding && isChanged && script.usesOf(binding).some((use) => !contains(statement, use));
  };
  return find(body, isReadLater) !== undefined;
}

function doesNothing(statement: Node, mayReturn: boolean, flow: Flow): boolean {
  if (statement.type === 'return_statement') return mayReturn && flow.module.isInTest(statement);
  if (isFiller(statement) || statement.type === 'print_statement') return true;
  if (statement.type === 'continue_statement') return true;
  const call = expressionOf(statement);
  if (call?.type !== 'call') return false;
  const { qualified, binding, steps } = flow.script.calleeOf(call);
  return ONLY_TELLS.test(qualified) || /^_?log(?:ger)?$/i.test(steps.at(-2) ?? binding?.name ?? '');
}

function swallowing(body: Node, caught: string[], detail: string, flow: Flow): Flaw | undefined {
  const { script } = flow;
  if (find(body, (node) => recordsFailure(node, script))) return undefined;
  const checks = flow.checksIn(body);
  // What `pytest.fail` and `pytest.raises` raise is no `Exception`, and what a `raise` raises may be no AssertionError.
  const escapes = ({ node, matcher }: Check): boolean =>
    script.called(node).startsWith('pytest.') ||
    (matcher === 'raise' && !catches(caught, node.children[0] ? script.calleeOf(node.children[0]).last : ''));
  if (!caught.includes('BaseException') && checks.some(escapes)) return undefined;
  // Without a check of its own, this is clean-up or a probe, unless it is all that the test does.
  const test = ownerOf(body);
  const isWholeTest = flow.module.isTest(test) && bodyOf(test).filter((each) => !isFiller(each)).length === 1;
  if (checks.length === 0 && !isWholeTest && !flow.callsHelper(body)) return undefined;
  return flawAt(body, 'swallowed-failure', 'span', detail, script);
}
