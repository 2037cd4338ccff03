/** Assertions that hold whatever the code under test does. */
import { type Check, type Claim, COMPARISON, claimsOf, ONLY_CONSTANTS } from '../analysis/checks.js';
import { apply, constantOf, isAbsent, truthOf } from '../analysis/constants.js';
import type { View } from '../analysis/view.js';
import type { FlawContext } from './context.js';
import { whyAlreadyCalled } from './presence.js';

const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const NEGATED: Record<string, string> = { '<': '>=', '<=': '>', '>': '<=', '>=': '<' };

export function whyAlwaysTrue(check: Check, context: FlawContext): string | undefined {
  const { view, guards } = context;
  const why =
    check.vacuous ??
    (check.isStricter ? undefined : whyAllHold(check.claims, context)) ??
    whyAlreadyCalled(check, context);
  if (!why || guards.expectsError?.(check.node)) return undefined;
  if (why !== ONLY_CONSTANTS) return `${view.quote(check.node)} always holds, as ${why}`;
  return guards.marksPath?.(check) ? undefined : `${view.quote(check.node)} involves no value that the code decides`;
}

function whyAllHold(claims: Claim[], context: FlawContext): string | undefined {
  const reasons = claims.map((claim) => whyHolds(claim, context));
  return reasons.every(Boolean) ? reasons[0] : undefined;
}

function whyHolds(claim: Claim, context: FlawContext): string | undefined {
  const { view } = context;
  const { operator, negated, left, right, absent } = claim;
  const a = constantOf(left, view);
  const b = a && constantOf(right, view);
  if (a && operator === 'truth') return Boolean(a.value) !== negated ? ONLY_CONSTANTS : undefined;
  if (a && operator === 'null') {
    const isMeant = isAbsent(a.value) && (absent ?? String(a.value)) === String(a.value);
    return isMeant !== negated ? ONLY_CONSTANTS : undefined;
  }
  if (a && b) return apply(a.value, operator, b.value) === !negated ? ONLY_CONSTANTS : undefined;
  if (operator === 'null') return negated ? whyPresent(claim, context) : undefined;
  if (operator !== 'truth') return whyBounded(claim, view) ?? (negated ? undefined : whyRelated(claim, view));
  if (truthOf(left, view) === !negated) return `${view.quote(view.resolve(left))} is always ${!negated}`;
  return negated ? undefined : (whyPresent(claim, context) ?? whyEitherHolds(claim, context));
}

function whyPresent(claim: Claim, { view, guards }: FlawContext): string | undefined {
  const value = view.resolve(claim.left);
  const made = claim.operator === 'null' && !guards.asksEquality?.(claim) && view.as('new', value);
  if (made) return `its subject is ${made.what}`;
  // Only JavaScript's `undefined` is sure not to come of an overloaded comparison.
  const isBoolean = claim.absent === 'undefined' && COMPARISON.test(view.as('binary', value)?.op ?? '');
  if (isBoolean) return 'a comparison gives true or false';
  const isPending = view.as('call', value) && view.scope.callsAsync?.(value);
  return isPending ? `${view.quote(value)} is asynchronous and is not awaited` : guards.whyPresent?.(value, claim);
}

/** One side of an `or` always holds, or each is the opposite of the other. */
function whyEitherHolds({ left: condition }: Claim, context: FlawContext): string | undefined {
  const { view } = context;
  const either = view.as('binary', condition);
  if (either?.op !== 'or') return undefined;
  const [first, second] = [claimsOf(either.left, false, view), claimsOf(either.right, false, view)];
  const [a, b] = [first[0], second[0]] as [Claim, Claim];
  const isAlike = a.operator === b.operator && a.absent === b.absent && !a.right && view.isSame(a.left, b.left);
  const isOpposite = first.length + second.length === 2 && isAlike && a.negated !== b.negated;
  // A call may give another answer the second time.
  if (isOpposite && /^[\w.]+$/.test(view.text(a.left))) return `${view.quote(condition)} covers every value`;
  return whyAllHold(first, context) ?? whyAllHold(second, context);
}

function whyBounded({ operator, negated, left, right }: Claim, view: View): string | undefined {
  const written = negated ? NEGATED[operator] : operator;
  if (!right || !written || !MIRRORED[written]) return undefined;
  const [size, op, limit] = written.startsWith('<') ? [right, MIRRORED[written], left] : [left, written, right];
  const least = view.isSize(size) ? constantOf(limit, view)?.value : undefined;
  const holds = typeof least === 'number' && (op === '>=' ? least <= 0 : least < 0);
  return holds ? 'a length is never negative' : undefined;
}

function whyRelated({ operator, left, right }: Claim, view: View): string | undefined {
  if (!right || !view.as('name', left)) return undefined;
  if (operator === 'is' && view.isSame(left, right)) return `${view.quote(left)} is always itself`;
  const isListed = operator === 'in' && view.as('new', right)?.items?.some((item) => view.isSame(left, item));
  return isListed ? `${view.quote(right)} is built from ${view.quote(left)}` : undefined;
}
