import type { RuleText } from '../../../shared/audit-rules.js';
import { OUTSIDE_TESTS } from '../../output/wording.js';
import { dropdown } from './controls.js';
import { fact, note, sentences } from './detail.js';
import { type Choice, el, section } from './dom.js';
import { auditMark, excerpt } from './excerpt.js';
import { counted, number, pathOf, ruleBadge, titleOf } from './format.js';
import type { LinkedFinding, Scope } from './report.js';
import { choose, follow, restarted, view, viewOf } from './state.js';
import { type Column, table } from './table.js';

export function auditSection(scope: Scope): HTMLElement {
  const { audit, report } = scope;
  const lead =
    'Tests that cannot fail, or that check less than they seem to. Red ones fail `useless audit --check`; the rest is advice.';
  if (audit.length === 0) return section('audit', 'Audit', 'The audit has no finding on the tests that it judged.');

  const count = el('span.count', { role: 'status' });
  const holder = el('div');
  const withRule = (rule: string) => audit.filter((finding) => rule === '' || finding.rule === rule);
  const draw = () => {
    const rows = withRule(view.rule);
    holder.replaceChildren(auditTable(rows, scope));
    count.textContent = `${number(rows.length)} of ${counted(audit.length, 'finding')}`;
  };
  // From the whole report, so that the chosen rule is still offered when the repository changes.
  const fired = new Set<string>(report.repos.flatMap((repo) => repo.audit.map(({ rule }) => rule)));
  const choices = Object.keys(report.rules)
    .filter((rule) => fired.has(rule))
    .map((rule): Choice => [rule, `${rule} (${number(withRule(rule).length)})`]);
  const narrow = (rule: string) => choose({ ...restarted('audit'), rule });
  const toolbar = el(
    'div.toolbar',
    null,
    dropdown('Rule', [['', 'Any rule'], ...choices], ({ rule }) => rule, narrow),
    count,
  );
  follow(holder, ({ rule }) => rule, draw);
  return section('audit', 'Audit', lead, el('div.card.flush', null, toolbar, holder));
}

function auditTable(rows: LinkedFinding[], scope: Scope): HTMLElement {
  return table<LinkedFinding>({
    id: 'audit',
    section: 'audit',
    label: 'Audit findings',
    columns: auditColumns(scope),
    rows,
    sortBy: 'Effect',
    firstRows: 10,
    detail: {
      ids: ({ id }) => [id],
      link: viewOf,
      content: (finding) => auditDetail(finding, scope.report.rules[finding.rule]),
    },
  });
}

function auditColumns(scope: Scope): Column<LinkedFinding>[] {
  return [
    {
      title: 'Test',
      kind: 'name',
      opens: true,
      rising: true,
      key: ({ file, line }) => `${file.repo.name}/${file.path}:${line}`,
      cell: (finding) => [
        el('span.title', null, titleOf(finding.test ?? OUTSIDE_TESTS)),
        pathOf(finding.file, scope, finding.line),
        el('span.badges.cramped', null, ruleBadge(finding)),
      ],
    },
    { title: 'Rule', kind: 'finding.wide', rising: true, key: ({ rule }) => rule, cell: ruleBadge },
    {
      title: 'Effect',
      kind: 'effect',
      key: ({ gates }) => Number(gates),
      cell: ({ gates }) => (gates ? 'fails' : 'advice'),
    },
  ];
}

function auditDetail(finding: LinkedFinding, { why, wrongWhen }: RuleText): HTMLElement {
  const facts = el(
    'div.facts',
    null,
    fact('What fired', sentences([finding.message]), note(why)),
    fact('Repair', sentences([finding.repair])),
    fact('When the code is fine', note(wrongWhen)),
  );
  const code = excerpt(finding.file, [auditMark(finding)], [finding.line, finding.endLine]);
  return el('div.explanation', null, facts, el('div.code', null, code));
}
