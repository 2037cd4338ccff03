import type { LeftOut } from '../../shared/records.js';
import type { Scored, Summary, Weighting } from '../../shared/rows.js';
import type { Store } from '../../store/index.js';
import type { Examined } from './examine.js';
import { type RepoOptions, withRepo } from './with-repo.js';

export interface RankRepoOptions extends RepoOptions {
  weights?: Partial<Weighting>;
}

export interface Ranking extends Examined {
  /** Worst first. */
  rows: Scored[];
  summary: Summary & { leftOut: LeftOut[] };
}

export function rankRepo({ weights, ...options }: RankRepoOptions): Promise<Ranking> {
  return withRepo(options, (store, examined) => readRanking(store, examined, weights));
}

export async function readRanking(
  store: Store,
  examined: Examined,
  weights: Partial<Weighting> = {},
): Promise<Ranking> {
  const { name, leftOut } = examined.record;
  store.setWeights(weights);
  return { ...examined, rows: await store.rows(name), summary: { ...(await store.summary(name)), leftOut } };
}
