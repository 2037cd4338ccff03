/** Puts the rows of the benchmark's queries into one result for each case. */

import type { Finding } from '../../shared/rows.js';
import { FINDING_ORDER } from '../../shared/rows.js';
import type { Database } from '../database.js';
import type { AgainstKills, BenchResult, CaseTotals, Correlation, Estimate, KillsByFinding } from './result.js';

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
