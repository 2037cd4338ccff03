import { type LineRange, withContext } from '../data.js';
import { el } from './dom.js';
import { counted } from './format.js';
import type { LinkedFinding, TestFile } from './report.js';

export interface Mark {
  range: LineRange;
  /** The class that colours it. */
  kind: string;
  label: string;
}

/**
 * Source with some lines marked. With a `body`, that range is shown whole and marks outside it get no context.
 * Without one, each mark gets a few lines of context.
 */
export function excerpt(file: TestFile, marks: Mark[], body?: LineRange): HTMLElement {
  const places = marks.map(({ range }) => (body ? withContext(range, 0) : withContext(range)));
  const wanted = [...new Set([...places, ...(body ? [body] : [])].flatMap(numbersIn))]
    .filter((line) => line >= 1 && line <= file.lines)
    .sort((a, b) => a - b);
  const held = wanted.filter((line) => line in file.text);
  const rows = held.map((line, index) => sourceLine(file, line, marks, index > 0 && held[index - 1] !== line - 1));
  const lacking = wanted.length - held.length;
  const command = el('code', null, `useless explain ${file.path}${body ? `:${body[0]}` : ''}`);
  const element = el(
    'div.excerpt',
    null,
    held.length > 0 &&
      el('div.source', { tabindex: 0, role: 'group', 'aria-label': `Source of ${file.path}` }, el('div', null, rows)),
    lacking > 0 && el('p.note', null, `${counted(lacking, 'line')} left out to keep the page small. See `, command),
  );
  // By then the caller has put it in the page, so it has a height.
  queueMicrotask(() => scrollToMark(element));
  return element;
}

/** Long source scrolls inside its box. This moves the box, and not the page, to its first marked line. */
export function scrollToMark(holder: HTMLElement): void {
  const box = holder.querySelector('.source');
  const line = holder.querySelector<HTMLElement>('.marked');
  if (!box || !line) return;
  const isInView = line.offsetTop + line.offsetHeight <= box.clientHeight;
  box.scrollTop = isInView ? 0 : line.offsetTop - box.clientHeight / 4;
}

function numbersIn([first, last]: LineRange): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function sourceLine(file: TestFile, line: number, marks: Mark[], followsGap: boolean): HTMLElement {
  const holding = marks.filter(({ range: [first, last] }) => first <= line && line <= last);
  const labels = new Set(holding.filter(({ range }) => range[0] === line).map(({ label }) => label));
  return el(
    `div.line.${followsGap ? 'after-gap' : ''}.${holding[0] ? `marked.${holding[0].kind}` : ''}`,
    null,
    el('span.number', null, line),
    el('code', null, holding[0] ? el('mark', null, file.text[line]) : file.text[line]),
    labels.size > 0 && el('span.tag', null, [...labels].join(', ')),
  );
}

export function auditMark({ evidenceLine, rule, gates }: LinkedFinding): Mark {
  return { range: [evidenceLine, evidenceLine], kind: gates ? 'gating' : 'advisory', label: rule };
}
