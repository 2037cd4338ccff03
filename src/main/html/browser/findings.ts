/** How many files and tests have each finding. Each count is a link that narrows the ranking to its rows. */
import { el } from './dom.js';
import { foundFiles, foundTests, LEVELS, NO_FILTER } from './filters.js';
import { counted, findingBadge, number, ruleBadge } from './format.js';
import { entries, type Scope } from './report.js';
import { linkTo, narrowedTo } from './state.js';

interface FindingKind {
  finding: string;
  badge: HTMLElement;
  summary: string;
}

export function findingCounts(scope: Scope): HTMLElement {
  const title = el('h3', null, 'Findings');
  const rows = [...failedRules(scope), ...flags(scope)].map((kind) => countsRow(kind, scope));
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

function countsRow({ finding, badge, summary }: FindingKind, scope: Scope): HTMLElement {
  const cells = LEVELS.map(([level]) => {
    const filter = { ...NO_FILTER, level, finding };
    const count = level === 'files' ? foundFiles(scope.files, filter).size : foundTests(scope.tests, filter).length;
    const label = `${finding}: ${counted(count, level.slice(0, -1))}`;
    const link = linkTo(() => narrowedTo(filter), { class: 'link', 'aria-label': label }, number(count));
    return el('td.figure', null, count > 0 ? link : el('span.quiet', null, 0));
  });
  return el('tr', null, el('td', null, badge, el('small', null, summary)), cells);
}
