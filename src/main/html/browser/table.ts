/** A sortable table that draws its rows a page at a time. Its order, its length and its open rows are in the view. */
import { type Child, el } from './dom.js';
import { number } from './format.js';
import { choose, follow, linkTo, view } from './state.js';
import { type Section, type View, without } from './view.js';

const MORE_ROWS = 100;
const ROW_LINK = 'Link to this row';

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

export interface Detail<Row> {
  /** The row's id, and then those of the rows inside it that open and close with it. */
  ids(row: Row): [string, ...string[]];
  /** Where the row's link leads. */
  link(row: Row): View;
  content(row: Row): Child;
}

export interface TableOptions<Row> {
  /** Its key in the view. */
  id: string;
  section: Section;
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** The title of the column to sort by at first. */
  sortBy: string;
  detail?: Detail<Row>;
  firstRows?: number;
}

type SortKey = string | number;
type Order<Row> = { column: Column<Row>; isRising: boolean };

export function table<Row>(options: TableOptions<Row>): HTMLElement {
  const { id, section, label, columns, rows, detail, firstRows = 25 } = options;
  const headers = columns.map((column) => headerOf(column, options));
  const grid = el('table', { 'aria-label': label }, el('thead', null, el('tr', null, headers)));
  const footer = el('div.more');
  const limit = () => Math.max(firstRows, Number(view.rows[id] ?? 0));
  const isOpen = (row: Row) => detail !== undefined && view.open.includes(detail.ids(row)[0]);
  let drawn = new Map<Row, HTMLElement>();

  /** An open row is drawn even if it is past the page, so that a link to it needs no rows between. */
  function draw(): void {
    const sorted = sortedBy(orderOf(options), rows);
    const shown = sorted.filter((row, index) => index < limit() || isOpen(row));
    drawn = new Map(shown.map((row) => [row, drawn.get(row) ?? rowOf(row, options)]));
    for (const [index, row] of shown.entries()) drawn.get(row)?.classList.toggle('far', sorted[index] !== row);
    grid.replaceChildren(grid.tHead as Node, ...drawn.values());
    const left = rows.length - shown.length;
    footer.replaceChildren();
    if (left > 0) footer.append(el('button', { onclick: showMore }, `Show more (${number(left)} left)`));
    if (rows.length === 0) footer.append('Nothing matches.');
  }

  function showMore(): void {
    const before = limit();
    choose({ section, rows: { ...view.rows, [id]: String(before + MORE_ROWS) } });
    grid.tBodies[before]?.querySelector<HTMLElement>('button, a')?.focus();
  }

  function drawIfLacking(): void {
    if (view.open.length > 0 && rows.some((row) => isOpen(row) && !drawn.has(row))) draw();
  }

  const element = el('div.table', null, grid, footer);
  follow(element, ({ sort }) => [sort[id], limit()], keepingFocus(draw));
  return follow(element, ({ open }) => open, drawIfLacking);
}

/** An element loses the focus when it is moved, as a sorted column's button is with the head of its table. */
function keepingFocus(draw: () => void): () => void {
  return () => {
    const focused = document.activeElement as HTMLElement | null;
    draw();
    focused?.focus({ preventScroll: true });
  };
}

function orderOf<Row>({ id, columns, sortBy }: TableOptions<Row>): Order<Row> {
  const chosen = view.sort[id] ?? '';
  const column = columns.find(({ title, key }) => key && title === chosen.replace(/^-/, ''));
  if (column) return { column, isRising: !chosen.startsWith('-') };
  const first = columns.find(({ title }) => title === sortBy) as Column<Row>;
  return { column: first, isRising: first.rising ?? false };
}

function headerOf<Row>(column: Column<Row>, options: TableOptions<Row>): HTMLElement {
  const { title, key, kind = '', hint, rising = false } = column;
  const onclick = () => {
    const order = orderOf(options);
    const isRising = order.column === column ? !order.isRising : rising;
    choose({ section: options.section, sort: { ...view.sort, [options.id]: isRising ? title : `-${title}` } });
  };
  const header = el(`th.${kind}`, { scope: 'col', title: hint }, key ? el('button', { onclick }, title) : title);
  const showOrder = () => {
    const order = orderOf(options);
    const direction = order.isRising ? 'ascending' : 'descending';
    header.ariaSort = order.column === column ? direction : null;
  };
  return follow(header, ({ sort }) => sort[options.id], showOrder);
}

/** Rows without a value come last either way. */
function sortedBy<Row>({ column, isRising }: Order<Row>, rows: Row[]): Row[] {
  const keyed = rows.map((row) => ({ row, key: column.key?.(row) ?? null }));
  const compare = (a: SortKey | null, b: SortKey | null) =>
    typeof a === 'string' ? collator.compare(a, String(b)) : Number(a) - Number(b);
  const known = keyed.filter(({ key }) => key !== null).sort((a, b) => compare(a.key, b.key) * (isRising ? 1 : -1));
  return [...known, ...keyed.filter(({ key }) => key === null)].map(({ row }) => row);
}

/** Each row is a `tbody`, which also holds its detail. */
function rowOf<Row>(row: Row, { columns, detail, section }: TableOptions<Row>): HTMLElement {
  const opener = (content: Child) => [
    el('button.opener', null, content),
    detail && linkTo(() => detail.link(row), { class: 'permalink', 'aria-label': ROW_LINK, title: ROW_LINK }, '#'),
  ];
  const cells = columns.map(({ cell, kind = '', opens }) =>
    el(`td.${kind}`, null, opens ? el('div.opens', null, opener(cell(row))) : cell(row)),
  );
  if (!detail) return el('tbody', null, el('tr', null, cells));

  const ids = detail.ids(row);
  const isOpen = () => view.open.includes(ids[0]);
  const line = el('tr.openable', { 'data-id': ids[0] }, cells);
  line.addEventListener('click', (event) => {
    if (isDrag(event, line)) return;
    const others = view.open.filter((id) => !ids.includes(id));
    choose({ section, open: isOpen() ? others : [...others, ...ids], term: without(view.term, ids) });
  });
  const group = el('tbody', null, line);
  return follow(group, isOpen, () => {
    line.classList.toggle('open', isOpen());
    line.querySelector('.opener')?.setAttribute('aria-expanded', String(isOpen()));
    if (isOpen()) line.after(el('tr.opened', null, el('td', { colspan: columns.length }, detail.content(row))));
    else line.nextElementSibling?.remove();
  });
}

/** Dragging over a path to copy it is not a click. */
function isDrag({ detail: clicks }: MouseEvent, line: HTMLElement): boolean {
  const selection = getSelection();
  return clicks > 0 && selection !== null && !selection.isCollapsed && line.contains(selection.anchorNode);
}
