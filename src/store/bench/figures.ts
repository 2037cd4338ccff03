/** The figures that `useless bench --json` writes for each case. A positive correlation is a correct prediction. */
import { FINDING_ORDER, type Finding } from '../../shared/rows.js';
import type { Database } from '../database.js';

interface Correlation {
  n: number;
  /** Spearman's; null for fewer than three pairs, and when one side never varies. */
  rho: number | null;
}

export interface Estimate extends Correlation {
  /** The 95% interval from resampling whole files; null with fewer than five files. */
  interval: [low: number, high: number] | null;
}

interface AgainstKills<Figure> {
  killRate: Figure;
  killLift: Figure;
}

/** For each finding, the number of tests or files that have it and their mean kill rate. */
type KillsByFinding = Partial<Record<Finding, { n: number; killRate: number }>>;

interface CaseTotals {
  files: number;
  units: number;
  /** The number of tests in files that the report names, and the number that were matched to a reported test. */
  unitsInReport: number;
  unitsMatched: number;
  /** Of the tests that cover five mutants or more: how many, and their mean kill rate. */
  flaggedUnits: number;
  flaggedUnitKill: number | null;
  cleanUnits: number;
  cleanUnitKill: number | null;
  join: Record<'mutants' | 'killed' | 'survivedCovered' | 'noCoverage' | 'tests' | 'matchedUnits', number>;
}

export interface BenchResult extends CaseTotals {
  name: string;
  /** Files that cover ten mutants or more in their own source. */
  filesWithOwn: number;
  /** A file's score against survival in its own source, and in all that it covers. */
  fileOwn: number | null;
  fileAll: number | null;
  /** A test's score against survival in what it covers. */
  unit: number | null;
  byFinding: KillsByFinding;
  byUnitFinding: KillsByFinding;
  /** The rating from `useless read` against survival in the file's own source, and the number of rated files. */
  readRho: number | null;
  readsUsed: number;
  strength: AgainstKills<Estimate>;
  /** The lift of a stored result of `useless prove` against kill lift. */
  prove: Estimate;
  /** What `strength` has to beat: more assertions, and a lower score. */
  baselines: Record<'assertions' | 'score', AgainstKills<Correlation>>;
}

interface CorrelationRow extends Correlation {
  repo: string;
  figure: string;
  low: number | null;
  high: number | null;
}

interface FindingRow {
  repo: string;
  ofTests: boolean;
  finding: Finding;
  n: number;
  killRate: number;
}

/** In the order of `names`. */
export async function readFigures(database: Database, names: string[]): Promise<BenchResult[]> {
  const totals = await database.objects<CaseTotals & { repo: string }>('bench/totals', names);
  const correlations = await database.objects<CorrelationRow>('bench/correlations', names);
  const findings = await database.objects<FindingRow>('bench/by-finding', names);
  return totals
    .sort((a, b) => names.indexOf(a.repo) - names.indexOf(b.repo))
    .map(({ repo, ...counts }) => {
      const isOurs = (row: { repo: string }) => row.repo === repo;
      return resultOf(repo, counts, correlations.filter(isOurs), findings.filter(isOurs));
    });
}

function resultOf(name: string, totals: CaseTotals, rows: CorrelationRow[], findings: FindingRow[]): BenchResult {
  const estimate = (figure: string): Estimate => {
    const { n = 0, rho = null, low = null, high = null } = rows.find((row) => row.figure === figure) ?? {};
    return { n, rho, interval: low === null || high === null ? null : [low, high] };
  };
  const correlation = (figure: string): Correlation => {
    const { n, rho } = estimate(figure);
    return { n, rho };
  };
  return {
    name,
    ...totals,
    filesWithOwn: correlation('file own').n,
    fileOwn: correlation('file own').rho,
    fileAll: correlation('file all').rho,
    unit: correlation('score kill_rate').rho,
    byFinding: byFinding(findings.filter(({ ofTests }) => !ofTests)),
    byUnitFinding: byFinding(findings.filter(({ ofTests }) => ofTests)),
    readRho: correlation('read').rho,
    readsUsed: correlation('read').n,
    strength: againstKills('strength', estimate),
    prove: estimate('prove kill_lift'),
    baselines: { assertions: againstKills('assertions', correlation), score: againstKills('score', correlation) },
  };
}

function againstKills<Figure>(predictor: string, find: (figure: string) => Figure): AgainstKills<Figure> {
  return { killRate: find(`${predictor} kill_rate`), killLift: find(`${predictor} kill_lift`) };
}

function byFinding(rows: FindingRow[]): KillsByFinding {
  const ordered = rows.toSorted((a, b) => FINDING_ORDER.indexOf(a.finding) - FINDING_ORDER.indexOf(b.finding));
  return Object.fromEntries(ordered.map(({ finding, n, killRate }) => [finding, { n, killRate }]));
}
