import { el } from './dom.js';
import { counted } from './format.js';

const CONTEXT = 2;
const LINES_OF_A_PLACE = 8;

/**
 * Source with some lines marked. A mark is `{ stretch, kind, label }`. With a `body`, that stretch is shown whole and
 * marks elsewhere stand alone; without one, each mark has a little context.
 */
export function excerpt(file, marks, body) {
  const context = body ? 0 : CONTEXT;
  const places = marks.map(({ stretch: [first, last] }) => [
    first - context,
    Math.min(last + context, first + LINES_OF_A_PLACE),
  ]);
  const wanted = [...new Set([...places, ...(body ? [body] : [])].flatMap(numbersIn))]
    .filter((line) => line >= 1 && line <= file.lines)
    .sort((a, b) => a - b);
  const held = wanted.filter((line) => line in file.text);
  const rows = held.map((line, index) => sourceLine(file, line, marks, index > 0 && held[index - 1] !== line - 1));
  const lacking = wanted.length - held.length;
  const command = el('code', null, `useless explain ${file.path}${body ? `:${body[0]}` : ''}`);
  return el(
    'div.excerpt',
    null,
    held.length > 0 &&
      el('div.source', { tabindex: 0, role: 'group', 'aria-label': `Source of ${file.path}` }, el('div', null, rows)),
    lacking > 0 && el('p.note', null, `${counted(lacking, 'line')} left out to keep the page small. See `, command),
  );
}

function numbersIn([first, last]) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function sourceLine(file, line, marks, followsGap) {
  const holding = marks.filter(({ stretch: [first, last] }) => first <= line && line <= last);
  const labels = new Set(holding.filter(({ stretch }) => stretch[0] === line).map(({ label }) => label));
  return el(
    `div.line.${followsGap ? 'after-gap' : ''}.${holding[0] ? `marked.${holding[0].kind}` : ''}`,
    null,
    el('span.number', null, line),
    el('code', null, holding[0] ? el('mark', null, file.text[line]) : file.text[line]),
    labels.size > 0 && el('span.tag', null, [...labels].join(', ')),
  );
}

export function auditMark({ evidenceLine, rule, gates }) {
  return { stretch: [evidenceLine, evidenceLine], kind: gates ? 'gating' : 'advisory', label: rule };
}
