import type { AuditFinding } from '../../../../shared/audit.js';
import { inertLine } from '../../../output/inert.js';
import type { Terminal } from '../../../output/terminal.js';
import { type AuditReport, conditionOf, coverageLines, verdictOf } from './report.js';

/** How lines are coloured and wrapped, which is all that differs between a terminal and a pipe. */
interface Style {
  paint(tone: Tone, text: string): string;
  /** Breaks a line so that it fits after `indent` columns. */
  fit(text: string, indent: number): string[];
}

type Tone = keyof Pick<Terminal['colors'], 'bold' | 'dim' | 'red' | 'yellow'>;

const PLAIN: Style = { paint: (_, text) => text, fit: (text) => [text] };
const LABEL_WIDTH = '  repair  '.length;
const NARROWEST_WIDTH = 20;

/** Gating findings come last, so that they are still on the screen with the verdict. */
export async function textReport(report: AuditReport, stream = process.stdout): Promise<string[]> {
  const style = stream.isTTY ? await terminalStyle(stream) : PLAIN;
  const [heading = '', ...coverage] = coverageLines(report).map(inertLine);
  const advice = report.findings.filter(({ gates }) => !gates);
  const gating = report.findings.filter(({ gates }) => gates);
  const paragraphs = [
    [style.paint('bold', heading), ...coverage],
    ...section(`Advice (${advice.length}): these do not fail --check`, advice, style),
    ...section(`Gating (${gating.length}): these fail --check`, gating, style),
    style.fit(inertLine(verdictOf(report)), 0).map((line) => style.paint('bold', line)),
  ];
  return paragraphs.map((lines, index) => `${index === 0 ? '' : '\n'}${lines.join('\n')}\n`);
}

function section(title: string, findings: AuditFinding[], style: Style): string[][] {
  if (findings.length === 0) return [];
  return [[style.paint('bold', title)], ...findings.map((finding) => findingLines(finding, style))];
}

function findingLines(finding: AuditFinding, style: Style): string[] {
  const { file, line, rule, test, gates, repair } = finding;
  return [
    `${inertLine(`${file}:${line}`)}  ${style.paint(gates ? 'red' : 'yellow', rule)}`,
    ...(test === null ? [] : field('test', test, style)),
    ...field('fired', conditionOf(finding), style),
    ...field('repair', repair, style),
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
