import { hash } from 'node:crypto';
import { createRequire } from 'node:module';
import type { Location, Log, Message, Region, ReportingDescriptor, Result } from 'sarif';
import type { AuditFinding } from '../../../../shared/audit.js';
import { AUDIT_RULES, type RuleText } from '../../../../shared/audit-rules.js';
import { groupBy } from '../../../../shared/collections.js';
import { type Place, repoPath } from '../../../checkout/checkout.js';
import { readText } from '../../../checkout/text.js';
import { printable, printableJson } from '../../../output/inert.js';
import { describeLeftOut, worthNaming } from '../../../output/left-out.js';
import { describeProblem } from '../../../output/problems.js';
import { type AuditReport, coverageFields, messageOf, outcomeOf, verdictOf } from './report.js';

export function sarifReport(report: AuditReport): string[] {
  const { place, unread, warnings } = report;
  const { version } = createRequire(import.meta.url)('../../../../../package.json');
  const rules = Object.entries(AUDIT_RULES).map(([id, text]) => descriptor(id, text));
  const byFile = groupBy(report.findings, ({ file }) => file);
  const executionSuccessful = ['passed', 'failed'].includes(outcomeOf(report));
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'useless', version, rules } },
        columnKind: 'utf16CodeUnits',
        results: [...byFile].flatMap(([file, findings]) => resultsOfFile(place, file, findings)),
        invocations: [
          {
            executionSuccessful,
            toolExecutionNotifications: [
              { level: executionSuccessful ? 'note' : 'error', message: plain(verdictOf(report)) },
              ...warnings.map((warning) => ({ level: 'warning' as const, message: plain(warning) })),
              ...worthNaming(report.leftOut).map((entry) => ({
                level: 'note' as const,
                message: plain(describeLeftOut(entry)),
              })),
              ...unread.map((problem) => ({
                level: 'error' as const,
                message: plain(describeProblem(problem)),
                locations: [location(place, problem.file, problem.line ? { startLine: problem.line } : undefined)],
              })),
            ],
          },
        ],
        properties: coverageFields(report),
      },
    ],
  };
  return [`${printableJson(log)}\n`];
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

function resultsOfFile(place: Place, file: string, findings: AuditFinding[]): Result[] {
  const content = readText(place, repoPath(place, file));
  const lines = 'text' in content ? content.text.split('\n') : [];
  const occurrences = new Map<string, number>();
  return findings.map((finding) => {
    const { rule, test, line, endLine, gates } = finding;
    const identity = hash('sha256', JSON.stringify([repoPath(place, file), test, rule])).slice(0, 16);
    occurrences.set(identity, (occurrences.get(identity) ?? 0) + 1);
    const startColumn = Math.max(0, lines[line - 1]?.search(/\S/) ?? 0) + 1;
    const endColumn = (lines[endLine - 1]?.length ?? 0) + 1;
    return {
      ruleId: rule,
      level: gates ? 'error' : 'warning',
      message: plain(messageOf(finding)),
      locations: [location(place, file, { startLine: line, startColumn, endLine, endColumn })],
      // GitHub's upload action adds `primaryLocationLineHash`, and warns about any that is not its own.
      partialFingerprints: { 'testIdentity/v1': `${identity}:${occurrences.get(identity)}` },
    };
  });
}

function location(place: Place, file: string, region?: Region): Location {
  const uri = repoPath(place, file).split('/').map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } };
}

/** Even in plain text SARIF reads `{0}` as a placeholder and `[a](b)` as a link. */
function plain(text: string): Message {
  const escaped = printable(text).replace(/[{}]/g, '$&$&');
  return { text: escaped.includes('](') ? escaped.replace(/[\\[\]]/g, '\\$&') : escaped };
}
