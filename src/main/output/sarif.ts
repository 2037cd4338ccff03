/** A SARIF log in the form that GitHub's code scanning reads. Paths are relative to git's top level. */
import { hash } from 'node:crypto';
import { createRequire } from 'node:module';
import type { Location, Log, Message, Notification, Region, ReportingDescriptor, Result } from 'sarif';
import { memoize } from '../../shared/collections.js';
import type { Problem } from '../../shared/records.js';
import { printable, printableJson } from './inert.js';
import { hasGap, type Outcome } from './outcome.js';
import { describeProblem } from './problems.js';

export interface SarifResult {
  ruleId: string;
  gates: boolean;
  message: string;
  file: string;
  /** Code scanning shows an alert on a pull request only if all its lines are in the diff, so a result has just one. */
  line: number;
  /** With the file and the rule, it identifies the result from one run to the next. */
  test: string | null;
}

export interface SarifRun {
  /** Code scanning closes a tool's alerts that its latest upload lacks, so each command has a name of its own. */
  tool: string;
  rules: ReportingDescriptor[];
  results: SarifResult[];
  /** Empty for a file that cannot be read. */
  textOf(file: string): string;
  outcome: Outcome;
  verdict: string;
  warnings: string[];
  notes: string[];
  /** Each with the path that its message shows, and its `path` in the repository. */
  unread: (Problem & { path: string })[];
  properties: Record<string, unknown>;
}

export function sarifLog(run: SarifRun): string[] {
  const { version } = createRequire(import.meta.url)('../../../package.json');
  const executionSuccessful = !hasGap(run.outcome);
  const notice = (level: Notification.level, text: string): Notification => ({ level, message: plain(text) });
  const toolExecutionNotifications = [
    notice(executionSuccessful ? 'note' : 'error', run.verdict),
    ...run.warnings.map((warning) => notice('warning', warning)),
    ...run.notes.map((note) => notice('note', note)),
    ...run.unread.map((problem) => ({
      ...notice('error', describeProblem(problem)),
      locations: [location(problem.path, problem.line ? { startLine: problem.line } : undefined)],
    })),
  ];
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: run.tool, version, rules: run.rules } },
        columnKind: 'utf16CodeUnits',
        results: resultsOf(run),
        invocations: [{ executionSuccessful, toolExecutionNotifications }],
        properties: run.properties,
      },
    ],
  };
  return [`${printableJson(log)}\n`];
}

function resultsOf({ results, textOf }: SarifRun): Result[] {
  const linesOf = memoize((file: string) => textOf(file).split('\n'));
  const occurrences = new Map<string, number>();
  return results.map(({ ruleId, gates, message, file, line, test }) => {
    const identity = hash('sha256', JSON.stringify([file, test, ruleId])).slice(0, 16);
    occurrences.set(identity, (occurrences.get(identity) ?? 0) + 1);
    const text = linesOf(file)[line - 1] ?? '';
    const startColumn = Math.max(0, text.search(/\S/)) + 1;
    return {
      ruleId,
      level: gates ? 'error' : 'warning',
      message: plain(message),
      locations: [location(file, { startLine: line, startColumn, endLine: line, endColumn: text.length + 1 })],
      // GitHub's upload action adds `primaryLocationLineHash`, and warns about any that is not its own.
      partialFingerprints: { 'testIdentity/v1': `${identity}:${occurrences.get(identity)}` },
    };
  });
}

function location(file: string, region?: Region): Location {
  const uri = file.split('/').map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } };
}

/** Even in plain text SARIF reads `{0}` as a placeholder and `[a](b)` as a link. */
function plain(text: string): Message {
  const escaped = printable(text).replace(/[{}]/g, '$&$&');
  return { text: escaped.includes('](') ? escaped.replace(/[\\[\]]/g, '\\$&') : escaped };
}
