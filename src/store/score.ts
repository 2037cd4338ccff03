import { createRequire } from 'node:module';
import type { scoreFile } from './score-worker.js';
import type { Signals } from './signals.js';
import type { Scored } from './verdict.js';

const WORKER = new URL('../../dist/store/score-worker.js', import.meta.url);

/**
 * Scores one file and its tests with the default weights, taking its likeness as given.
 * DuckDB's client is asynchronous, so the SQL runs on a thread that the first call starts and each call waits for.
 */
export function score(signals: Signals): Scored {
  // synckit's ES build takes the global `__dirname` of `node -e` for its own, and then waits for ever.
  const { createSyncFn }: typeof import('synckit') = createRequire(import.meta.url)('synckit');
  return createSyncFn<typeof scoreFile>(WORKER)(signals);
}
