import type { RuleText } from '../../../shared/audit-rules.js';
import { OUTSIDE_TESTS } from '../../output/wording.js';
import { fact, note, sentences } from './detail.js';
import { type Choice, dropdown, el, section } from './dom.js';
import { auditMark, excerpt } from './excerpt.js';
import { counted, number, pathOf, ruleBadge, titleOf } from './format.js';
import type { LinkedFinding, Scope } from './report.js';
import { type Column, table } from './table.js';

export function auditSection(scope: Scope): HTMLElement {
  const { audit, report } = scope;
  const lead =
    'Tests that cannot fail, or that check less than they seem to. Red ones fail `useless audit --check`; the rest is advice.';
  if (audit.length === 0) return section('audit', 'Audit', 'The audit has no finding on the tests that it judged.');

  const detail = (finding: LinkedFinding) => auditDetail(finding, report.rules[finding.rule]);
  const { element, show } = table({
    label: 'Audit findings',
    columns: auditColumns(scope),
    detail,
    sortBy: 'Effect',
    firstRows: 10,
  });
  const count = el('span.count', { role: 'status' });
  const withRule = (rule: string) => audit.filter((finding) => rule === '' || finding.rule === rule);
  const narrow = (rule: string) => {
    show(withRule(rule));
    count.textContent = `${number(withRule(rule).length)} of ${counted(audit.length, 'finding')}`;
  };
  narrow('');
  const rules = Object.keys(report.rules).filter((rule) => withRule(rule).length > 0);
  const choices: Choice[] = [
    ['', 'Any rule'],
    ...rules.map((rule): Choice => [rule, `${rule} (${number(withRule(rule).length)})`]),
  ];
  const toolbar = el('div.toolbar', null, dropdown('Rule', choices, narrow), count);
  return section('audit', 'Audit', lead, el('div.card.flush', null, toolbar, element));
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
