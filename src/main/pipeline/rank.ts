import type { Store } from '../../store/store.js';
import type { Scored, Summary, Weights } from '../../store/verdict.js';
import type { Examined, ExamineOptions } from './examine.js';
import { withPool } from './pool.js';

export interface RankRepoOptions extends ExamineOptions {
  jobs?: number;
  weights?: Partial<Weights>;
}

export interface Ranking extends Examined {
  /** Worst first. */
  rows: Scored[];
  summary: Summary;
}

/** The whole pipeline for a corpus of one, on a pool and an in-memory store of its own. */
export function rankRepo({ jobs, weights = {}, ...options }: RankRepoOptions): Promise<Ranking> {
  // Both halves are imported only once the first thread is starting, and DuckDB opens while it parses.
  return withPool({ jobs }, async (extract) => {
    const examining = import('./examine.js').then(({ examineRepo }) => examineRepo(extract, options));
    const opening = import('../../store/store.js').then(({ Store }) => Store.open());
    try {
      const [examined, store] = await Promise.all([examining, opening]);
      store.setWeights(weights);
      return await judge(store, examined);
    } finally {
      (await opening).close();
    }
  });
}

async function judge(store: Store, examined: Examined): Promise<Ranking> {
  const { record } = examined;
  await store.load(record);
  return { ...examined, rows: await store.rows(record.name), summary: await store.summary(record.name) };
}
