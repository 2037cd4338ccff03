import { sum } from '../../../shared/collections.js';
import type { Trial } from '../../../store/index.js';
import type { Page } from '../../output/page.js';
import { type Column, tableOf } from '../../output/table.js';
import { counted } from '../../output/wording.js';
import { decimal } from '../bench/report.js';
import { type Calibration, LEAST_TESTS } from './calibrate.js';

const FIGURES: Record<string, (trial: Trial) => number | null> = {
  'ρ lift': ({ strength }) => strength.killLift.rho,
  'ρ rate': ({ strength }) => strength.killRate.rho,
  'assertions: lift': ({ baselines }) => baselines.assertions.killLift.rho,
  'assertions: rate': ({ baselines }) => baselines.assertions.killRate.rho,
  'score: lift': ({ baselines }) => baselines.score.killLift.rho,
  'score: rate': ({ baselines }) => baselines.score.killRate.rho,
  'weakest tenth kills': ({ weakestTenth }) => weakestTenth,
  'rest kills': ({ rest }) => rest,
};

/** One case, or the mean of several. */
interface Row {
  label: string;
  trials: Trial[];
}

const COLUMNS: Column<Row>[] = [
  { title: 'left out', cell: ({ label }) => ({ text: label }) },
  {
    title: 'tests',
    numeric: true,
    cell: ({ trials }) => ({ text: sum(trials, ({ strength }) => strength.killLift.n) }),
  },
  ...Object.entries(FIGURES).map(([title, figure]) => ({
    title,
    numeric: true,
    cell: ({ trials }: Row) => ({ text: decimal(mean(trials.flatMap((trial) => figure(trial) ?? []))) }),
  })),
];

export function calibrationPage({ language, fitted, trials }: Calibration, out: string | undefined): Page {
  const rowOf = (trial: Trial): Row => ({ label: trial.name, trials: [trial] });
  const inFit = trials.filter(({ name }) => fitted.includes(name));
  const others = trials.filter((trial) => !inFit.includes(trial));
  const rows = [
    ...inFit.map(rowOf),
    ...(inFit.length > 0 ? [{ label: 'mean', trials: inFit }] : []),
    ...others.map(rowOf),
  ];
  const heading = [
    `Fitted strength to ${counted(fitted.length, `${language} case`)}: ${fitted.join(', ')}.`,
    inFit.length > 0
      ? "Each row is predicted by a fit that never saw it. ρ is Spearman's rank correlation with kill lift or kill rate."
      : 'It takes two cases to test a fit on one that it never saw, so this one is untested.',
    others.length > 0 &&
      `Measured only, for their language or for having under ${LEAST_TESTS} usable tests: ${others.map(({ name }) => name).join(', ')}.`,
    out ? `Wrote the coefficients to ${out}, which --weights takes.` : '--out writes the coefficients to a file.',
  ];
  return { heading: heading.filter((line) => line !== false), table: tableOf(COLUMNS, rows) };
}

function mean(values: number[]): number | null {
  return values.length > 0 ? sum(values, Number) / values.length : null;
}
