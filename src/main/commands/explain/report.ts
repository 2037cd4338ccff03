/** The text report of `useless explain`. */

import type { AuditFinding } from '../../../shared/audit.js';
import { groupBy } from '../../../shared/collections.js';
import type { Stretch } from '../../../shared/signals.js';
import { COMPONENT_MEANINGS } from '../../../store/index.js';
import { inertLine } from '../../output/inert.js';
import { gatingFirst } from '../../output/outcome.js';
import { type Terminal, terminalOf, wrap } from '../../output/terminal.js';
import type { Component, Entry } from './entries.js';

/** A term quotes this many places, and lists the line numbers of the rest. */
const PLACES_SHOWN = 6;
const SURVIVORS_SHOWN = 12;
const ADVICE_SHOWN = 3;
const LONGEST_QUOTE = 140;

/** `source` is the file's text. */
export function explainReport(entries: Entry[], source: string[], stream = process.stdout): string {
  const sections = entries.flatMap((entry) => [
    heading(entry),
    scoreSection(entry, source),
    findingSection(entry),
    auditSection(entry, source),
    strengthSection(entry),
    section('Proof', entry.proof.map(sentence)),
    section('Mutation', entry.kills.map(sentence)),
    survivorsSection(entry),
    testsSection(entry),
  ]);
  return layOut(sections, stream);
}

function heading({ file, line, endLine, test, source }: Entry): Line[] {
  const lines: Line[] = [{ text: line === null ? file : `${file}:${line}`, tone: 'bold' }];
  if (test !== null) lines.push({ label: '  test    ', text: `${test} (lines ${line}-${endLine})` });
  if (source !== null) lines.push({ label: '  source  ', text: source });
  return lines;
}

function scoreSection({ score, components }: Entry, source: string[]): Line[] {
  return section(`Score: ${score.toFixed(1)} of 100, higher is worse`, [
    ...components.flatMap((component) => componentLines(component, source)),
    { label: pointsLabel(score, 0), text: 'in all', tone: 'bold' },
  ]);
}

function componentLines({ component, points, most, terms }: Component, source: string[]): Line[] {
  const label = pointsLabel(points, 0);
  if (terms.length === 0) return [{ label, text: `${component} (at most ${most})`, tone: 'dim' }];
  return [
    { label, text: `${component} (at most ${most}): ${COMPONENT_MEANINGS[component]}`, tone: 'bold' },
    ...terms.flatMap((term) => [
      { label: pointsLabel(term.points, 6), text: term.reason },
      ...quoted(term.lines, source, 13),
    ]),
  ];
}

function findingSection({ finding, triggers, next }: Entry): Line[] {
  if (finding === 'clean') return section('Finding: clean', [sentence('No trigger of the ranking fires.')]);
  return section(`Finding: ${finding}`, [
    ...triggers.map((text) => ({ label: '  fired  ', text })),
    { label: '  next   ', text: next },
  ]);
}

/** Findings of one kind share their repair, and a file can have dozens of them. */
function auditSection({ audit }: Entry, source: string[]): Line[] {
  if (audit.length === 0) return [{ text: 'Audit: no findings', tone: 'bold' }];
  const kinds = groupBy(gatingFirst(audit), ({ rule, gates, repair }) => `${rule} ${gates} ${repair}`);
  const lines = [...kinds.values()].flatMap((findings) => auditLines(findings, source));
  return section('Audit', lines);
}

function auditLines(findings: AuditFinding[], source: string[]): Line[] {
  const { rule, gates, repair } = findings[0] as AuditFinding;
  const title = `${rule} (${gates ? 'fails audit --check' : 'advice'})`;
  const shown = gates ? findings : findings.slice(0, ADVICE_SHOWN);
  return [
    { label: '  ', text: title, tone: gates ? 'red' : 'yellow' },
    ...shown.flatMap(({ evidenceLine, message }) => [
      ...quoted([[evidenceLine, evidenceLine]], source, 4),
      { label: '    fired   ', text: message },
    ]),
    ...andMore(
      findings.slice(shown.length).map(({ evidenceLine }) => `${evidenceLine}`),
      '    ',
    ),
    { label: '    repair  ', text: repair },
  ];
}

function strengthSection({ strength, strengthCauses, language }: Entry): Line[] {
  if (strength === null) return [{ text: 'Strength: none, since no test runs', tone: 'bold' }];
  const caveat = language === 'javascript' ? '' : ' (unvalidated outside JavaScript and TypeScript)';
  const title = `Strength: ${strength.toFixed(1)} of 100, higher is better${caveat}`;
  return [{ text: title, tone: 'bold' }, ...strengthCauses.map(sentence)];
}

function survivorsSection({ survivors }: Entry): Line[] {
  const lines = survivors.slice(0, SURVIVORS_SHOWN).map(({ file, line, mutator, replacement, killedByOthers }) => {
    const change = [mutator, replacement && `\`${replacement.replace(/\s+/g, ' ').slice(0, LONGEST_QUOTE)}\``];
    const place = line === undefined ? file : `${file}:${line}`;
    return sentence([place, ...change, killedByOthers && '(another test kills it)'].filter(Boolean).join(' '));
  });
  const more = survivors.length - lines.length;
  if (more > 0) lines.push({ label: '  ', text: `and ${more} more, which --format json lists`, tone: 'dim' });
  return section('Mutants that survive it', lines);
}

function testsSection({ file, worstTests }: Entry): Line[] {
  const [worst] = worstTests;
  if (!worst) return [];
  return section('Tests to read first', [
    ...worstTests.map(({ score, finding, line, fullName }) => ({
      label: pointsLabel(score, 0),
      text: `line ${line}${finding === 'clean' ? '' : `, ${finding}`}: ${fullName}`,
    })),
    { label: '  ', text: `Add a line to explain one, as in ${file}:${worst.line}`, tone: 'dim' },
  ]);
}

function quoted(stretches: Stretch[], source: string[], indent: number): Line[] {
  const margin = ' '.repeat(indent);
  // Naming one more place takes as much room as quoting it.
  const shown = stretches.length > PLACES_SHOWN + 1 ? stretches.slice(0, PLACES_SHOWN) : stretches;
  const width = Math.max(...shown.map((stretch) => numbersOf(stretch).length));
  const lines = shown.map(
    (stretch): Line => ({
      label: `${margin}${numbersOf(stretch).padStart(width)} | `,
      text: codeOf(stretch, source),
      tone: 'cyan',
      isCode: true,
    }),
  );
  return [...lines, ...andMore(stretches.slice(shown.length).map(numbersOf), margin)];
}

function andMore(places: string[], label: string): Line[] {
  return places.length > 0 ? [{ label, text: `and ${places.length} more, at ${places.join(', ')}`, tone: 'dim' }] : [];
}

function numbersOf([first, last]: Stretch): string {
  return first === last ? `${first}` : `${first}-${last}`;
}

/** A short range is joined into one line, since its matcher may come last. A block or long range shows its first line. */
function codeOf([first, last]: Stretch, source: string[]): string {
  const lines = source.slice(first - 1, last).map((line) => line.trim().replaceAll('\t', ' '));
  const whole = lines.join(' ');
  const isBlock = lines.length > 1 && /(?:=> \{|\) \{|:)$/.test(lines[0] as string);
  return whole.length <= LONGEST_QUOTE && !isBlock ? whole : `${lines[0]?.slice(0, LONGEST_QUOTE)} …`;
}

function section(title: string, lines: Line[]): Line[] {
  return lines.length > 0 ? [{ text: title, tone: 'bold' }, ...lines] : [];
}

function sentence(text: string): Line {
  return { label: '  ', text };
}

function pointsLabel(points: number, indent: number): string {
  return `${points.toFixed(1).padStart(5 + indent)}  `;
}

interface Line {
  /** A prefix that is not escaped, so never the user's text. Wrapped lines are indented by its width. */
  label?: string;
  text: string;
  tone?: keyof Pick<Terminal['colors'], 'bold' | 'dim' | 'red' | 'yellow' | 'cyan'>;
  /** Cut at the terminal's edge, and not wrapped. */
  isCode?: boolean;
}

const NARROWEST_WIDTH = 20;

/** Coloured and fitted on a terminal, plain anywhere else. Empty sections are left out. */
function layOut(sections: Line[][], stream: NodeJS.WriteStream): string {
  const terminal = stream.isTTY ? terminalOf(stream) : null;
  const render = (line: Line) => (terminal ? fitted(line, terminal) : [(line.label ?? '') + inertLine(line.text)]);
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.flatMap(render).join('\n')}\n`)
    .join('\n');
}

function fitted({ label = '', text, tone, isCode }: Line, { width, colors }: Terminal): string[] {
  const paint = tone ? colors[tone] : String;
  const room = Math.max(NARROWEST_WIDTH, width - label.length);
  const [first = '', ...rest] = wrap(inertLine(text), isCode ? room - 2 : room);
  if (isCode) return [colors.dim(label) + paint(rest.length > 0 ? `${first} …` : first)];
  return [paint(label + first), ...rest.map((part) => ' '.repeat(label.length) + paint(inertLine(part)))];
}
