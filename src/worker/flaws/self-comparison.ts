import type { Check, Claim } from '../analysis/checks.js';
import { find, type Node } from '../parse/tree.js';
import type { FlawContext } from './context.js';

/** The expression that an equality has on both sides, directly or through a variable that was set just before. */
export function selfComparisonOf({ node, claims }: Check, context: FlawContext): string | undefined {
  const { view, guards } = context;
  const hasEffect = (part: Node) => view.as('assign', part) || part.type.startsWith('yield');
  for (const claim of claims) {
    const repeated = repeatedIn(claim, node, context);
    if (!repeated || find(repeated, hasEffect) || guards.mayDifferFromItself?.(repeated)) continue;
    if (!guards.expectsError?.(node)) return view.source.quote(repeated);
  }
  return undefined;
}

function repeatedIn(claim: Claim, check: Node, context: FlawContext): Node | undefined {
  const { view, guards } = context;
  const { operator, negated, mayRepeat, left, right } = claim;
  if (negated || mayRepeat || !right || (operator !== '==' && operator !== 'is')) return undefined;
  const [a, b] = [left, right].map((side) => guards.comparedValue?.(side) ?? side) as [Node, Node];
  const repeated = view.isSame(a, b) ? a : (recomputed(a, b, check, context) ?? recomputed(b, a, check, context));
  // That two reads give one object is how a cache or a singleton is tested.
  return operator === '==' || view.as('name', repeated) ? repeated : undefined;
}

/** Gives `other` if the statement before the check put that same expression in `variable`. */
function recomputed(variable: Node, other: Node, check: Node, { view, guards }: FlawContext): Node | undefined {
  if (!view.as('name', variable) || guards.isRestatement?.(other)) return undefined;
  let statement = check;
  while (statement.parent && !view.as('block', statement.parent)) {
    statement = statement.parent;
    if (view.as('function', statement)) return undefined;
  }
  if (statement !== check && !view.as('statement', statement) && !view.as('jump', statement)) return undefined;
  const steps = statement.parent?.children ?? [];
  const before = steps[steps.indexOf(statement) - 1];
  const { to, value } = view.as('assign', view.as('statement', before)?.expression ?? before) ?? {};
  if (!to || !value || !view.isSame(to, variable) || !view.isSame(value, other)) return undefined;
  // `x = f(x)` and then `x == f(x)` says that `f` is idempotent.
  const isProperty = (node: Node) => view.as('member', node.parent) && node.parent?.children[0] !== node;
  const feedsItself = find(other, (node) => view.isSame(node, variable) && !isProperty(node));
  return feedsItself || guards.variesByBuild?.({ start: value.end, end: check.start }) ? undefined : other;
}
