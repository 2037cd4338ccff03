/** One case's figures, as `useless bench --json` writes them. A correlation is positive where it predicts rightly. */
import type { Finding } from '../../shared/rows.js';

export interface Correlation {
  n: number;
  /** Spearman's; null for fewer than three pairs, and when one side never varies. */
  rho: number | null;
}

export interface Estimate extends Correlation {
  /** The 95% interval from resampling whole files; null with fewer than five files. */
  interval: [low: number, high: number] | null;
}

export interface AgainstKills<Figure> {
  killRate: Figure;
  killLift: Figure;
}

/** How many have each finding, and their mean kill rate. */
export type KillsByFinding = Partial<Record<Finding, { n: number; killRate: number }>>;

export interface CaseTotals {
  files: number;
  units: number;
  /** The tests of the files that the report names, and the tests that it has evidence for. */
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
  /** A close read's rating against survival in the file's own source, and over how many files. */
  readRho: number | null;
  readsUsed: number;
  strength: AgainstKills<Estimate>;
  /** What `strength` has to beat: more assertions, and a lower score. */
  baselines: Record<'assertions' | 'score', AgainstKills<Correlation>>;
}
