import type { Store } from '../../store/store.js';
import type { Examined, ExamineOptions } from './examine.js';
import { withPool } from './pool.js';

export interface RepoOptions extends ExamineOptions {
  jobs?: number;
}

/** The pipeline for a corpus of one, on a pool and a store of its own. `query` finds the repository loaded. */
export function withRepo<Result>(
  { jobs, ...options }: RepoOptions,
  query: (store: Store, examined: Examined) => Promise<Result>,
): Promise<Result> {
  // Both halves are imported only once the first thread is starting, and DuckDB opens while it parses.
  return withPool({ jobs }, async (extract) => {
    const examining = import('./examine.js').then(({ examineRepo }) => examineRepo(extract, options));
    const opening = import('../../store/store.js').then(({ Store }) => Store.open());
    try {
      const [examined, store] = await Promise.all([examining, opening]);
      await store.load(examined.record);
      return await query(store, examined);
    } finally {
      (await opening).close();
    }
  });
}
