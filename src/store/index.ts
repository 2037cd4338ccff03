/** The only module of the store that src/main imports. DuckDB is slow to load, so it is imported on first use. */
import type { Answer } from './corpus/query.js';
import type { FileOptions } from './file/open.js';
import type { Outcomes, SiteVerdict } from './prove/judge.js';
import type { Store } from './store.js';

export type { CaseRecord, StoredCase } from './bench/cases.js';
export type { BenchResult, Estimate } from './bench/figures.js';
export type { Exported } from './corpus/parquet.js';
export type { Value } from './corpus/query.js';
export type { Figures, Move, Statistics } from './corpus/statistics.js';
export { currentFormat, VERSIONS } from './file/migrations.js';
export { logsOf } from './file/neighbours.js';
export type { Measures } from './mutation/measure.js';
export type { Partner } from './mutation/redundancy.js';
export { measureKills, score, spearman } from './on-thread.js';
export type { Identity, RepoRow, StoredRepo } from './repos.js';
export { TERMS, type TermSignal } from './score/rates.js';
export type { StoredTerm, StoredTrigger } from './score/read.js';
export { THRESHOLDS } from './score/thresholds.js';
export { COMPONENT_MEANINGS, resolveWeights, WEIGHTS } from './score/weights.js';
export type { Sample, Trial } from './strength/coefficients.js';
export type { Answer, Outcomes, SiteVerdict, Store };

/** Without a path the database is in memory, and nothing is written to disk. */
export async function openStore(path?: string, options?: FileOptions): Promise<Store> {
  const { Session, storeOf } = await import('./store.js');
  return storeOf(await Session.open(path, options));
}

/** Opens a store for the duration of `work`. */
export async function withStore<T>(
  path: string | undefined,
  work: (store: Store) => Promise<T>,
  options?: FileOptions,
): Promise<T> {
  const store = await openStore(path, options);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

/** Runs a user's read-only query on a database file. The answer can be read until `use` resolves. */
export async function withAnswer<T>(path: string, sql: string, use: (answer: Answer) => Promise<T>): Promise<T> {
  return (await import('./corpus/query.js')).runQuery(path, sql, use);
}

/** The verdict on each test that `useless prove` ran. */
export async function judgeOutcomes(outcomes: Outcomes): Promise<SiteVerdict[]> {
  return (await import('./prove/judge.js')).judge(outcomes);
}
