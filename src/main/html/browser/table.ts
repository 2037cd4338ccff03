import { el } from './dom.js';
import { number } from './format.js';

const MORE_ROWS = 100;

const collator = new Intl.Collator('en', { numeric: true });

/**
 * A table that sorts, and draws only the rows that were asked for.
 * A column is `{ title, cell, key?, kind?, opens?, rising? }`: `key` makes it sortable, `kind` gives its cells
 * classes, `opens` makes them show the row's `detail`, and `rising` says that its first sort is ascending.
 */
export function table({ label, columns, sortBy, detail, rows = [], firstRows = 25 }) {
  const body = el('tbody');
  const footer = el('div.more');
  const headers = new Map(columns.map((column) => [column, headerOf(column, () => resort(column))]));
  let order = { column: columns.find(({ title }) => title === sortBy) };
  order.isRising = order.column.rising ?? false;
  let given;
  let sorted;
  let drawn;

  function resort(column) {
    order = { column, isRising: column === order.column ? !order.isRising : (column.rising ?? false) };
    show(given);
  }

  function show(newRows) {
    [given, sorted, drawn] = [newRows, sortedBy(order, newRows), 0];
    for (const header of headers.values()) header.removeAttribute('aria-sort');
    headers.get(order.column).setAttribute('aria-sort', order.isRising ? 'ascending' : 'descending');
    body.replaceChildren();
    draw(firstRows);
  }

  function draw(count) {
    const added = sorted.slice(drawn, drawn + count).map((row) => rowOf(row, columns, detail));
    body.append(...added);
    drawn += added.length;
    const left = sorted.length - drawn;
    const onclick = () => draw(MORE_ROWS)[0].querySelector('button')?.focus();
    footer.replaceChildren();
    if (left > 0) footer.append(el('button', { onclick }, `Show more (${number(left)} left)`));
    if (sorted.length === 0) footer.append('Nothing matches.');
    return added;
  }

  show(rows);
  const grid = el('table', { 'aria-label': label }, el('thead', null, el('tr', null, [...headers.values()])), body);
  return { element: el('div.table', null, grid, footer), show };
}

function headerOf({ title, key, kind = '', hint }, onclick) {
  return el(`th.${kind}`, { scope: 'col', title: hint }, key ? el('button', { onclick }, title) : title);
}

/** Rows without a value come last either way. */
function sortedBy({ column, isRising }, rows) {
  const keyed = rows.map((row) => ({ row, key: column.key(row) ?? null }));
  const compare = (a, b) => (typeof a === 'string' ? collator.compare(a, b) : a - b);
  const known = keyed.filter(({ key }) => key !== null).sort((a, b) => compare(a.key, b.key) * (isRising ? 1 : -1));
  return [...known, ...keyed.filter(({ key }) => key === null)].map(({ row }) => row);
}

function rowOf(row, columns, detail) {
  const cells = columns.map(({ cell, kind = '', opens }) =>
    el(`td.${kind}`, null, opens ? el('button.opener', { 'aria-expanded': 'false' }, cell(row)) : cell(row)),
  );
  const line = el(detail ? 'tr.openable' : 'tr', null, cells);
  if (detail) line.addEventListener('click', (event) => toggle(line, event, () => detail(row)));
  return line;
}

function toggle(line, { detail: clicks }, content) {
  // Dragging over a path to copy it is not a click.
  if (clicks > 0 && !getSelection().isCollapsed && line.contains(getSelection().anchorNode)) return;
  const isOpen = line.classList.toggle('open');
  line.querySelector('.opener').ariaExpanded = String(isOpen);
  if (!isOpen) return line.nextElementSibling.remove();
  // A narrow window hides columns, and a span over hidden ones would add them back.
  const colspan = [...line.cells].filter((cell) => cell.offsetParent).length;
  line.after(el('tr.opened', null, el('td', { colspan }, content())));
}
