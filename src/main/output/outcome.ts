/** How a gate ends. The audit and the review share these outcomes and their exit codes. */

export type Outcome = 'empty' | 'incomplete' | 'failed' | 'passed';

/** Under `--check`. */
export const EXIT_CODES: Record<Outcome, number> = { passed: 0, failed: 1, incomplete: 2, empty: 2 };

/** Whether some input was not judged, so that the result cannot be taken for clean. */
export function hasGap(outcome: Outcome): boolean {
  return outcome === 'empty' || outcome === 'incomplete';
}

/** Sorts what gates first, for services that show only the first few. */
export function gatingFirst<Item extends { gates: boolean }>(items: Item[]): Item[] {
  return items.toSorted((a, b) => Number(b.gates) - Number(a.gates));
}
