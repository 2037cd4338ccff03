/** Checks that no passing run reaches. */
import type { Flaw } from '../../../shared/facts.js';
import { contains, type Range } from '../../../shared/ranges.js';
import { flawAt, quoted } from '../../flaws/flaw.js';
import { childOfType, find, type Node } from '../../parse/tree.js';
import type { Check } from '../checks.js';
import { truthOf } from '../constants.js';
import { caughtBy, handlersOf } from '../handlers.js';
import { isSkip } from '../skips.js';
import { expressionOf, isLiteral, ownerOf, unwrap } from '../syntax.js';
import { type Flow, JUMP } from './flow.js';

export function afterJump({ children, end }: Node, flow: Flow): Flaw | undefined {
  const exits = (statement: Node): boolean =>
    /^(?:sys\.exit|os\._exit)$/.test(flow.script.called(expressionOf(statement)));
  const index = children.findIndex((statement) => JUMP.test(statement.type) || exits(statement));
  const [jump, next] = index < 0 ? [] : children.slice(index);
  if (!jump || !next || isSkip(jump, flow.script)) return undefined;
  const where = `${quoted(jump, flow.script)} on line ${flow.script.source.lineAt(jump.start)}`;
  return unreachable({ start: next.start, end }, `nothing runs after ${where}`, flow);
}

export function neverEntered(block: Node, flow: Flow): Flaw | undefined {
  const { type, children } = block.parent as Node;
  const head = children[type === 'for_statement' ? 1 : 0];
  if (!head || !/^(?:if|while|for)_statement$|^elif_clause$/.test(type) || !isLiteral(head)) return undefined;
  if (truthOf(unwrap(head), flow.script) !== false) return undefined;
  const detail = `${quoted(head, flow.script)} is always ${type === 'for_statement' ? 'empty' : 'false'}`;
  return unreachable(block, detail, flow);
}

/** `try: act()` with the test's only checks in the `except`, so that it passes when nothing is raised. */
export function onlyOnError(statement: Node, flow: Flow): Flaw | undefined {
  const { script } = flow;
  const handlers = handlersOf(statement);
  const [first] = handlers;
  if (!first || !flow.module.isInTest(statement) || childOfType(statement, 'else_clause')) return undefined;
  const range = { start: first.start, end: (handlers.at(-1) as Node).end };
  const test = ownerOf(statement) as Node;
  const checks = flow.checksIn(test);
  // A handler that rules one error out, or carries on after it, tolerates the error and does not demand it.
  const demandsError = ({ node, isMarker, claims, negated }: Check): boolean =>
    contains(range, node) &&
    !isMarker &&
    !negated &&
    !claims.some((claim) => claim.negated && claim.operator !== 'none');
  const carriesOn = (node: Node): boolean => /^(?:break|continue)_/.test(node.type) || isSkip(node, script);
  if (checks.length === 0 || !checks.every(demandsError) || handlers.some((each) => find(each, carriesOn)))
    return undefined;
  const body = statement.children[0] as Node;
  const mustRaise = (node: Node): boolean =>
    node.type === 'raise_statement' || (node.type === 'binary_operator' && /\/\s*0$/.test(script.text(node)));
  const isFallback = handlers.some((each) => caughtBy(each, script).includes('AssertionError'));
  if (isFallback || find(body, mustRaise) || flow.callsHelper(body)) return undefined;
  const detail = `the test asserts only in \`except\`, and passes when ${quoted(body.children.at(-1), script)} raises nothing`;
  return flawAt(range, 'unreachable-assertion', 'span', detail, script);
}

/** `self.fail("not reached")` is meant to be unreachable. */
function unreachable(range: Range, detail: string, flow: Flow): Flaw | undefined {
  const checks = flow.checksIn(range);
  if (checks.length > 0 && checks.every(({ isMarker }) => isMarker)) return undefined;
  return flawAt(range, 'unreachable-assertion', 'span', detail, flow.script);
}
