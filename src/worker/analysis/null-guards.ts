/** A check that a value is there is weak alone, but not when an exact check of that value follows. */
import { contains } from '../../shared/ranges.js';
import { escapePattern } from '../../shared/title-pattern.js';
import type { Check } from './checks.js';
import type { View } from './view.js';

/** How many later checks are looked at, which keeps a generated test with thousands of them linear. */
const LOOKAHEAD = 20;
const EXACT = new Set(['equal', 'partial', 'snapshot']);

/** Clears `weak` on each null guard. It only makes the failure of the exact check easier to read. */
export function excuseNullGuards(checks: Check[], view: View): void {
  const written = checks
    .filter(({ assertion }) => assertion.kind !== 'implicit')
    .sort((a, b) => a.node.start - b.node.start);
  for (const [index, guard] of written.entries()) {
    const subject = guardedValue(guard, view);
    const scope = subject && view.functionAround(guard.node);
    if (!scope) continue;
    const value = escapePattern(subject);
    const startsWithValue = new RegExp(`^(?:await |try |len\\(|\\()*${value}(?![\\w$])`);
    const hasValue = new RegExp(`(?:^|\\()\\s*${value}(?![\\w$])`);
    const isReassigned = new RegExp(`(?<![\\w$.])${value}\\s*=(?![=>])`);
    const checksValue = ({ node, claims }: Check) =>
      claims.length === 0
        ? hasValue.test(plain(view.text(node)))
        : claims.some(({ left, right }) => [left, right].some((side) => startsWithValue.test(plain(view.text(side)))));
    const exact = written
      .slice(index + 1, index + 1 + LOOKAHEAD)
      .find((later) => contains(scope, later.node) && isExact(later) && checksValue(later));
    if (exact && !isReassigned.test(view.text({ start: guard.node.end, end: exact.node.start })))
      guard.assertion.weak = false;
  }
}

/** The text of the value that a weak check requires to be there. */
function guardedValue({ assertion, claims: [claim, another] }: Check, view: View): string | undefined {
  if (!assertion.weak || assertion.call || assertion.flaw || !claim || another) return undefined;
  const isPresence = claim.operator === (claim.negated ? 'null' : 'truth');
  return isPresence ? plain(view.text(claim.left)) : undefined;
}

function isExact({ assertion: { kind, weak, negated, flaw, selfComparison, observes } }: Check): boolean {
  return EXACT.has(kind) && !weak && !negated && !flaw && !selfComparison && !observes?.shape;
}

/** Without the marks of optional chaining and forced unwrapping, so that `user?.name` and `user!.name` read as `user.name`. */
function plain(text: string): string {
  return text.replace(/(?<=[\w)\]])[?!](?!=)/g, '');
}
