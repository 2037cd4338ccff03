/** Wraps text and lays out tables to fit a terminal. */
import picocolors from 'picocolors';
import stringWidth from 'string-width';
import { printable } from './inert.js';
import type { Cell, Table } from './table.js';

export interface Terminal {
  width: number;
  colors: ReturnType<typeof picocolors.createColors>;
}

type FilledColumn = Table['columns'][number];
type Sized = FilledColumn & { width: number };

const GAP = '  ';
/** Optional columns are dropped until the wrapping column is this wide, which fits most paths. */
const COMFORTABLE_WIDTH = 56;
const NARROWEST_WIDTH = 8;

export function terminalOf(stream: NodeJS.WriteStream): Terminal {
  const { NO_COLOR, TERM } = process.env;
  return { width: stream.columns || 80, colors: picocolors.createColors(!NO_COLOR && TERM !== 'dumb') };
}

export function terminalText(text: string, { width }: Terminal, indent = 0): string[] {
  return wrap(printable(text), Math.max(NARROWEST_WIDTH, width - indent)).map((line) => ' '.repeat(indent) + line);
}

export function terminalTable(table: Table, terminal: Terminal): string[] {
  const { colors } = terminal;
  const columns = fitColumns(table, terminal.width);
  const below = table.columns.filter((column) => column.fit === 'below');
  const indent = (columns[0]?.width ?? 0) + GAP.length;
  const lines = rowLines(columns, (column) => ({ text: column.title }), terminal).map(colors.bold);
  for (let row = 0; row < table.length; row++) {
    lines.push(...rowLines(columns, (column) => column.cells[row], terminal));
    const notes = below.flatMap((column) => partsOf(column.cells[row]));
    lines.push(...notes.flatMap((note) => terminalText(note, terminal, indent)).map(colors.dim));
  }
  return lines;
}

function fitColumns(table: Table, width: number): Sized[] {
  const columns = table.columns
    .filter((column) => column.fit !== 'below')
    .map(withDecimals)
    .map((column) => ({ ...column, width: widest([column.title, ...column.cells.flatMap(partsOf)]) }));
  const wrapping = columns.find((column) => column.fit === 'wrap');
  if (!wrapping) return columns;
  const room = () => columns.reduce((left, other) => left - (other === wrapping ? 0 : other.width + GAP.length), width);
  for (const optional of columns.filter((column) => column.fit === 'optional').reverse()) {
    if (room() < Math.min(wrapping.width, COMFORTABLE_WIDTH)) columns.splice(columns.indexOf(optional), 1);
  }
  wrapping.width = Math.min(wrapping.width, Math.max(NARROWEST_WIDTH, room()));
  return columns;
}

function withDecimals(column: FilledColumn): FilledColumn {
  const fixed = (cell: Cell) =>
    typeof cell.text === 'number' ? { ...cell, text: cell.text.toFixed(column.decimals) } : cell;
  return column.decimals ? { ...column, cells: column.cells.map(fixed) } : column;
}

function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, stringWidth(text)), 0);
}

/** Code and text go on separate lines, so that a path stays whole and clickable where possible. */
function partsOf({ code = '', text = '' }: Cell = {}): string[] {
  return [code, String(text)].filter(Boolean).map(printable);
}

function rowLines(columns: Sized[], cellOf: (column: Sized) => Cell | undefined, { colors }: Terminal): string[] {
  const cells = columns.map((column) => {
    const cell = cellOf(column);
    const paint = cell?.tone ? colors[cell.tone] : String;
    return { column, paint, lines: partsOf(cell).flatMap((part) => wrap(part, column.width)) };
  });
  const height = Math.max(...cells.map((cell) => cell.lines.length));
  return Array.from({ length: height }, (_, index) =>
    cells
      .map(({ column, paint, lines }) => {
        const text = lines[index] ?? '';
        const padding = ' '.repeat(Math.max(0, column.width - stringWidth(text)));
        const painted = text && paint(text);
        return column.numeric ? padding + painted : painted + padding;
      })
      .join(GAP)
      .trimEnd(),
  );
}

/** Where a line may end, from the best place to the last resort. */
const BREAKS: ((text: string) => string[])[] = [
  (text) => text.split(/(?<=[;·] )/),
  (text) => text.split(/(?<= )/),
  (text) => text.split(/(?<=\/)/),
  (text) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment),
];

/** Breaks one line of plain text into lines of at most `width` terminal columns. Nothing is cut off. */
export function wrap(text: string, width: number): string[] {
  const fits = (part: string) => stringWidth(part.trimEnd()) <= width;
  const lines: string[] = [];
  let line = '';
  const place = (part: string, level: number): void => {
    const split = BREAKS[level];
    if (fits(line + part)) line += part;
    else if (split && !fits(part)) for (const piece of split(part)) place(piece, level + 1);
    else {
      lines.push(line);
      line = part;
    }
  };
  place(text, 0);
  return [...lines, line].map((part) => part.trimEnd()).filter(Boolean);
}
