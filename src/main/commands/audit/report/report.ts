/** What every format of the audit shows, and the verdict that they share. */
import type { AuditFinding } from '../../../../shared/audit.js';
import { AUDIT_RULES } from '../../../../shared/audit-rules.js';
import type { Place } from '../../../checkout/place.js';
import { nothingChanged } from '../../../output/left-out.js';
import { counted } from '../../../output/wording.js';
import type { Audited } from '../../../pipeline/audit.js';
import type { BaselineEntry, BaselineUse } from '../baseline.js';

export interface AuditReport
  extends Pick<Audited, 'coverage' | 'findings' | 'unread' | 'leftOut' | 'removed' | 'warnings'> {
  place: Place;
  /** Test files under the root, whether or not `since` leaves them in the report. */
  testFiles: number;
  since?: string;
  baseline?: BaselineUse;
}

export type Outcome = 'empty' | 'incomplete' | 'failed' | 'passed';

/** A gap comes before a finding: whoever tolerates findings must still learn that there may be more. */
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
  return outcome === 'incomplete' ? `${found} Some input could not be read, so there may be more.` : found;
}

/** What fired, and the rule's threshold. */
export function conditionOf({ rule, message }: AuditFinding): string {
  return `${message} (threshold: ${AUDIT_RULES[rule].threshold})`;
}

/** A whole finding in one message, for the formats that have no fields for its parts. */
export function messageOf(finding: AuditFinding): string {
  const subject = finding.test === null ? 'Outside every test' : `Test "${finding.test}"`;
  return `${subject}: ${conditionOf(finding)}. ${finding.repair}`;
}

/** For the services that show only the first so many. */
export function gatingFirst(findings: AuditFinding[]): AuditFinding[] {
  return findings.toSorted((a, b) => Number(b.gates) - Number(a.gates));
}

export function findingsIn(entries: BaselineEntry[]): number {
  return entries.reduce((sum, { count }) => sum + count, 0);
}
