import { onThread } from './on-thread.js';
import type { scoreFile } from './score-worker.js';
import type { Signals } from './signals.js';
import type { Scored } from './verdict.js';

/** Scores one file and its tests with the default weights, taking its likeness as given. */
export function score(signals: Signals): Scored {
  return onThread<typeof scoreFile>('score-worker')(signals);
}
