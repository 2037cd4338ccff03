import { markdownTable, markdownText } from './markdown.js';
import type { Table } from './table.js';

/** A human-readable report, not yet escaped. */
export interface Page {
  heading: string[];
  table?: Table;
  /** Only a terminal shows these. */
  hints?: string[];
}

/** Fitted and coloured for a terminal, Markdown for anything else. */
export async function renderPage(page: Page, stream: NodeJS.WriteStream, forceMarkdown = false): Promise<string> {
  const sections = stream.isTTY && !forceMarkdown ? await terminalSections(page, stream) : markdownSections(page);
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

function markdownSections({ heading, table }: Page): string[][] {
  return [heading.map(markdownText), table?.length ? markdownTable(table) : []];
}

async function terminalSections({ heading, table, hints = [] }: Page, stream: NodeJS.WriteStream): Promise<string[][]> {
  // Imported lazily: string-width loads Unicode tables, and piped output does not need them.
  const { terminalOf, terminalTable, terminalText } = await import('./terminal.js');
  const terminal = terminalOf(stream);
  const wrapped = (lines: string[]) => lines.flatMap((line) => terminalText(line, terminal));
  return [wrapped(heading), table?.length ? terminalTable(table, terminal) : [], wrapped(hints)];
}

/** `--top` and `--min-score`. */
export interface Cutoff {
  /** 0 keeps every row. */
  top: number;
  minScore: number;
}

/** `rows` are worst first. */
export function cutOff<Row extends { score: number }>(rows: Row[], { top, minScore }: Cutoff): Row[] {
  return rows.filter(({ score }) => score >= minScore).slice(0, top || undefined);
}
