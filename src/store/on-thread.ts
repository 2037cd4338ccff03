import { createRequire } from 'node:module';
import type { AnyFn } from 'synckit';

/**
 * Makes a synchronous function of a worker in this folder. DuckDB's client is asynchronous, so the SQL runs on a thread
 * that the first call starts and each call waits for.
 */
export function onThread<Work extends AnyFn>(worker: string) {
  // synckit's ES build takes the global `__dirname` of `node -e` for its own, and then waits for ever.
  const { createSyncFn }: typeof import('synckit') = createRequire(import.meta.url)('synckit');
  return createSyncFn<Work>(new URL(`../../dist/store/${worker}.js`, import.meta.url));
}
