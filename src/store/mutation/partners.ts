/**
 * Finds the one other test that makes most of a test's kills. As a self-join this would grow with the square of each
 * mutant's killers; a search can drop a candidate at its first few misses.
 */
import type { EvidenceTest } from '../../shared/mutation.js';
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

  /** Whoever misses at most `allowed` kills makes most of the rarest `2 * allowed + 1`. Tests of its own file come first. */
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
