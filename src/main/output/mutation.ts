/** The columns and summary lines that a mutation report adds to the ranking. */

import type { Kills, MutationSummary, Subset, UnitMutation } from '../../shared/mutation.js';
import type { Scored, ScoredUnit } from '../../shared/rows.js';
import type { Column } from './table.js';
import { UNKNOWN } from './table.js';
import { counted, percent } from './wording.js';

function figure<Row>(title: string, of: (row: Row) => number | string | null | undefined): Column<Row> {
  return { title, numeric: true, cell: (row) => ({ text: of(row) ?? UNKNOWN }) };
}

function asPercent(rate: number | null | undefined): number | null {
  return typeof rate === 'number' ? percent(rate, 1) : null;
}

type Measured = { mutation?: Kills | null };

const COVERED: Column<Measured> = { ...figure('covered', ({ mutation }) => mutation?.covered), fit: 'optional' };
const KILL_RATE = figure<Measured>('kill%', ({ mutation }) => asPercent(mutation?.killRate));
const UNIQUE = figure<Measured>('unique', ({ mutation }) => mutation?.unique);

export const FILE_EVIDENCE: Column<Scored>[] = [
  COVERED,
  KILL_RATE,
  figure('own kill%', ({ mutation }) => asPercent(mutation?.ownRate)),
  UNIQUE,
];

export const TEST_EVIDENCE: Column<ScoredUnit>[] = [
  COVERED,
  KILL_RATE,
  { ...figure('lift', ({ mutation }) => liftOf(mutation?.killLift ?? null)), fit: 'optional' },
  UNIQUE,
  { title: 'subset', fit: 'optional', cell: ({ mutation }) => ({ text: subsetLabel(mutation?.inSubset ?? null) }) },
  { title: 'redundant with', fit: 'below', cell: ({ mutation }) => ({ text: mutation ? overlapOf(mutation) : '' }) },
];

function liftOf(lift: number | null): string | null {
  if (lift === null) return null;
  const points = Math.round(lift * 100);
  return `${points > 0 ? '+' : ''}${points}`;
}

function subsetLabel(inSubset: boolean | null): string {
  if (inSubset === null) return UNKNOWN;
  return inSubset ? 'in' : 'out';
}

function overlapOf({ redundantWith: other, pooledWith }: UnitMutation): string {
  return [
    other && `${other.test} (${Math.floor(other.share * 100 + 1e-9)}% of its kills)`,
    pooledWith > 0 && `figures shared with ${counted(pooledWith, 'other test')} of this title`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function evidenceLines(summary: MutationSummary): string[] {
  const { matchedUnits, redundantUnits, mutants, killed, survivedCovered, timedOut, subset, sample, notes } = summary;
  const outcomes = [`${killed} killed`, `${survivedCovered} survived`, timedOut > 0 && `${timedOut} timed out`];
  const totals = [
    `mutation: ${counted(matchedUnits, 'test')} matched`,
    redundantUnits !== null && `${redundantUnits} kill nothing another test does not`,
    `${counted(mutants, 'mutant')}${sample ? ', a sample' : ''} (${outcomes.filter(Boolean).join(', ')})`,
  ];
  return [totals.filter(Boolean).join(' · '), ...(subset ? subsetLines(subset, timedOut) : []), ...notes];
}

function subsetLines({ tests, kills, outside }: Subset, timedOut: number): string[] {
  const size = [counted(outside.tests, 'test'), counted(outside.lines, 'line')];
  if (outside.seconds !== null) size.push(`${outside.seconds} s`);
  const blindSpot = timedOut > 0 ? ', or catch a mutant that timed out' : '';
  return [
    `a subset of ${counted(tests, 'test')} keeps every kill (${kills}) · outside it: ${size.join(', ')}`,
    `This is evidence about the mutated area only: a test outside the subset may guard other code${blindSpot}.`,
  ];
}
