/** Finds tests whose kills other tests also make. These searches do not fit SQL. */
import { sum } from '../../shared/collections.js';
import { type Evidence, type EvidenceTest, type Subset, sitesOf } from '../../shared/mutation.js';

/** Which tests kill which mutants. Tests not found in the scan are left out: they may no longer exist. */
interface KillIndex {
  /** For each killed mutant, the tests that kill it. */
  killersOf: Int32Array[];
  /** For each test, the mutants that it kills, in ascending order. */
  killsOf: number[][];
}

export function indexKills({ tests, mutants }: Evidence): KillIndex {
  const hasSite = tests.map((test) => sitesOf(test).length > 0);
  const allHaveSites = hasSite.every(Boolean);
  const killersOf = mutants
    .filter(({ attributed }) => attributed)
    .map(({ killedBy }) => (allHaveSites ? killedBy : killedBy.filter((test) => hasSite[test])))
    .filter((killers) => killers.length > 0)
    // The searches start with the kills that few tests make, since those rule out the most.
    .sort((a, b) => a.length - b.length);
  const killsOf = tests.map((): number[] => []);
  for (const [kill, killers] of killersOf.entries()) for (const test of killers) killsOf[test]?.push(kill);
  return { killersOf, killsOf };
}

export interface Partner {
  test: number;
  /** The share of the test's kills that the partner also makes, from 0.9 to 1. */
  share: number;
}

/** A partner may miss one kill in this many. */
const KILLS_PER_MISS = 10;

/** Finds the other test that makes most of a test's kills. A self-join would be quadratic in a mutant's killers. */
export function partnerFinder(tests: EvidenceTest[], { killersOf, killsOf }: KillIndex) {
  const bits = killsOf.map((kills) => bitsOf(kills, killersOf.length));
  const fileOf = tests.map(({ places }) => places[0]?.file);

  /**
   * A test that misses at most `allowed` kills must make more than `allowed` of the rarest `2 * allowed + 1`.
   * Candidates from the same file come first.
   */
  const candidatesFor = (test: number, kills: number[], allowed: number): number[] => {
    const hits = new Int32Array(tests.length);
    const candidates: number[] = [];
    for (const kill of kills.slice(0, 2 * allowed + 1)) {
      const killers = killersOf[kill] as Int32Array;
      for (let i = 0; i < killers.length; i++) {
        const other = killers[i] as number;
        hits[other] = (hits[other] as number) + 1;
        if (hits[other] === allowed + 1 && other !== test) candidates.push(other);
      }
    }
    const isNear = (other: number) => fileOf[other] === fileOf[test];
    return [...candidates.filter(isNear), ...candidates.filter((other) => !isNear(other))];
  };

  const search = (test: number, kills: number[], mostMisses: number): Partner | null => {
    let best: Partner | null = null;
    let allowed = mostMisses;
    for (const other of candidatesFor(test, kills, mostMisses)) {
      const misses = countMisses(kills, bits[other] as Uint8Array, allowed);
      if (misses > allowed) continue;
      best = { test: other, share: (kills.length - misses) / kills.length };
      allowed = misses - 1;
    }
    return best;
  };

  // A partner that makes every kill is the usual case, and far cheaper to look for.
  return (test: number): Partner | null => {
    const kills = killsOf[test] ?? [];
    return search(test, kills, 0) ?? search(test, kills, Math.floor(kills.length / KILLS_PER_MISS));
  };
}

function bitsOf(kills: number[], size: number): Uint8Array {
  const bits = new Uint8Array(kills.length > 0 ? Math.ceil(size / 8) : 0);
  for (const kill of kills) bits[kill >> 3] = (bits[kill >> 3] ?? 0) | (1 << (kill & 7));
  return bits;
}

/** Stops counting past `allowed`. */
function countMisses(kills: number[], bits: Uint8Array, allowed: number): number {
  let misses = 0;
  for (let i = 0; i < kills.length && misses <= allowed; i++) {
    const kill = kills[i] as number;
    if (((bits[kill >> 3] as number) & (1 << (kill & 7))) === 0) misses++;
  }
  return misses;
}

/** Runners round to the millisecond, and a test that cost nothing would always be picked. */
const MIN_MS = 1;

/**
 * Picks a small set of tests that together make every kill. Each pick depends on the last, so this is not SQL.
 * `covering` holds the scanned tests that cover a mutant whose killers are known.
 */
export function keepEveryKill(tests: EvidenceTest[], covering: number[], index: KillIndex) {
  const testsAt = (indexes: number[]) => indexes.map((test) => tests[test] as EvidenceTest);
  const durations = testsAt(covering).flatMap(({ durationMs }) => durationMs ?? []);
  const median = durations.sort((a, b) => a - b)[durations.length >> 1];
  const costs = tests.map((test) =>
    median === undefined ? sitesOf(test).length : Math.max(test.durationMs ?? median, MIN_MS),
  );
  const shortestFirst = covering.toSorted((a, b) => (tests[a]?.lines ?? 0) - (tests[b]?.lines ?? 0));
  const kept = withoutRedundant(pickGreedily(shortestFirst, costs, index), costs, index);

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

/** Drops picked tests whose kills are all made by other picked tests, the most expensive first. */
function withoutRedundant(picked: number[], costs: number[], { killersOf, killsOf }: KillIndex): Set<number> {
  const kept = new Set(picked);
  const hasOtherKiller = (kill: number, test: number) =>
    killersOf[kill]?.some((killer) => killer !== test && kept.has(killer));
  for (const test of picked.toSorted((a, b) => (costs[b] ?? 0) - (costs[a] ?? 0))) {
    if (killsOf[test]?.every((kill) => hasOtherKiller(kill, test))) kept.delete(test);
  }
  return kept;
}
