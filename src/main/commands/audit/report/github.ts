import { repoPath } from '../../../checkout/checkout.js';
import { annotation, unreadAnnotation } from '../../../output/annotations.js';
import { inertLine } from '../../../output/inert.js';
import { gatingFirst } from '../../../output/outcome.js';
import { type AuditReport, coverageLines, messageOf, verdictOf } from './report.js';

export function githubReport(report: AuditReport): string[] {
  const { place } = report;
  const unread = report.unread.map((problem) => unreadAnnotation({ ...problem, file: repoPath(place, problem.file) }));
  const findings = gatingFirst(report.findings).map((finding) => {
    const { rule, line, endLine, gates } = finding;
    const file = repoPath(place, finding.file);
    // GitHub shows ten annotations for each level. The rest appear in the log as bare messages, so those include the
    // location.
    const message = `${file}:${line}: ${messageOf(finding)}`;
    return annotation(gates ? 'error' : 'warning', { file, line, endLine, title: `useless: ${rule}` }, message);
  });
  const lines = [...coverageLines(report).map(inertLine), ...unread, ...findings, inertLine(verdictOf(report))];
  return lines.map((line) => `${line}\n`);
}
