import type { AuditFinding } from '../../../../shared/audit.js';
import type { AuditRule } from '../../../../shared/audit-rules.js';
import { groupBy } from '../../../../shared/collections.js';
import { inertLine } from '../../../output/inert.js';
import type { Terminal } from '../../../output/terminal.js';
import { counted, OUTSIDE_TESTS } from '../../../output/wording.js';
import { type AuditReport, conditionOf, coverageLines, verdictOf } from './report.js';

/** How lines are coloured and wrapped, which is all that differs between a terminal and a pipe. */
interface Style {
  paint(tone: Tone, text: string): string;
  /** Breaks a line so that it fits after `indent` columns. */
  fit(text: string, indent: number): string[];
}

type Tone = keyof Pick<Terminal['colors'], 'bold' | 'dim' | 'red' | 'yellow'>;
type Group = [AuditFinding, ...AuditFinding[]];

const PLAIN: Style = { paint: (_, text) => text, fit: (text) => [text] };
const LABEL_WIDTH = '  repair  '.length;
const NARROWEST_WIDTH = 20;
/** An entry names this many of its tests, and gives the lines of the rest. */
const TESTS_SHOWN = 5;

/** Gating findings come last, so that they are still on the screen with the verdict. */
export async function textReport(report: AuditReport, stream = process.stdout): Promise<string[]> {
  const style = stream.isTTY ? await terminalStyle(stream) : PLAIN;
  const [heading = '', ...coverage] = coverageLines(report).map(inertLine);
  const { findings, rules = [] } = report;
  const inFull = rules.length > 0;
  const shown = inFull ? findings.filter(({ rule }) => rules.includes(rule)) : findings;
  const advice = shown.filter(({ gates }) => !gates);
  const gating = shown.filter(({ gates }) => gates);
  const entries = (some: AuditFinding[]) => groups(some, causeOf).map((group) => entry(group, inFull, style));
  const section = (title: string, some: AuditFinding[], body: string[][]) =>
    some.length === 0 ? [] : [[style.paint('bold', title)], ...body];
  const closing = [...(inFull ? [filterNote(findings, rules)] : []), verdictOf(report)];
  const paragraphs = [
    [style.paint('bold', heading), ...coverage],
    ...section(
      `Advice (${advice.length}): these do not fail --check`,
      advice,
      inFull ? entries(advice) : [adviceLines(advice, style)],
    ),
    ...section(`Gating (${gating.length}): these fail --check`, gating, entries(gating)),
    closing.flatMap((text) => style.fit(inertLine(text), 0)).map((line) => style.paint('bold', line)),
  ];
  return paragraphs.map((lines, index) => `${index === 0 ? '' : '\n'}${lines.join('\n')}\n`);
}

/** `--check` still counts what the filter hides, so the report has to say why it fails. */
function filterNote(findings: AuditFinding[], rules: AuditRule[]): string {
  const hidden = findings.filter(({ rule, gates }) => gates && !rules.includes(rule));
  const showing = `Showing only ${[...new Set(rules)].join(', ')}.`;
  if (hidden.length === 0) return showing;
  const others = [...new Set(hidden.map(({ rule }) => rule))].join(', ');
  return `${showing} Not shown, and still failing --check: ${counted(hidden.length, 'finding')} of ${others}.`;
}

/** The findings of one file and rule that agree on `key`, in the order of their first lines. */
function groups(findings: AuditFinding[], key: (finding: AuditFinding) => string): Group[] {
  return [...groupBy(findings, (each) => JSON.stringify([each.file, each.rule, key(each)])).values()] as Group[];
}

/**
 * A message without what differs from test to test: lines, counts, and quoted words and expressions. A quoted name
 * stays, since the copies of two functions are two things to repair.
 */
function causeOf({ message, repair }: AuditFinding): string {
  const cause = message
    .replace(/^line \d+(?: and \d+ more)?: |^\d+ of \d+ assertions? \w+|, nor in the .*? that it reaches/g, '')
    .replace(/`([^`]*)`|".*"/g, (quoted, code = '') => (/^[\w$.]+$/.test(code) ? quoted : ''))
    .replace(/\b\d+(?: (?:line|check)s?)?\b/g, '');
  return `${cause} ${repair}`;
}

function adviceLines(advice: AuditFinding[], style: Style): string[] {
  const lines = groups(advice, () => '').flatMap((group) => {
    const [first = '', ...rest] = style.fit(linesOf(group), 4);
    const place = inertLine(`${group[0].file}:${first}`);
    const wrapped = [place, ...rest.map((part) => `    ${part}`)];
    return wrapped.with(-1, `${wrapped.at(-1)}  ${style.paint('yellow', group[0].rule)}`);
  });
  return [...lines, style.paint('dim', '--rule NAME shows the findings of one rule in full.')];
}

function linesOf(findings: AuditFinding[]): string {
  return [...new Set(findings.map(({ line }) => line))].join(', ');
}

function entry(group: Group, inFull: boolean, style: Style): string[] {
  const [first] = group;
  const { file, line, rule, gates, repair } = first;
  const count = group.length > 1 ? ` (${group.length} findings)` : '';
  const title = `${inertLine(`${file}:${line}`)}  ${style.paint(gates ? 'red' : 'yellow', rule)}${count}`;
  const fields = group.length === 1 ? fieldsOfOne(first) : fieldsOfMany(group, inFull);
  return [title, ...[...fields, ['repair', repair] as Field].flatMap(([label, text]) => field(label, text, style))];
}

type Field = [label: string, text: string];

function fieldsOfOne(finding: AuditFinding): Field[] {
  const fired: Field = ['fired', conditionOf(finding)];
  return finding.test === null ? [fired] : [['test', finding.test], fired];
}

function fieldsOfMany(group: Group, inFull: boolean): Field[] {
  const named = ({ line, test }: AuditFinding) => `${line}: ${test ?? OUTSIDE_TESTS}`;
  const isUniform = group.every(({ message }) => message === group[0].message);
  if (inFull && !isUniform) {
    return group.flatMap((finding): Field[] => [
      ['test', named(finding)],
      ['fired', conditionOf(finding)],
    ]);
  }
  // Naming one more test takes as much room as leaving it out.
  const shown = inFull || group.length <= TESTS_SHOWN + 1 ? group : group.slice(0, TESTS_SHOWN);
  const rest = group.slice(shown.length);
  const tests = [...shown.map(named), ...(rest.length > 0 ? [`and ${rest.length} more, at ${linesOf(rest)}`] : [])];
  return [
    ...tests.map((text, index): Field => [index === 0 ? 'tests' : '', text]),
    ['fired', `${isUniform ? '' : 'in the first, '}${conditionOf(group[0])}`],
  ];
}

function field(label: string, text: string, style: Style): string[] {
  const [first = '', ...rest] = style.fit(inertLine(text), LABEL_WIDTH);
  return [
    style.paint('dim', `  ${label}`.padEnd(LABEL_WIDTH)) + first,
    // Wrapping can bring a `::` to the start of a line.
    ...rest.map((line) => ' '.repeat(LABEL_WIDTH) + inertLine(line)),
  ];
}

async function terminalStyle(stream: NodeJS.WriteStream): Promise<Style> {
  // Imported lazily: string-width loads Unicode tables, and piped output does not need them.
  const { terminalOf, wrap } = await import('../../../output/terminal.js');
  const { colors, width } = terminalOf(stream);
  return {
    paint: (tone, text) => colors[tone](text),
    fit: (text, indent) => wrap(text, Math.max(NARROWEST_WIDTH, width - indent)),
  };
}
