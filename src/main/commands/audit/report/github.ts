/** Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request. */
import { repoPath } from '../../../checkout/checkout.js';
import { inertLine } from '../../../output/inert.js';
import { describeProblem } from '../../../output/problems.js';
import { type AuditReport, coverageLines, gatingFirst, messageOf, verdictOf } from './report.js';

const MAX_MESSAGE_LENGTH = 4096;

export function githubReport(report: AuditReport): string[] {
  const { place } = report;
  const unread = report.unread.map((problem) => {
    const file = repoPath(place, problem.file);
    const properties = { file, line: problem.line ?? 1, title: 'useless: unread' };
    return annotation('error', properties, describeProblem({ ...problem, file }));
  });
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

function annotation(level: string, properties: Record<string, string | number>, message: string): string {
  const fields = Object.entries(properties).map(
    ([name, value]) => `${name}=${percentEncoded(String(value), /[%\r\n:,]/g)}`,
  );
  const text = percentEncoded(inertLine(message).slice(0, MAX_MESSAGE_LENGTH), /%/g);
  return `::${level} ${inertLine(fields.join(','))}::${text}`;
}

function percentEncoded(text: string, reserved: RegExp): string {
  return text.replace(reserved, encodeURIComponent);
}
