export type Tone = 'red' | 'yellow' | 'green';

/** Shown in a cell whose value is unknown. */
export const UNKNOWN = '–';

/** Raw values: each format escapes them in its own way. */
export interface Cell {
  /** A path or other literal, shown before `text`. */
  code?: string;
  text?: string | number;
  tone?: Tone;
}

export interface Column<Row> {
  title: string;
  numeric?: boolean;
  /** A terminal shows this many decimals, so that the points line up. */
  decimals?: number;
  /**
   * How it fits a narrow terminal: `optional` columns are dropped, last first; the one `wrap` column takes the
   * remaining width; `below` is printed under the row.
   */
  fit?: 'optional' | 'wrap' | 'below';
  cell(row: Row): Cell;
}

/** A table with its cells filled in, ready for any format. */
export interface Table {
  columns: (Omit<Column<never>, 'cell'> & { cells: Cell[] })[];
  length: number;
}

export function tableOf<Row>(columns: Column<Row>[], rows: Row[]): Table {
  return {
    columns: columns.map(({ cell, ...column }) => ({ ...column, cells: rows.map(cell) })),
    length: rows.length,
  };
}
