/** Holds the current view, and keeps the URL, the history and the elements in step with it. */
import { type Child, el } from './dom.js';
import { type Filter, NO_FILTER } from './filters.js';
import { isFile, type LinkedFinding, type Report, type Row } from './report.js';
import { DEFAULT_VIEW, fragmentOf, parseView, type View, without } from './view.js';

export let view = DEFAULT_VIEW;

let report: Report;
/** The latest entry of the history is a search that is still being typed. */
let isTyping = false;
/** Held weakly, so an element that leaves the page needs no unsubscribing. */
const followers = new WeakMap<Element, (() => void)[]>();

/** Reads the view from the URL, and calls `draw` once to build the page. */
export function start(loaded: Report, draw: () => void): void {
  report = loaded;
  view = parseView(location.hash, report);
  draw();
  arrive();
  addEventListener('popstate', ({ state }) => {
    isTyping = false;
    show(parseView(location.hash, report));
    // An entry that we have not marked is a pasted URL. For the others, the browser restores the scroll position.
    if (state === null) arrive();
  });
}

function arrive(): void {
  if (location.hash) reveal();
  history.replaceState(true, '');
}

/** Calls `draw` now, and again whenever the part of the view that `select` picks has changed. */
export function follow<Of extends Element>(element: Of, select: (view: View) => unknown, draw: () => void): Of {
  let drawn: string | undefined;
  const update = () => {
    const selected = JSON.stringify([select(view)]);
    if (selected === drawn) return;
    drawn = selected;
    draw();
  };
  followers.set(element, [...(followers.get(element) ?? []), update]);
  element.setAttribute('data-follows', '');
  update();
  return element;
}

function show(next: View): void {
  view = next;
  // In document order, so a parent may remove its children before they are drawn in vain.
  for (const element of document.querySelectorAll('[data-follows]')) {
    if (element.isConnected) for (const update of followers.get(element) ?? []) update();
  }
}

/** Makes a choice, which is one step of the history. A run of `typed` choices shares one step. */
export function choose(change: Partial<View>, { typed = false } = {}): void {
  const next = { ...view, ...change };
  const fragment = fragmentOf(next);
  if (fragment === fragmentOf(view)) return;
  // Before drawing, so that the entry that is left keeps the scroll position of its own content.
  try {
    history[typed && isTyping ? 'replaceState' : 'pushState'](true, '', fragment);
  } catch {
    // Safari limits the rate of these calls, and a sandboxed frame may refuse them. The page works without.
  }
  isTyping = typed;
  show(next);
}

export function finishTyping(): void {
  isTyping = false;
}

/** Makes a choice, and scrolls to its result. */
export function goTo(change: Partial<View>): void {
  choose(change);
  reveal();
}

/** Scrolls to the section's latest open row, or else to the section, and moves the keyboard focus there. */
function reveal(): void {
  const section = document.getElementById(view.section);
  const rows = [...(section?.querySelectorAll<HTMLElement>('tr.open') ?? [])];
  const row = view.open.flatMap((id) => rows.filter(({ dataset }) => dataset.id === id)).at(-1);
  if (view.section === 'summary') scrollTo(0, 0);
  else (row ?? section)?.scrollIntoView();
  (row ?? section)?.querySelector<HTMLElement>('.opener, h1, h2')?.focus({ preventScroll: true });
}

/** A real link, so that it can be copied or opened in another tab. */
export function linkTo(target: () => Partial<View>, attributes: Record<string, string> | null, ...children: Child[]) {
  const link = el('a', attributes, ...children);
  link.addEventListener('click', (event) => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    goTo(target());
  });
  const href = () => fragmentOf({ ...view, ...target() });
  return follow(link, href, () => link.setAttribute('href', href()));
}

/** The view that shows one row, open, whatever is chosen now. */
export function viewOf(row: Row | LinkedFinding): View {
  const opened = { ...DEFAULT_VIEW, repo: view.repo, open: [row.id] };
  if ('rule' in row) return { ...opened, section: 'audit' };
  return { ...opened, section: 'ranking', level: isFile(row) ? 'files' : 'tests' };
}

/** The change that starts a section's table afresh: on its first page, with no row open. */
export function restarted(section: 'ranking' | 'audit'): Partial<View> {
  const isAudit = section === 'audit';
  const open = view.open.filter((id) => 'rule' in (report.byId.get(id) ?? {}) !== isAudit);
  const closed = view.open.filter((id) => !open.includes(id));
  const tables = isAudit ? ['audit'] : ['files', 'tests', ...closed];
  return { section, open, term: without(view.term, closed), rows: without(view.rows, tables) };
}

/** The change that replaces the ranking's whole filter. */
export function narrowedTo(filter: Partial<Filter>): Partial<View> {
  return { ...restarted('ranking'), ...NO_FILTER, ...filter };
}
