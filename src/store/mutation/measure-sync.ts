import { createRequire } from 'node:module';
import type { Evidence } from './evidence.js';
import type { Measures, measure } from './measure.js';

const WORKER = new URL('../../../dist/store/mutation/measure-worker.js', import.meta.url);

/** Waits for {@link measure} on another thread, in the way and for the reasons that `score` does. */
export function measureSync(evidence: Evidence): Measures {
  const { createSyncFn }: typeof import('synckit') = createRequire(import.meta.url)('synckit');
  return createSyncFn<typeof measure>(WORKER)(evidence);
}
