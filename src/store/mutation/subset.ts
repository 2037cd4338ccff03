/** Picks few tests that together make every kill. Each pick depends on the last, which is why this is not a query. */
import { type EvidenceTest, type Subset, sitesOf } from '../../shared/mutation.js';
import type { KillIndex } from './kill-index.js';

/** Runners round to the millisecond, and a test that cost nothing would always be picked. */
const LEAST_MS = 1;

/** `covering` holds the tests that have a site and cover a mutant whose killers are known. */
export function keepEveryKill(tests: EvidenceTest[], covering: number[], index: KillIndex) {
  const testsAt = (indexes: number[]) => indexes.map((test) => tests[test] as EvidenceTest);
  const durations = testsAt(covering).flatMap(({ durationMs }) => durationMs ?? []);
  const median = durations.sort((a, b) => a - b)[durations.length >> 1];
  const costs = tests.map((test) =>
    median === undefined ? sitesOf(test).length : Math.max(test.durationMs ?? median, LEAST_MS),
  );
  const shortestFirst = covering.toSorted((a, b) => (tests[a]?.lines ?? 0) - (tests[b]?.lines ?? 0));
  const kept = withoutSpare(pickGreedily(shortestFirst, costs, index), costs, index);

  const outside = testsAt(covering.filter((test) => !kept.has(test)));
  const subset: Subset = {
    tests: sum(testsAt([...kept]), (test) => sitesOf(test).length),
    kills: index.killersOf.length,
    weightedBy: median === undefined ? 'count' : 'runtime',
    outside: {
      tests: sum(outside, (test) => sitesOf(test).length),
      lines: sum(outside, ({ lines }) => lines),
      seconds: median === undefined ? null : Math.round(sum(outside, ({ durationMs }) => durationMs ?? 0)) / 1000,
    },
  };
  return { kept, subset };
}

/** First the only killer of each mutant that has one, then whichever test adds the most kills for its cost. */
function pickGreedily(candidates: number[], costs: number[], { killersOf, killsOf }: KillIndex): number[] {
  const gains = Int32Array.from(killsOf, (kills) => kills.length);
  const left = new Set(killersOf.keys());
  const picked: number[] = [];
  const pick = (test: number) => {
    picked.push(test);
    for (const kill of killsOf[test] ?? []) {
      if (left.delete(kill)) for (const killer of killersOf[kill] ?? []) gains[killer] = (gains[killer] ?? 0) - 1;
    }
  };
  const worth = (test: number) => (gains[test] ?? 0) / (costs[test] ?? 1);

  for (const [kill, killers] of killersOf.entries()) if (killers.length === 1 && left.has(kill)) killers.forEach(pick);
  while (left.size > 0) pick(candidates.reduce((best, test) => (worth(test) > worth(best) ? test : best)));
  return picked;
}

/** Later picks can make all the kills of an earlier one. The dearest such tests go first. */
function withoutSpare(picked: number[], costs: number[], { killersOf, killsOf }: KillIndex): Set<number> {
  const kept = new Set(picked);
  const hasOtherKiller = (kill: number, test: number) =>
    killersOf[kill]?.some((killer) => killer !== test && kept.has(killer));
  for (const test of picked.toSorted((a, b) => (costs[b] ?? 0) - (costs[a] ?? 0))) {
    if (killsOf[test]?.every((kill) => hasOtherKiller(kill, test))) kept.delete(test);
  }
  return kept;
}

function sum<Item>(items: Item[], of: (item: Item) => number): number {
  return items.reduce((total, item) => total + of(item), 0);
}
