/** Reports over many repositories: their statistics, and the findings that new weights change. */
import type { LeftOut, Problem } from '../../shared/records.js';
import type { Finding } from '../../shared/rows.js';
import type { Database } from '../database.js';

/** A row of the view `statistics`, described in docs/reference/database.md. Figures are null for a group without files. */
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
  /** The group includes old rows of a repository that the last run could not read. */
  stale: boolean;
}

export interface Statistics {
  corpus: Figures;
  /** These three lists are sorted by name. */
  repos: Figures[];
  languages: Figures[];
  runners: Figures[];
  /** Repositories that could not be cloned or read. Only `stale` ones, which have earlier rows, are in the figures. */
  failures: { repo: string; cause: string; stale: boolean }[];
  /** The files that may hide a test or an assertion. */
  problems: (Problem & { repo: string })[];
  leftOut: (LeftOut & { repo: string })[];
}

type FiguresRow = Omit<Figures, 'findings'> & { findings: { key: Finding; value: number }[] };

export async function readStatistics(database: Database, repos: string[]): Promise<Statistics> {
  const select = <Row>(sql: string) => database.select<Row>(sql, repos);
  const rows = (await select<FiguresRow>('from main.statistics_of($repos) order by scope, name')).map(
    (row): Figures => ({ ...row, findings: Object.fromEntries(row.findings.map(({ key, value }) => [key, value])) }),
  );
  const of = (scope: Figures['scope']) => rows.filter((row) => row.scope === scope);
  return {
    corpus: of('corpus')[0] as Figures,
    repos: of('repo'),
    languages: of('language'),
    runners: of('runner'),
    failures: await select(
      'select repo, failure as cause, stale from repos where repo in $repos and failure is not null order by repo',
    ),
    problems: await select('from problems where repo in $repos and hides_tests order by repo, file'),
    leftOut: await select('from stored.left_out where repo in $repos order by repo, reason, path'),
  };
}

export interface Move {
  repo: string;
  file: string;
  /** `line` and `test` are null for a whole file. */
  line: number | null;
  test: string | null;
  findingBefore: Finding;
  finding: Finding;
  scoreBefore: number;
  score: number;
}

/** Takes the snapshot that `readMoves` compares with. */
export function rememberVerdicts(database: Database): Promise<void> {
  return database.execute(
    'create or replace temporary table earlier as select repo, file, unit, score, finding from verdicts',
  );
}

export function readMoves(database: Database): Promise<Move[]> {
  return database.objects('corpus/moved');
}
