import type { LeftOut, Problem } from '../../shared/records.js';
import type { Finding, Weighting } from '../../shared/rows.js';
import { defineViews } from '../file/open.js';
import type { Store } from '../store.js';

/** A row of the view `statistics`; docs/database.md says what each column holds. Null stands where there is no file. */
export interface Figures {
  scope: 'corpus' | 'repo' | 'language' | 'runner';
  name: string | null;
  repos: number;
  files: number;
  tests: number;
  lines: number;
  median: number | null;
  p90: number | null;
  flagged: number;
  flaggedShare: number | null;
  findings: Partial<Record<Finding, number>>;
  duplicatedSetupLines: number;
  duplicatedSetupFiles: number;
  cannotFail: number;
  medianStanding: number | null;
  p90Standing: number | null;
  flaggedStanding: number | null;
  /** It counts rows of a repository that the last run could not read. */
  stale: boolean;
}

export interface Statistics {
  corpus: Figures;
  /** These three lists are by name. */
  repos: Figures[];
  languages: Figures[];
  runners: Figures[];
  /** The repositories that could not be cloned or read. Only a `stale` one, which has earlier rows, counts above. */
  failures: { repo: string; cause: string; stale: boolean }[];
  /** The files that may hide a test or an assertion. */
  problems: (Problem & { repo: string })[];
  leftOut: (LeftOut & { repo: string })[];
}

type FiguresRow = Omit<Figures, 'findings'> & { findings: { key: Finding; value: number }[] };

export async function readStatistics(store: Store, repos: string[]): Promise<Statistics> {
  const chosen = new Set(repos);
  const failures = (await store.repos()).flatMap(({ repo, failure, stale }) =>
    failure !== null && chosen.has(repo) ? [{ repo, cause: failure, stale }] : [],
  );
  return store.judged(async (database) => {
    // A scan has no use for views, so a database in memory starts without them.
    if (!store.isFile) await defineViews(database);
    const rows = (await database.objects<FiguresRow>('corpus/statistics', repos)).map(withFindingsByName);
    const of = (scope: Figures['scope']) => rows.filter((row) => row.scope === scope);
    return {
      corpus: of('corpus')[0] as Figures,
      repos: of('repo'),
      languages: of('language'),
      runners: of('runner'),
      failures,
      problems: await database.objects('corpus/problems', repos),
      leftOut: await database.objects('corpus/left-out', repos),
    };
  });
}

function withFindingsByName(row: FiguresRow): Figures {
  return { ...row, findings: Object.fromEntries(row.findings.map(({ key, value }) => [key, value])) };
}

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
