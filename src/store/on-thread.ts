/** Synchronous calls for the library. DuckDB's client is asynchronous, so each call blocks on a worker thread. */
import { createRequire } from 'node:module';
import type { AnyFn } from 'synckit';
import { InputError } from '../shared/errors.js';
import type { Evidence } from '../shared/mutation.js';
import type { Scored } from '../shared/rows.js';
import type { Signals } from '../shared/signals.js';
import type { Measures } from './mutation/measure.js';
import type { scoreFile } from './score/score-worker.js';
import type { runTask } from './statistics-worker.js';

/** Wraps a worker of the store as a synchronous function. The first call starts its thread. */
function onThread<Work extends AnyFn>(worker: string) {
  // synckit's ES build mistakes the global `__dirname` of `node -e` for its own, and then hangs.
  const { createSyncFn }: typeof import('synckit') = createRequire(import.meta.url)('synckit');
  return createSyncFn<Work>(new URL(`../../dist/store/${worker}.js`, import.meta.url));
}

/**
 * Spearman's rank correlation, with average ranks for ties, computed by the benchmark's SQL.
 * Null for fewer than three pairs, and when one side never varies.
 */
export function spearman(pairs: readonly (readonly [number, number])[]): number | null {
  const isNumber = (value: unknown) => typeof value === 'number' && !Number.isNaN(value);
  const bad = pairs.findIndex((pair) => !isNumber(pair?.[0]) || !isNumber(pair[1]));
  if (bad >= 0) throw new InputError(`spearman needs pairs of numbers, and the one at index ${bad} is not.`);
  return pairs.length === 0 ? null : (onThread<typeof runTask>('statistics-worker')({ pairs }) as number | null);
}

/** Kill rates and redundancy for every file and test that the mutation reports cover. */
export function measureKills(evidence: Evidence): Measures {
  return onThread<typeof runTask>('statistics-worker')({ evidence }) as Measures;
}

/** Scores one file and its tests with the default weights, taking its likeness as given. */
export function score(signals: Signals): Scored {
  return onThread<typeof scoreFile>('score/score-worker')(signals);
}
