/** Formats single values: numbers as text, and the badges, bars and paths that summarise a row. */
import { el } from './dom.js';
import { failsGate, isFlagged } from './report.js';

export const UNKNOWN = '–';

export function number(value) {
  return value.toLocaleString('en-US');
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

export function decimal(value) {
  return value?.toFixed(1) ?? UNKNOWN;
}

export function whole(value) {
  return value?.toFixed(0) ?? UNKNOWN;
}

export function percent(share) {
  if (typeof share !== 'number') return UNKNOWN;
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;
}

export function titleOf(title) {
  return title.trim() || '(no title)';
}

/** `parts` have a component and its points. A bar of `scale` points fills the cell. */
export function stackedBar(parts, scale, { meanings }) {
  const totals = new Map(Object.keys(meanings).map((component) => [component, 0]));
  for (const { component, points } of parts) totals.set(component, totals.get(component) + points);
  const shown = [...totals].filter(([, points]) => points > 0);
  const label = shown.map(([component, points]) => `${component} ${decimal(points)}`).join(', ') || 'no points';
  const pieces = shown.map(([component, points]) =>
    el(`span.${component}`, { style: { width: `${(100 * points) / scale}%` } }),
  );
  return el('div.bar', { role: 'img', 'aria-label': label, title: label }, pieces);
}

export function legend({ report, repos }) {
  const entries = Object.entries(report.meanings).map(([component, meaning]) => {
    const most = el('span.quiet', null, ` up to ${repos[0]?.mostPoints[component]}`);
    return el(
      'li',
      null,
      swatch(component),
      el('span', null, el('b', null, component), most, el('small', null, meaning)),
    );
  });
  return el('ul.legend', { 'aria-label': 'Components of the score' }, entries);
}

export function swatch(kind) {
  return el(`span.swatch.${kind}`);
}

export function findingBadge(finding) {
  return el(finding === 'clean' ? 'span.quiet' : 'span.badge.warn', null, finding);
}

export function ruleBadge({ rule, gates }) {
  return el(gates ? 'span.badge.bad' : 'span.badge', null, rule);
}

/** Empty for a row that is in order. */
export function badgesOf(row) {
  const gating = new Set(row.audit.filter(({ gates }) => gates).map(({ rule }) => rule));
  const rules = [...gating].map((rule) => ruleBadge({ rule, gates: true }));
  return isFlagged(row) ? [findingBadge(row.finding), ...rules] : rules;
}

/** For sorting: what fails the audit, then the findings in their order of precedence. */
export function gravityOf(row, { guidance }) {
  return Object.keys(guidance).indexOf(row.finding) - (failsGate(row) ? 100 : 0);
}

export function strengthMeter({ strength, isValidated }) {
  if (strength === null) return UNKNOWN;
  const title = 'Unvalidated outside JavaScript and TypeScript';
  const figure = isValidated ? whole(strength) : el('span.quiet', { title }, `*${whole(strength)}`);
  return [figure, el('span.meter', null, el('span', { style: { width: `${strength}%` } }))];
}

/** A path whose last name stands out. */
export function pathOf({ path, repo }, { isMany }, line) {
  const cut = path.lastIndexOf('/') + 1;
  const folder = `${isMany ? `${repo.name} · ` : ''}${path.slice(0, cut)}`;
  return el(
    'span.path',
    null,
    el('span.quiet', null, folder),
    el('span.last-name', null, path.slice(cut), line && `:${line}`),
  );
}
