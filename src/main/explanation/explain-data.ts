import type { Audit } from '../../shared/audit.js';
import { groupBy } from '../../shared/collections.js';
import type { Weights } from '../../shared/rows.js';
import type { Store, StoredTerm } from '../../store/index.js';
import { type Ranking, type RankRepoOptions, readRanking } from '../pipeline/rank.js';
import { withRepo } from '../pipeline/with-repo.js';
import { Sources } from './sources.js';

/** What lies behind one repository's rows. */
export interface ExplainData {
  mostPoints: Weights;
  /** By file. */
  terms: Map<string, StoredTerm[]>;
  audit: Audit;
  sources: Sources;
}

export interface ExplainedRanking extends Ranking {
  explainData: ExplainData;
}

/** Ranks and audits a repository in one pass, and keeps the facts that say where each point comes from. */
export function rankAndExplain({ weights, audit = {}, ...options }: RankRepoOptions): Promise<ExplainedRanking> {
  return withRepo({ ...options, audit }, async (store, examined) => ({
    ...(await readRanking(store, examined, weights)),
    explainData: await readExplainData(store, examined.record.name, new Sources(examined.checkout, examined.linked)),
  }));
}

export async function readExplainData(store: Store, repo: string, sources: Sources): Promise<ExplainData> {
  const { terms, mostPoints } = await store.terms(repo);
  return {
    mostPoints,
    terms: groupBy(terms, ({ file }) => file),
    audit: await store.audit(repo),
    sources,
  };
}
