/** The benchmark's tables and progress line. */

import type { BenchResult, Estimate } from '../../../store/index.js';
import type { Page } from '../../output/page.js';
import { warn, withProgress } from '../../output/print.js';
import { type Column, tableOf, UNKNOWN } from '../../output/table.js';
import { counted } from '../../output/wording.js';
import type { Fall } from './regression.js';
import type { BenchOptions } from './with-bench.js';

export function decimal(value: number | null, digits = 2): string {
  // Avoids "-0.00".
  return value === null ? UNKNOWN : value.toFixed(digits).replace(/^-(?=[0.]+$)/, '');
}

function label<Row>(title: string, text: (row: Row) => string): Column<Row> {
  return { title, cell: (row) => ({ text: text(row) }) };
}

function figure<Row = BenchResult>(title: string, text: (row: Row) => string): Column<Row> {
  return { ...label(title, text), numeric: true };
}

function withInterval({ rho, interval, n }: Estimate): string {
  const range = interval ? `${decimal(interval[0])} to ${decimal(interval[1])}, ` : '';
  return `${decimal(rho)} (${range}n ${n})`;
}

const REPO = label<{ name: string }>('repo', ({ name }) => name);

const SCORE_COLUMNS: Column<BenchResult>[] = [
  REPO,
  figure('files (own≥10)', (row) => `${row.files} (${row.filesWithOwn})`),
  figure('units matched', (row) => `${row.unitsMatched}/${row.unitsInReport}`),
  figure('file ρ own', (row) => decimal(row.fileOwn)),
  figure('file ρ all', (row) => decimal(row.fileAll)),
  figure('unit ρ', (row) => decimal(row.unit)),
  figure('flagged units: kill', (row) => `${row.flaggedUnits}: ${decimal(row.flaggedUnitKill)}`),
  figure('clean units: kill', (row) => `${row.cleanUnits}: ${decimal(row.cleanUnitKill)}`),
  figure('read ρ (n)', (row) => `${decimal(row.readRho)} (${row.readsUsed})`),
];

const STRENGTH_COLUMNS: Column<BenchResult>[] = [
  REPO,
  figure('strength ρ kill rate', ({ strength }) => withInterval(strength.killRate)),
  figure('strength ρ kill lift', ({ strength }) => withInterval(strength.killLift)),
  figure('prove ρ kill lift', ({ prove }) => (prove.n > 0 ? withInterval(prove) : UNKNOWN)),
];

type FindingRow = ReturnType<typeof findingRows>[number];

const FINDING_COLUMNS: Column<FindingRow>[] = [
  REPO,
  label('unit finding', ({ finding }) => finding),
  figure('units', ({ n }) => String(n)),
  figure('mean kill rate', ({ killRate }) => decimal(killRate)),
];

const FALL_COLUMNS: Column<Fall>[] = [
  REPO,
  label('figure', (fall) => fall.figure),
  figure('stored', ({ stored }) => decimal(stored, 4)),
  figure('now', ({ now }) => decimal(now, 4)),
];

function findingRows({ name, byUnitFinding }: BenchResult) {
  return Object.entries(byUnitFinding).map(([finding, kills]) => ({ name, finding, ...kills }));
}

export function benchPages(results: BenchResult[]): Page[] {
  return [
    {
      heading: ["Score against mutant survival. ρ is Spearman's rank correlation; above 0, the score is right."],
      table: tableOf(SCORE_COLUMNS, results),
    },
    {
      heading: ['Kill rate by finding, over the tests that cover five mutants or more.'],
      table: tableOf(FINDING_COLUMNS, results.flatMap(findingRows)),
    },
    {
      heading: [
        'Strength against what those tests kill, with 95% intervals from resampling whole files.',
        'A case that strength was fitted to flatters it; useless calibrate leaves each one out in turn.',
      ],
      table: tableOf(STRENGTH_COLUMNS, results),
    },
  ];
}

export function checkPage(falls: Fall[], margin: number, path: string): Page {
  const outcome = falls.length === 0 ? 'No figure' : counted(falls.length, 'figure');
  const next = falls.length === 0 ? [] : ['If the change is worth it, store the new figures with --update.'];
  return {
    heading: [`${outcome} fell more than ${margin} below ${path}.`, ...next],
    table: tableOf(FALL_COLUMNS, falls),
  };
}

/** Shows the progress of `work`. Its warnings are printed afterwards, since they would break the progress line. */
export async function withFeedback<Result>(work: (callbacks: BenchOptions) => Promise<Result>): Promise<Result> {
  const warnings: string[] = [];
  const result = await withProgress((onProgress) => work({ onProgress, onWarning: (line) => warnings.push(line) }));
  for (const warning of warnings) warn(warning);
  return result;
}
