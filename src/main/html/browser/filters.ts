import { failsGate, isFile, isFlagged } from './report.js';

/** `level` is files or tests, and `band` is the lowest score of one. */
export const NO_FILTER = { level: 'files', query: '', finding: '', band: null };

export const BAND_WIDTH = 5;

/** The lowest score of the row's band. A score of 100 belongs to the last one. */
export function bandOf({ score }) {
  return Math.min(100 - BAND_WIDTH, BAND_WIDTH * Math.floor(score / BAND_WIDTH));
}

/** Besides a finding of the ranking, `finding` may name a rule of the audit that the row fails. */
function hasFinding(row, finding) {
  if (finding === 'flagged') return isFlagged(row);
  if (finding === 'gating') return failsGate(row);
  if (finding === 'no-kills') return row.isMeasured && !row.sampled && row.killRate === 0;
  return finding === '' || row.finding === finding || row.audit.some(({ rule, gates }) => gates && rule === finding);
}

export function filtered(rows, { query, finding, band }) {
  const words = wordsOf(query);
  const isFound = (row) => holds(row, words) || (isFile(row) && row.tests.some((test) => holds(test, words)));
  return rows.filter((row) => hasFinding(row, finding) && (band === null || bandOf(row) === band) && isFound(row));
}

/** A file that the search found only through its tests shows just those. */
export function testsFound(file, { query }) {
  const words = wordsOf(query);
  return holds(file, words) ? file.tests : file.tests.filter((test) => holds(test, words));
}

function wordsOf(query) {
  return folded(query).split(/\s+/).filter(Boolean);
}

function holds(row, words) {
  if (words.length === 0) return true;
  row.searched ??= folded(searchedIn(row).join('\n'));
  return words.every((word) => row.searched.includes(word));
}

function searchedIn({ file, title = '', line, finding, terms, audit }) {
  const place = line ? `${file.path}:${line}` : file.path;
  return [place, title, finding, ...terms.map(({ reason }) => reason), ...audit.map(({ rule }) => rule)];
}

function folded(text) {
  return text.normalize().toLowerCase();
}
