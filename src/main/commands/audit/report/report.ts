/** What all formats of the audit share (the verdict and the coverage block), and the JSON format. */
import type { AuditFinding, Counted } from '../../../../shared/audit.js';
import { AUDIT_RULES, type AuditRule } from '../../../../shared/audit-rules.js';
import type { Language } from '../../../../shared/facts.js';
import type { BaselineEntry } from '../../../checkout/baseline-file.js';
import type { Place } from '../../../checkout/checkout.js';
import { jsonDocument } from '../../../output/json.js';
import { leftOutLines, nothingChanged, removedLine } from '../../../output/left-out.js';
import type { Outcome } from '../../../output/outcome.js';
import { countProblems } from '../../../output/problems.js';
import { counted, LANGUAGE_NAMES, MAY_BE_MORE, OUTSIDE_TESTS } from '../../../output/wording.js';
import type { Audited } from '../../../pipeline/repo.js';
import type { BaselineUse } from '../baseline.js';

export interface AuditReport
  extends Pick<Audited, 'coverage' | 'findings' | 'unread' | 'leftOut' | 'removed' | 'warnings'> {
  place: Place;
  /** Test files under the root, whether or not `since` leaves them in the report. */
  testFiles: number;
  since?: string;
  baseline?: BaselineUse;
  /** The text shows only these rules, in full. The outcome still counts every finding. */
  rules?: AuditRule[];
}

/**
 * Unread input takes precedence over findings, so that a job that tolerates findings still learns the audit was
 * incomplete.
 */
export function outcomeOf({ testFiles, unread, coverage, findings }: AuditReport): Outcome {
  if (testFiles === 0) return 'empty';
  if (unread.length > 0 || coverage.unread > 0) return 'incomplete';
  return findings.some(({ gates }) => gates) ? 'failed' : 'passed';
}

export function verdictOf(report: AuditReport): string {
  const { coverage, findings, since, place, testFiles, baseline } = report;
  const outcome = outcomeOf(report);
  if (outcome === 'empty') {
    const next =
      report.unread.length > 0 ? 'Some input could not be read.' : 'Check --root, --pattern and any excludes.';
    return `0 test files were examined in ${place.root}, so this is not a clean result. ${next}`;
  }
  const gating = findings.filter(({ gates }) => gates).length;
  const tally = `${counted(gating, `${baseline ? 'new ' : ''}gating finding`)} and ${findings.length - gating} advisory`;
  const found =
    coverage.files === 0
      ? nothingChanged(since, testFiles, report.removed)
      : `${tally} in ${counted(coverage.judged, 'judged test')}.`;
  return outcome === 'incomplete' ? `${found} ${MAY_BE_MORE}` : found;
}

/** What fired, and the rule's threshold. */
export function conditionOf({ rule, message }: AuditFinding): string {
  return `${message} (threshold: ${AUDIT_RULES[rule].threshold})`;
}

/** A whole finding in one message, for the formats that have no fields for its parts. */
export function messageOf(finding: AuditFinding): string {
  const subject = finding.test === null ? OUTSIDE_TESTS : `Test "${finding.test}"`;
  return `${subject}: ${conditionOf(finding)}. ${finding.repair}`;
}

export function findingsIn(entries: BaselineEntry[]): number {
  return entries.reduce((sum, { count }) => sum + count, 0);
}

const COLUMNS: (keyof Counted)[] = ['files', 'tests', 'judged', 'skipped', 'exempted', 'unread', 'declined'];

/** The coverage block as text: a table by language, then any caveats. */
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

/** Without `counts`, returns the header row. */
function row(name: string, counts?: Counted): string {
  const cells = COLUMNS.map((column) => String(counts?.[column] ?? column).padStart(Math.max(6, column.length)));
  return [name.padEnd('Coverage'.length), ...cells].join('  ');
}

/** The coverage block as JSON fields. */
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

export function jsonReport(report: AuditReport): string[] {
  const { findings, warnings } = report;
  const unread = report.unread.map(({ hidesTests: _, ...problem }) => problem);
  return [...jsonDocument({ ...coverageFields(report), findings, unread, warnings })];
}
