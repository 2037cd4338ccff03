/** Renders reads for the terminal and as Markdown. A model's text is escaped like any other untrusted text. */

import { printable } from '../../output/inert.js';
import { markdownCode, markdownTable, markdownText } from '../../output/markdown.js';
import type { Page } from '../../output/page.js';
import { type Column, type Tone, tableOf, UNKNOWN } from '../../output/table.js';
import { counted } from '../../output/wording.js';
import type { Job } from './read-files.js';
import type { Read } from './reply.js';
import { byRating, type FileRead } from './result.js';

const CAUTION =
  'A verdict is an opinion on an excerpt. Before you fold or delete a test, find the proof that would remain.';
/** A rule of thumb for code; each model counts in its own way. */
const CHARACTERS_PER_TOKEN = 3.5;

const COLUMNS: Column<FileRead>[] = [
  { title: 'rating', numeric: true, cell: ({ rating }) => ({ text: rating ?? UNKNOWN }) },
  { title: 'verdict', cell: (result) => ({ text: verdictOf(result), tone: toneOf(result) }) },
  { title: 'file', fit: 'wrap', cell: ({ file }) => ({ code: file }) },
  { title: 'score', numeric: true, decimals: 1, cell: ({ score }) => ({ text: score }) },
  { title: 'finding', fit: 'optional', cell: ({ finding }) => ({ text: finding }) },
  { title: 'reads', numeric: true, fit: 'optional', cell: ({ reads }) => ({ text: reads.length }) },
];

const SYMPTOM: Column<FileRead> = {
  title: 'symptom',
  fit: 'below',
  cell: (result) => ({ text: typicalRead(result)?.symptom }),
};

export function readPage(results: FileRead[], out: string): Page {
  return {
    heading: [summaryLine(results), `Every answer is in ${out}.`],
    table: tableOf([...COLUMNS, SYMPTOM], results.toSorted(byRating)),
    hints: [CAUTION],
  };
}

export function readMarkdown(results: FileRead[]): string {
  const sorted = results.toSorted(byRating);
  const table = markdownTable(tableOf(COLUMNS, sorted)).join('\n');
  return `${['# Close reads', summaryLine(results), CAUTION, table, ...sorted.flatMap(fileBlocks)].join('\n\n')}\n`;
}

export function* dryRunReport(jobs: Job[]): Generator<string> {
  let [reads, characters] = [0, 0];
  for (const { result, prompt, missing } of jobs) {
    if (prompt === null) continue;
    const plan = `${counted(missing, 'read')} to make, ${result.reads.length} stored`;
    yield `===== ${printable(result.file)} · ${sizeOf(prompt.length)} · ${plan} =====\n\n${prompt}\n`;
    reads += missing;
    characters += missing * prompt.length;
  }
  yield `Dry run: nothing was sent. ${counted(reads, 'read')} would send ${sizeOf(characters)}.\n`;
}

function sizeOf(characters: number): string {
  return `${counted(characters, 'character')}, about ${counted(Math.round(characters / CHARACTERS_PER_TOKEN), 'token')}`;
}

function summaryLine(results: FileRead[]): string {
  const count = (test: (result: FileRead) => boolean) => results.filter(test).length;
  const total = (list: 'reads' | 'errors') => results.flatMap((result): unknown[] => result[list]).length;
  const disputed = count(({ disagree }) => disagree);
  const parts = [
    `${count(({ reads }) => reads.length > 0)} of ${counted(results.length, 'file')} read`,
    counted(total('reads'), 'read'),
    disputed > 0 && `reads disagree on ${counted(disputed, 'file')}`,
    total('errors') > 0 && `${counted(total('errors'), 'failure')} (run again to make up the missing reads)`,
  ];
  return parts.filter(Boolean).join(' · ');
}

function verdictOf({ verdict, disagree }: FileRead): string {
  return `${verdict ?? 'not read'}${disagree ? ' (disagree)' : ''}`;
}

function toneOf({ verdict, disagree }: FileRead): Tone {
  if (disagree || verdict === null || verdict === 'investigate') return 'yellow';
  return verdict === 'keep' ? 'green' : 'red';
}

/** The read closest to the median rating, preferring those that agree with the consensus verdict. */
function typicalRead({ reads, rating, verdict }: FileRead): Read | undefined {
  const distance = (read: Read) => Math.abs(read.rating - (rating ?? 0));
  const nearest = reads.toSorted((a, b) => distance(a) - distance(b));
  return nearest.find((read) => read.verdict === verdict) ?? nearest[0];
}

function fileBlocks({ file, score, finding, reasons, reads, errors }: FileRead): string[] {
  const scanned = [`Score ${score}, ${finding}`, ...reasons].join('; ');
  return [
    `## ${markdownCode(file)}`,
    markdownText(`${scanned}.`),
    ...reads.flatMap(readBlocks),
    ...errors.map((error) => `**Failed:** ${markdownText(error)}`),
  ];
}

function readBlocks({ rating, verdict, confidence, bug, refactor, symptom, notes }: Read, index: number): string[] {
  const answers = {
    'A bug that fails it': bug,
    'A harmless change that fails it': refactor,
    Symptom: symptom,
    Notes: notes,
  };
  const items = Object.entries(answers)
    .filter(([, answer]) => answer !== '')
    .map(([question, answer]) => `- **${question}:** ${markdownText(answer.replace(/\s+/g, ' '))}`);
  return [`### Read ${index + 1}: ${rating}, ${verdict}, ${confidence} confidence`, items.join('\n')];
}
