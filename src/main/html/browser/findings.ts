/** How many files and tests have each finding. Each count is a button that narrows the ranking to its rows. */
import { el } from './dom.js';
import { filtered, LEVELS, type NarrowTo, NO_FILTER } from './filters.js';
import { counted, findingBadge, number, ruleBadge } from './format.js';
import { entries, type Row, type Scope } from './report.js';

interface FindingKind {
  finding: string;
  badge: HTMLElement;
  summary: string;
}

export function findingCounts(scope: Scope, narrowTo: NarrowTo): HTMLElement {
  const title = el('h3', null, 'Findings');
  const rows = [...failedRules(scope), ...flags(scope)].map((kind) => countsRow(kind, scope, narrowTo));
  if (rows.length === 0) return el('div.card', null, title, el('p.note', null, 'No file and no test has one.'));
  const levels = LEVELS.map(([, name]) => el('th.figure', null, name));
  const head = el('thead', null, el('tr', null, el('th', null, title), levels));
  return el('div.card', null, el('table.plain', null, head, el('tbody', null, rows)));
}

function failedRules({ report, audit }: Scope): FindingKind[] {
  return entries(report.rules)
    .filter(([rule]) => audit.some((finding) => finding.gates && finding.rule === rule))
    .map(([rule, { summary }]) => ({ finding: rule, badge: ruleBadge({ rule, gates: true }), summary }));
}

function flags({ report, files, tests }: Scope): FindingKind[] {
  const present = new Set([...files, ...tests].map(({ finding }) => finding));
  return entries(report.guidance)
    .filter(([finding]) => finding !== 'clean' && present.has(finding))
    .map(([finding, guidance]) => ({ finding, badge: findingBadge(finding), summary: guidance.replace(/\. .*/, '.') }));
}

function countsRow({ finding, badge, summary }: FindingKind, scope: Scope, narrowTo: NarrowTo): HTMLElement {
  const cells = LEVELS.map(([level]) => {
    const count = filtered<Row>(scope[level], { ...NO_FILTER, finding }).length;
    const label = `${finding}: ${counted(count, level.slice(0, -1))}`;
    const button = el(
      'button.link',
      { 'aria-label': label, onclick: () => narrowTo({ level, finding }) },
      number(count),
    );
    return el('td.figure', null, count > 0 ? button : el('span.quiet', null, 0));
  });
  return el('tr', null, el('td', null, badge, el('small', null, summary)), cells);
}
