import { isFlagged } from '../data.js';
import type { Choice } from './dom.js';
import { failsGate, isFile, type Row, type Test, type TestFile } from './report.js';

export type Level = 'files' | 'tests';

export interface Filter {
  level: Level;
  query: string;
  finding: string;
  /** The lowest score of the chosen histogram bar. */
  band: number | null;
}

/** Replaces the ranking's filter, and scrolls to the ranking. */
export type NarrowTo = (filter: Partial<Filter>) => void;

export const LEVELS: Choice<Level>[] = [
  ['files', 'Files'],
  ['tests', 'Tests'],
];

export const NO_FILTER: Filter = { level: 'files', query: '', finding: '', band: null };

export const BAND_WIDTH = 5;

/** The lowest score of the row's band. A score of 100 belongs to the last one. */
export function bandOf({ score }: Row): number {
  return Math.min(100 - BAND_WIDTH, BAND_WIDTH * Math.floor(score / BAND_WIDTH));
}

/** Besides a finding of the ranking, `finding` may name a rule of the audit that the row fails. */
function hasFinding(row: Row, finding: string): boolean {
  if (finding === 'flagged') return isFlagged(row);
  if (finding === 'gating') return failsGate(row);
  if (finding === 'no-kills') return row.isMeasured && !row.sampled && row.killRate === 0;
  return finding === '' || row.finding === finding || row.audit.some(({ rule, gates }) => gates && rule === finding);
}

export function filtered<Of extends Row>(rows: Of[], { query, finding, band }: Filter): Of[] {
  const words = wordsOf(query);
  const isFound = (row: Row) => matches(row, words) || (isFile(row) && row.tests.some((test) => matches(test, words)));
  return rows.filter((row) => hasFinding(row, finding) && (band === null || bandOf(row) === band) && isFound(row));
}

/** A file that the search found only through its tests shows just those. */
export function testsFound(file: TestFile, { query }: Filter): Test[] {
  const words = wordsOf(query);
  return matches(file, words) ? file.tests : file.tests.filter((test) => matches(test, words));
}

function wordsOf(query: string): string[] {
  return folded(query).split(/\s+/).filter(Boolean);
}

function matches(row: Row, words: string[]): boolean {
  if (words.length === 0) return true;
  row.searchText ??= folded(searchedIn(row).join('\n'));
  return words.every((word) => row.searchText?.includes(word));
}

function searchedIn(row: Row): string[] {
  const name = isFile(row) ? [row.path] : [`${row.file.path}:${row.line}`, row.title];
  return [...name, row.finding, ...row.terms.map(({ reason }) => reason), ...row.audit.map(({ rule }) => rule)];
}

function folded(text: string): string {
  return text.normalize().toLowerCase();
}
