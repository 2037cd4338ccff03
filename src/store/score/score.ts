import type { Scored } from '../../shared/rows.js';
import type { Signals } from '../../shared/signals.js';
import { onThread } from '../on-thread.js';
import type { scoreFile } from './score-worker.js';

/** Scores one file and its tests with the default weights, taking its likeness as given. */
export function score(signals: Signals): Scored {
  return onThread<typeof scoreFile>('score/score-worker')(signals);
}
