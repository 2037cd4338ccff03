/** The three formats of `useless sql`. */
import { type Answer, type Value, withAnswer } from '../../../store/index.js';
import { printable } from '../../output/inert.js';
import { jsonArray } from '../../output/json.js';
import { markdownTable } from '../../output/markdown.js';
import { renderPage } from '../../output/page.js';
import { print } from '../../output/print.js';
import { type Column, tableOf } from '../../output/table.js';
import type { Values } from '../flags.js';
import type { sql } from './command.js';

export async function run({ db, format }: Values<typeof sql.flags>, [query = '']: string[]): Promise<number> {
  await withAnswer(db, query, (answer) => printAnswer(answer, format));
  return 0;
}

async function printAnswer(answer: Answer, format?: 'md' | 'json' | 'csv'): Promise<void> {
  if (format === 'json') return print(jsonArray(objectsOf(answer)));
  if (format === 'csv') return print(csvOf(answer, process.stdout.isTTY));
  const rows: Value[][] = [];
  for await (const chunk of answer.chunks) rows.push(...chunk);
  const table = tableOf(columnsOf(answer, rows), rows);
  // `renderPage` omits an empty table, but a query without rows should still show its columns.
  if (rows.length === 0) return print([`${markdownTable(table).join('\n')}\n`]);
  return print([await renderPage({ heading: [], table }, process.stdout, format === 'md')]);
}

function columnsOf({ columns }: Answer, rows: Value[][]): Column<Value[]>[] {
  return columns.map((title, i) => ({
    title,
    numeric: rows.some((row) => typeof row[i] === 'number'),
    cell: (row) => ({ text: textOf(row[i]) }),
  }));
}

async function* objectsOf({ columns, chunks }: Answer) {
  for await (const rows of chunks)
    yield rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
}

export async function* csvOf({ columns, chunks }: Answer, isTerminal = false): AsyncGenerator<string> {
  const line = (values: Value[]) => {
    const cells = values.map(csvCell).join(',');
    return `${isTerminal ? printable(cells) : cells}\n`;
  };
  yield line(columns);
  for await (const rows of chunks) yield rows.map(line).join('');
}

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Some split at `;` or a tab. */
function csvCell(value: Value): string {
  const looksLikeFormula = typeof value === 'string' && /^(?:[\t\r\n]|\s*[-=+@＝＋－＠])/.test(value);
  const text = (looksLikeFormula ? "'" : '') + textOf(value);
  return value === '' || /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function textOf(value: Value = null): string {
  if (value === null) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
