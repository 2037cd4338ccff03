import { createRequire } from 'node:module';
import type { AnyFn } from 'synckit';
import { InputError } from '../shared/errors.js';
import type { correlate } from './bench/spearman-worker.js';

/**
 * Makes a synchronous function of a worker in this folder. DuckDB's client is asynchronous, so the SQL runs on a thread
 * that the first call starts and each call waits for.
 */
export function onThread<Work extends AnyFn>(worker: string) {
  // synckit's ES build takes the global `__dirname` of `node -e` for its own, and then waits for ever.
  const { createSyncFn }: typeof import('synckit') = createRequire(import.meta.url)('synckit');
  return createSyncFn<Work>(new URL(`../../dist/store/${worker}.js`, import.meta.url));
}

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
