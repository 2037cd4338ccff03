/** Formats single values: numbers as text, and the badges, bars and paths that summarise a row. */

import type { Finding } from '../../../shared/rows.js';
import { UNKNOWN } from '../../output/table.js';
import { nounFor } from '../../output/wording.js';
import { isFlagged, type PageTerm } from '../data.js';
import { type Child, el } from './dom.js';
import {
  entries,
  failsGate,
  isFile,
  type LinkedFinding,
  type Report,
  type Row,
  type Scope,
  type TestFile,
} from './report.js';

export const UNVALIDATED = 'Unvalidated outside JavaScript and TypeScript';

export type StrengthRow = Pick<Row, 'strength' | 'isValidated'>;
type Maybe = number | null | undefined;

export function number(value: number): string {
  return value.toLocaleString('en-US');
}

export function counted(count: number, noun: string): string {
  return `${number(count)} ${nounFor(count, noun)}`;
}

export function decimal(value: Maybe): string {
  return value?.toFixed(1) ?? UNKNOWN;
}

export function whole(value: Maybe): string {
  return value?.toFixed(0) ?? UNKNOWN;
}

export function percent(share: Maybe): string {
  if (typeof share !== 'number') return UNKNOWN;
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;
}

export function titleOf(title: string): string {
  return title.trim() || '(no title)';
}

/** A bar of `scale` points fills the cell. */
export function stackedBar(
  parts: Pick<PageTerm, 'component' | 'points'>[],
  scale: number,
  { meanings }: Report,
): HTMLElement {
  const totals = new Map(Object.keys(meanings).map((component) => [component, 0]));
  for (const { component, points } of parts) totals.set(component, (totals.get(component) ?? 0) + points);
  const shown = [...totals].filter(([, points]) => points > 0);
  const label = shown.map(([component, points]) => `${component} ${decimal(points)}`).join(', ') || 'no points';
  const pieces = shown.map(([component, points]) =>
    el(`span.${component}`, { style: { width: `${(100 * points) / scale}%` } }),
  );
  return el('div.bar', { role: 'img', 'aria-label': label, title: label }, pieces);
}

export function legend({ report, repos }: Scope): HTMLElement {
  const items = entries(report.meanings).map(([component, meaning]) => {
    const most = el('span.quiet', null, ` up to ${repos[0]?.mostPoints[component]}`);
    return el(
      'li',
      null,
      swatch(component),
      el('span', null, el('b', null, component), most, el('small', null, meaning)),
    );
  });
  return el('ul.legend', { 'aria-label': 'Components of the score' }, items);
}

export function swatch(kind: string): HTMLElement {
  return el(`span.swatch.${kind}`);
}

export function findingBadge(finding: Finding): HTMLElement {
  if (finding === 'clean') return el('span.quiet', null, finding);
  return el(finding === 'cannot-fail' ? 'span.badge.bad' : 'span.badge.warn', null, finding);
}

export function ruleBadge({ rule, gates }: Pick<LinkedFinding, 'rule' | 'gates'>): HTMLElement {
  return el(gates ? 'span.badge.bad' : 'span.badge', null, rule);
}

/** The findings of these rows, then the audit rules and the verdicts of prove that gate them. Empty if all are clean. */
export function badgesOf(...rows: Row[]): HTMLElement[] {
  const findings = new Set(rows.filter(isFlagged).map(({ finding }) => finding));
  const rules = rows.flatMap(({ audit }) => audit.flatMap(({ gates, rule }) => (gates ? rule : [])));
  const tests = rows.flatMap((row) => (isFile(row) ? row.tests : row));
  const verdicts = tests.flatMap(({ proved }) => (proved?.gates ? proved.verdict : []));
  const gating = [...new Set([...rules, ...verdicts])].map((name) => el('span.badge.bad', null, name));
  return [...[...findings].map(findingBadge), ...gating];
}

/** A sort key: rows that fail the audit first, then findings in order of precedence. */
export function severityOf(row: Row, { guidance }: Report): number {
  return Object.keys(guidance).indexOf(row.finding) - (failsGate(row) ? 100 : 0);
}

export function strengthMeter({ strength, isValidated }: StrengthRow): Child {
  if (strength === null) return UNKNOWN;
  const figure = isValidated ? whole(strength) : el('span.quiet', { title: UNVALIDATED }, `*${whole(strength)}`);
  return [figure, el('span.meter', null, el('span', { style: { width: `${strength}%` } }))];
}

/** A path with its file name emphasised. */
export function pathOf({ path, repo }: TestFile, { isMany }: Scope, line?: number): HTMLElement {
  const cut = path.lastIndexOf('/') + 1;
  const folder = `${isMany ? `${repo.name} · ` : ''}${path.slice(0, cut)}`;
  return el(
    'span.path',
    null,
    el('span.quiet', null, folder),
    el('span.last-name', null, path.slice(cut), line && `:${line}`),
  );
}
