import { printable } from './inert.js';
import type { Cell, Table } from './table.js';

/** An underscore inside a word is not Markdown emphasis, and is common in names, so it is not escaped. */
const MARKUP = /[\\`*[\]|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

/** The characters that make a renderer turn a bare URL into a link. */
const AUTOLINK = /:(?=\/\/)|(?<=\bwww)\./gi;

/** The marker of a heading, quotation, list or rule at the start of a line. */
const BLOCK_MARK = /^( *)(#(?=#*(?: |$))|>|[-+](?= )|[-=](?=[-= ]*$))|^( *\d+)([.)](?= |$))/;

/** Escapes Markdown. This also disables CI log commands: `##[` anywhere, and `::` at the start. */
export function markdownText(text: string): string {
  return printable(text)
    .replace(MARKUP, '\\$&')
    .replace(AUTOLINK, '\\$&')
    .replace(BLOCK_MARK, '$1$3\\$2$4')
    .replace(/^(\s*)::/, '$1\\::')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;');
}

/** A code span for a table's cell. */
export function markdownCode(text: string): string {
  // Renderers disagree on whether a backslash before an escaped pipe ends the cell.
  if (text.includes('\\|')) return markdownText(text);
  // A code span has no escapes to hide this from a CI log.
  if (text.includes('##[')) return markdownText(text);
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  return fence + padding + printable(text).replaceAll('|', '\\|') + padding + fence;
}

export function markdownTable({ columns, length }: Table): string[] {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  return [
    line(columns.map((column) => markdownText(column.title))),
    `|${columns.map((column) => (column.numeric ? '---:' : '---')).join('|')}|`,
    ...Array.from({ length }, (_, row) => line(columns.map((column) => markdownCell(column.cells[row])))),
  ];
}

function markdownCell({ code, text = '' }: Cell = {}): string {
  return [code && markdownCode(code), markdownText(String(text))].filter(Boolean).join(' ');
}
