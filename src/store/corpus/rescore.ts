import type { Finding, Weighting } from '../../shared/rows.js';
import type { Store } from '../store.js';

export interface Move {
  repo: string;
  file: string;
  /** These two are null for a whole file. */
  line: number | null;
  test: string | null;
  findingBefore: Finding;
  finding: Finding;
  scoreBefore: number;
  score: number;
}

/** Judges every repository by `weights` and keeps the result. Gives the findings that this changed, files first. */
export async function rescore(store: Store, weights: Partial<Weighting>): Promise<Move[]> {
  await store.judged((database) => database.run('corpus/remember'));
  store.setWeights(weights);
  return store.judged((database) => database.objects<Move>('corpus/moved'));
}
