/** The `review-findings` file that review tools merge. They define its format, which allows only the contract rules. */
import { stringify } from 'yaml';
import type { AuditFinding } from '../../../../shared/audit.js';
import { AUDIT_RULES, type AuditRule, isContractRule } from '../../../../shared/audit-rules.js';
import type { Language } from '../../../../shared/facts.js';
import { repoPath } from '../../../checkout/checkout.js';
import { inertLine } from '../../../output/inert.js';
import { leftOutLines } from '../../../output/left-out.js';
import { markdownText } from '../../../output/markdown.js';
import { describeProblem } from '../../../output/problems.js';
import { LANGUAGE_NAMES } from '../../../output/wording.js';
import { type AuditReport, conditionOf, findingsIn } from '../report/report.js';

const PRODUCER = 'testing:audit';
const TIER = 'IMPORTANT';
const CONTRACT_RULES = (Object.keys(AUDIT_RULES) as AuditRule[]).filter(isContractRule);

export function findingsDocument(report: AuditReport, branch: string, now: Date): string {
  const carried = report.findings.filter(({ rule }) => isContractRule(rule));
  const ranked = carried.toSorted((a, b) => Number(confidenceOf(a) === '') - Number(confidenceOf(b) === ''));
  return [
    '---',
    'type: review-findings',
    `date: ${instant(now)}`,
    // Readers of YAML 1.1 also take `no` for a boolean and `2026-01-31` for a date.
    stringify({ branch }, { compat: 'yaml-1.1', singleQuote: false, lineWidth: 0 }).trimEnd(),
    '---',
    '',
    '## Findings',
    '',
    '| Rank | Tier | Confidence | Location | Surface(s) | Finding | Action |',
    '|------|------|------------|----------|------------|---------|--------|',
    ...ranked.map((finding, index) => row(finding, index + 1, report)),
    '',
    '## Surfaces',
    '',
    `Ran: [${PRODUCER} — ${inertText(examined(report))}]. Returned no result: [${inertText(withoutResult(report))}].`,
    '',
  ].join('\n');
}

/** In UTC, to the second. */
export function instant(now: Date): string {
  return now.toISOString().replace(/\.\d+/, '');
}

function row(finding: AuditFinding, rank: number, { place }: AuditReport): string {
  const { rule, file, line, test, repair } = finding;
  const location = `${locationOf(repoPath(place, file))}:${line}`;
  const fired = `${idOf(rule)}: ${inertText(`test "${test}": ${conditionOf(finding)}`)}`;
  const cells = [String(rank), TIER, confidenceOf(finding), location, PRODUCER, fired, inertText(repair)];
  return `| ${cells.join(' | ')} |`;
}

/**
 * Tools open this path and merge findings by it, so `__tests__/[id].test.ts` is not escaped: at worst it renders bold.
 */
function locationOf(path: string): string {
  return /[\\`*~|<&\p{Cc}]|[\]#]\[|\]\(|\bwww\./iu.test(path) ? inertText(path) : inertLine(path);
}

function inertText(text: string): string {
  return markdownText(text.replace(/\r\n?|\n/g, ' '));
}

function examined(report: AuditReport): string {
  const { coverage, findings, since, baseline } = report;
  const languages = Object.entries(LANGUAGE_NAMES)
    .map(([language, name]) => ({ name, files: coverage.languages[language as Language]?.files ?? 0 }))
    // The format lists three languages, so Swift appears only when there are Swift files.
    .filter(({ name, files }) => name !== 'swift' || files > 0)
    .map(({ name, files }) => `${name} ${files}`);
  const parts = [
    `${coverage.files} test file(s) examined (${languages.join(', ')}), ${coverage.tests} test block(s) parsed`,
    `findings: ${CONTRACT_RULES.map((rule) => `${idOf(rule)} ${countOf(rule, findings)}`).join(', ')}`,
    `exempted via cant-fail-ok: ${coverage.exempted}`,
    `skipped: ${coverage.skipped}`,
    `findings of other rules, not listed: ${findings.filter(({ rule }) => !isContractRule(rule)).length}`,
  ];
  if (since !== undefined) parts.push(`only files changed since ${since}`);
  if (baseline)
    parts.push(`accepted by the baseline: ${baseline.accepted.length} (${findingsIn(baseline.stale)} stale)`);
  return parts.join('; ');
}

function withoutResult({ coverage, findings, unread, place, baseline, leftOut }: AuditReport): string {
  const fired = [...findings, ...(baseline?.accepted ?? [])];
  const declined = CONTRACT_RULES.map((rule) => `${idOf(rule)} ${coverage.judged - countOf(rule, fired)}`);
  const gaps = unread.map((problem) => describeProblem({ ...problem, file: repoPath(place, problem.file) }));
  if (coverage.unread > 0) gaps.push(`${coverage.unread} test block(s)`);
  return [
    `declined (examined, rule did not fire): ${declined.join(', ')}`,
    `self-comparisons declined by the test's name: ${coverage.declined}`,
    `unread: ${gaps.join(', ') || 'none'}`,
    ...leftOutLines(leftOut),
  ].join('; ');
}

function idOf(rule: AuditRule): string {
  return `testing/audit/rule-${rule}`;
}

function confidenceOf({ rule }: AuditFinding): string {
  return AUDIT_RULES[rule].confidence ?? '';
}

function countOf(rule: AuditRule, findings: AuditFinding[]): number {
  return findings.filter((finding) => finding.rule === rule).length;
}
