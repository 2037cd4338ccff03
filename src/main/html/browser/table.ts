import { type Child, el } from './dom.js';
import { number } from './format.js';

const MORE_ROWS = 100;

const collator = new Intl.Collator('en', { numeric: true });

export interface Column<Row> {
  title: string;
  cell(row: Row): Child;
  /** Makes the column sortable. */
  key?(row: Row): SortKey | null | undefined;
  /** The classes of its cells, joined by dots. */
  kind?: string;
  hint?: string;
  /** Its cells are buttons that open the row's detail. */
  opens?: boolean;
  /** Its first sort is ascending. */
  rising?: boolean;
}

export interface TableOptions<Row> {
  label: string;
  columns: Column<Row>[];
  /** The title of the column to sort by at first. */
  sortBy: string;
  detail?(row: Row): Child;
  rows?: Row[];
  firstRows?: number;
}

type SortKey = string | number;
type Order<Row> = { column: Column<Row>; isRising: boolean };

/** A sortable table that draws its rows a page at a time. */
export function table<Row>({ label, columns, sortBy, detail, rows = [], firstRows = 25 }: TableOptions<Row>) {
  const body = el('tbody');
  const footer = el('div.more');
  const headers = new Map(columns.map((column) => [column, headerOf(column, () => resort(column))]));
  const first = columns.find(({ title }) => title === sortBy) as Column<Row>;
  let order: Order<Row> = { column: first, isRising: first.rising ?? false };
  let [given, sorted, drawn] = [rows, rows, 0];

  function resort(column: Column<Row>): void {
    order = { column, isRising: column === order.column ? !order.isRising : (column.rising ?? false) };
    show(given);
  }

  function show(newRows: Row[]): void {
    [given, sorted, drawn] = [newRows, sortedBy(order, newRows), 0];
    for (const header of headers.values()) header.removeAttribute('aria-sort');
    headers.get(order.column)?.setAttribute('aria-sort', order.isRising ? 'ascending' : 'descending');
    body.replaceChildren();
    draw(firstRows);
  }

  function draw(count: number): HTMLElement[] {
    const added = sorted.slice(drawn, drawn + count).map((row) => rowOf(row, columns, detail));
    body.append(...added);
    drawn += added.length;
    const left = sorted.length - drawn;
    const onclick = () => draw(MORE_ROWS)[0]?.querySelector('button')?.focus();
    footer.replaceChildren();
    if (left > 0) footer.append(el('button', { onclick }, `Show more (${number(left)} left)`));
    if (sorted.length === 0) footer.append('Nothing matches.');
    return added;
  }

  show(rows);
  const grid = el('table', { 'aria-label': label }, el('thead', null, el('tr', null, [...headers.values()])), body);
  return { element: el('div.table', null, grid, footer), show };
}

function headerOf<Row>({ title, key, kind = '', hint }: Column<Row>, onclick: () => void): HTMLElement {
  return el(`th.${kind}`, { scope: 'col', title: hint }, key ? el('button', { onclick }, title) : title);
}

/** Rows without a value come last either way. */
function sortedBy<Row>({ column, isRising }: Order<Row>, rows: Row[]): Row[] {
  const keyed = rows.map((row) => ({ row, key: column.key?.(row) ?? null }));
  const compare = (a: SortKey | null, b: SortKey | null) =>
    typeof a === 'string' ? collator.compare(a, String(b)) : Number(a) - Number(b);
  const known = keyed.filter(({ key }) => key !== null).sort((a, b) => compare(a.key, b.key) * (isRising ? 1 : -1));
  return [...known, ...keyed.filter(({ key }) => key === null)].map(({ row }) => row);
}

function rowOf<Row>(row: Row, columns: Column<Row>[], detail?: (row: Row) => Child): HTMLElement {
  const cells = columns.map(({ cell, kind = '', opens }) =>
    el(`td.${kind}`, null, opens ? el('button.opener', { 'aria-expanded': 'false' }, cell(row)) : cell(row)),
  );
  const line = el(detail ? 'tr.openable' : 'tr', null, cells);
  if (detail) line.addEventListener('click', (event) => toggle(line, event, () => detail(row)));
  return line;
}

function toggle(line: HTMLTableRowElement, { detail: clicks }: MouseEvent, content: () => Child) {
  // Dragging over a path to copy it is not a click.
  const selection = getSelection();
  if (clicks > 0 && selection && !selection.isCollapsed && line.contains(selection.anchorNode)) return;
  const isOpen = line.classList.toggle('open');
  line.querySelector('.opener')?.setAttribute('aria-expanded', String(isOpen));
  if (!isOpen) return line.nextElementSibling?.remove();
  // A narrow window hides columns, and a span over hidden ones would add them back.
  const colspan = [...line.cells].filter((cell) => cell.offsetParent).length;
  line.after(el('tr.opened', null, el('td', { colspan }, content())));
}
