import type { Counted } from '../../../../shared/audit.js';
import type { Language } from '../../../../shared/facts.js';
import { leftOutLines, removedLine } from '../../../output/left-out.js';
import { countProblems } from '../../../output/problems.js';
import { counted, LANGUAGE_NAMES } from '../../../output/wording.js';
import { type AuditReport, findingsIn, outcomeOf } from './report.js';

const COLUMNS: (keyof Counted)[] = ['files', 'tests', 'judged', 'skipped', 'exempted', 'unread', 'declined'];

/** The coverage block for people: a table by language, then whatever else limits the report. */
export function coverageLines(report: AuditReport): string[] {
  const { coverage, unread, since, testFiles, baseline } = report;
  const languages = Object.entries(LANGUAGE_NAMES).flatMap(([language, name]) => {
    const counts = coverage.languages[language as Language];
    return counts ? [row(name, counts)] : [];
  });
  const lines = [row('Coverage'), ...languages];
  if (languages.length !== 1) lines.push(row('total', coverage));
  if (since !== undefined)
    lines.push(`Changed since ${since}: ${coverage.files} of ${counted(testFiles, 'test file')}`);
  if (report.removed.length > 0) lines.push(removedLine(report.removed));
  lines.push(...leftOutLines(report.leftOut));
  if (unread.length > 0) lines.push(`Unread: ${countProblems(unread).join(', ')}`);
  if (baseline) {
    lines.push(
      `Baseline: ${counted(baseline.accepted.length, 'finding')} accepted, ${findingsIn(baseline.stale)} stale`,
    );
  }
  return lines;
}

/** Without counts it is the heading. */
function row(name: string, counts?: Counted): string {
  const cells = COLUMNS.map((column) => String(counts?.[column] ?? column).padStart(Math.max(6, column.length)));
  return [name.padEnd('Coverage'.length), ...cells].join('  ');
}

/** The coverage block for programs. */
export function coverageFields(report: AuditReport) {
  const { coverage, unread, since, testFiles, baseline } = report;
  const { languages, ...counts } = coverage;
  return {
    outcome: outcomeOf(report),
    coverage: { ...counts, unreadFiles: unread.length, unchangedFiles: testFiles - coverage.files, languages },
    since: since ?? null,
    removed: report.removed,
    leftOut: report.leftOut,
    baseline: baseline
      ? { accepted: baseline.accepted.length, stale: findingsIn(baseline.stale), staleEntries: baseline.stale }
      : null,
  };
}
