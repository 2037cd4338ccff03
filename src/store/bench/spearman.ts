import { InputError } from '../../shared/errors.js';
import { onThread } from '../on-thread.js';
import type { correlate } from './spearman-worker.js';

export type Pair = readonly [number, number];

/**
 * Spearman's rank correlation, with average ranks for ties, by the benchmark's own SQL.
 * Null for fewer than three pairs, and when one side never varies.
 */
export function spearman(pairs: readonly Pair[]): number | null {
  const isNumber = (value: unknown) => typeof value === 'number' && !Number.isNaN(value);
  const bad = pairs.findIndex((pair) => !isNumber(pair?.[0]) || !isNumber(pair[1]));
  if (bad >= 0) throw new InputError(`spearman needs pairs of numbers, and the one at index ${bad} is not.`);
  return pairs.length === 0 ? null : onThread<typeof correlate>('bench/spearman-worker')(pairs);
}
