import type { Audit } from '../../shared/audit.js';
import { groupBy } from '../../shared/collections.js';
import type { Weights } from '../../shared/rows.js';
import { readMostPoints, readTerms, type StoredTerm } from '../../store/score/grounds.js';
import type { Store } from '../../store/store.js';
import { type Ranking, type RankRepoOptions, readRanking } from '../pipeline/rank.js';
import { withRepo } from '../pipeline/with-repo.js';
import { Sources } from './sources.js';

/** What lies behind one repository's rows. */
export interface Grounds {
  mostPoints: Weights;
  /** By file. */
  terms: Map<string, StoredTerm[]>;
  audit: Audit;
  sources: Sources;
}

export interface GroundedRanking extends Ranking {
  grounds: Grounds;
}

/** Ranks and audits a repository in one pass, and keeps the facts that say where each point comes from. */
export function rankWithGrounds({ weights, audit = {}, ...options }: RankRepoOptions): Promise<GroundedRanking> {
  let sources: Sources;
  const onLinked: RankRepoOptions['onLinked'] = (checkout, files) => {
    sources = new Sources(checkout, files);
  };
  return withRepo({ ...options, audit, onLinked }, async (store, examined) => ({
    ...(await readRanking(store, examined, weights)),
    grounds: await readGrounds(store, examined.record.name, sources),
  }));
}

export async function readGrounds(store: Store, repo: string, sources: Sources): Promise<Grounds> {
  const terms = await store.judged((database) => readTerms(database, repo));
  return {
    mostPoints: await store.judged(readMostPoints),
    terms: groupBy(terms, ({ file }) => file),
    audit: await store.audit(repo),
    sources,
  };
}
