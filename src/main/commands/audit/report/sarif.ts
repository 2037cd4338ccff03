import type { ReportingDescriptor } from 'sarif';
import { AUDIT_RULES, type RuleText } from '../../../../shared/audit-rules.js';
import { repoPath } from '../../../checkout/checkout.js';
import { readText } from '../../../checkout/text.js';
import { describeLeftOut, worthNaming } from '../../../output/left-out.js';
import { sarifLog } from '../../../output/sarif.js';
import { type AuditReport, coverageFields, messageOf, outcomeOf, verdictOf } from './report.js';

export function sarifReport(report: AuditReport): string[] {
  const { place, findings, unread, warnings } = report;
  return sarifLog({
    tool: 'useless',
    rules: Object.entries(AUDIT_RULES).map(([id, text]) => descriptor(id, text)),
    results: findings.map((finding) => ({
      ruleId: finding.rule,
      gates: finding.gates,
      message: messageOf(finding),
      file: repoPath(place, finding.file),
      line: finding.line,
      test: finding.test,
    })),
    textOf(file) {
      const content = readText(place, file);
      return 'text' in content ? content.text : '';
    },
    outcome: outcomeOf(report),
    verdict: verdictOf(report),
    warnings,
    notes: worthNaming(report.leftOut).map(describeLeftOut),
    unread: unread.map((problem) => ({ ...problem, path: repoPath(place, problem.file) })),
    properties: coverageFields(report),
  });
}

function descriptor(id: string, { summary, why, wrongWhen, repair, gates, confidence }: RuleText): ReportingDescriptor {
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: `${summary} ${why}` },
    help: { text: `${repair}\n\nThe code is fine when: ${wrongWhen}` },
    defaultConfiguration: { level: gates === 'always' ? 'error' : 'warning' },
    properties: { tags: ['testing'], ...(confidence && { precision: confidence }) },
  };
}
