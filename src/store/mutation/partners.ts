/**
 * Finds the one other test that makes most of a test's kills. As a self-join this would grow with the square of each
 * mutant's killers; a search can drop a candidate at its first few misses.
 */
import type { EvidenceTest } from './evidence.js';
import type { KillIndex } from './kill-index.js';

export interface Partner {
  test: number;
  /** The part of the kills that it makes too, from 0.9 to 1. */
  share: number;
}

/** A partner may miss one kill in this many. */
const KILLS_PER_MISS = 10;

export function partnerFinder(tests: EvidenceTest[], { killersOf, killsOf }: KillIndex) {
  const bits = killsOf.map((kills) => bitsOf(kills, killersOf.length));
  const fileOf = tests.map(({ places }) => places[0]?.file);
  const triedFor = new Int32Array(tests.length).fill(-1);

  return (test: number): Partner | null => {
    const kills = killsOf[test] ?? [];
    let best: Partner | null = null;
    let allowed = Math.floor(kills.length / KILLS_PER_MISS);
    triedFor[test] = test;
    // Whoever misses no more than `allowed` kills makes one of the first `allowed + 1`.
    for (const [position, kill] of kills.entries()) {
      if (position > allowed) break;
      const untried = killersOf[kill]?.filter((other) => triedFor[other] !== test) ?? [];
      const isNear = (other: number) => fileOf[other] === fileOf[test];
      for (const other of [...untried.filter(isNear), ...untried.filter((other) => !isNear(other))]) {
        triedFor[other] = test;
        const misses = countMisses(kills, bits[other] as Uint8Array, allowed);
        if (misses > allowed) continue;
        best = { test: other, share: (kills.length - misses) / kills.length };
        allowed = misses - 1;
      }
    }
    return best;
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
