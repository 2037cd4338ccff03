/** The one door into the store. Importing it does not load DuckDB. */
import type { FileOptions } from './file/open.js';
import type { Store } from './store.js';

export { VERSIONS } from './file/migrations.js';
export { logsOf } from './file/neighbours.js';
export type { Identity, RepoRow } from './repos.js';
export type { StoredTerm } from './score/read.js';
export { score } from './score/score.js';
export { THRESHOLDS } from './score/thresholds.js';
export { COMPONENT_MEANINGS, resolveWeights, WEIGHTS } from './score/weights.js';
export type { Store };

/** Without a path it is in memory, and nothing is written anywhere. */
export async function openStore(path?: string, options?: FileOptions): Promise<Store> {
  const { Store } = await import('./store.js');
  return Store.open(path, options);
}
