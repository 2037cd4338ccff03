import { find, type Node } from '../parse/tree.js';
import type { Check, Claim } from './checks.js';
import { expectsError } from './flaws/expects-error.js';
import type { Script } from './script.js';
import {
  argumentsOf,
  expressionOf,
  isLiteral,
  isSameExpression,
  ownerOf,
  statementOf,
  unwrap,
  withoutAwait,
} from './syntax.js';

/** Calls that give something else each time, so that two of them are two values. */
const CONSUMES =
  /^(?:a?next|__a?next__|pop\w*|read(?:line|lines|into|1)?|recv\w*|send|get_nowait|fetch(?:one|many)|rand\w*|uuid[14]|now|time)$/;

/** The expression that an equality has on both sides, directly or through a variable that was set just before. */
export function selfComparisonOf({ node, claims }: Check, checks: Check[], script: Script): string | undefined {
  for (const claim of claims) {
    const repeated = repeatedIn(claim, node, script);
    if (repeated && !expectsError(node, script) && !isToldApart(repeated, checks, script))
      return script.source.quote(repeated);
  }
  return undefined;
}

/** `a == a` beside `a != b`, or `f(1) == f(1)` beside `f(1) < f(2)`, tests an operator, whatever the test is called. */
function isToldApart(operand: Node, checks: Check[], script: Script): boolean {
  const isSame = (a: Node, b: Node): boolean => isSameExpression(a, b, script.source);
  const isMadeAlike = (side: Node): boolean =>
    side.type === 'call' && operand.type === 'call' && isSame(side.children[0] as Node, operand.children[0] as Node);
  const tellsApart = ({ operator, negated, left, right }: Claim): boolean => {
    if (!right || isLiteral(left) || isLiteral(right)) return false;
    const differs = operator === '==' && negated;
    if (operand.type !== 'call') return differs && isSame(left, operand) !== isSame(right, operand);
    return (differs || /[<>]/.test(operator)) && isMadeAlike(left) && isMadeAlike(right);
  };
  const owner = ownerOf(operand);
  return checks.some(({ node, claims }) => claims.some(tellsApart) && ownerOf(node) === owner);
}

function repeatedIn({ operator, negated, left, right }: Claim, check: Node, script: Script): Node | undefined {
  if (negated || !right || (operator !== '==' && operator !== 'is')) return undefined;
  const [a, b] = [left, right].map((side) => withoutApprox(side, script)) as [Node, Node];
  if (isSameExpression(a, b, script.source)) return isOneValue(a, operator, script) ? a : undefined;
  if (operator === 'is') return undefined;
  const recomputed = wasJustSetTo(a, b, check, script) ? b : wasJustSetTo(b, a, check, script) ? a : undefined;
  return recomputed && isOneValue(recomputed, operator, script) ? recomputed : undefined;
}

function withoutApprox(side: Node, script: Script): Node {
  return (script.called(side) === 'pytest.approx' && argumentsOf(side)[0]) || side;
}

function isOneValue(expression: Node, operator: string, script: Script): boolean {
  const isCall = (node: Node): boolean => node.type === 'call';
  // `get() is get()` holds only if the result is kept, which is a real claim. A property is a call too.
  if (operator === 'is' && (expression.type === 'attribute' || find(expression, isCall))) return false;
  // So is that two objects built alike are equal, or hash alike.
  const outermost = withoutAwait(expression);
  if (isCall(outermost) && /^(?:[A-Z]\w*|hash|id)$/.test(script.calleeOf(outermost).last)) return false;
  return !find(expression, (node) => isCall(node) && CONSUMES.test(script.calleeOf(node).last));
}

function wasJustSetTo(variable: Node, expression: Node, check: Node, script: Script): boolean {
  if (variable.type !== 'identifier' || expression.type === 'identifier' || isLiteral(expression)) return false;
  const statement = statementOf(check);
  const siblings = statement.parent?.children ?? [];
  const previous = expressionOf(siblings[siblings.indexOf(statement) - 1]);
  const name = script.text(variable);
  if (previous?.type !== 'assignment' || script.text(previous.children[0]) !== name) return false;
  // `x = f(x)` and then `x == f(x)` says that `f` is idempotent.
  const feedsItself = find(expression, (node) => script.isRead(node) && script.text(node) === name);
  return !feedsItself && isSameExpression(unwrap(previous.children.at(-1) as Node), expression, script.source);
}
