import { fact, note, sentences } from './detail.js';
import { dropdown, el, section } from './dom.js';
import { auditMark, excerpt } from './excerpt.js';
import { pathOf, ruleBadge } from './format.js';
import { table } from './table.js';
import { counted, number, titleOf } from './format.js';

export function auditSection(scope) {
  const { audit, report } = scope;
  const lead =
    'Tests that cannot fail, or that check less than they seem to. Red ones fail `useless audit --check`; the rest is advice.';
  if (audit.length === 0) return section('audit', 'Audit', 'The audit has no finding on the tests that it judged.');

  const detail = (finding) => auditDetail(finding, report.rules[finding.rule]);
  const { element, show } = table({
    label: 'Audit findings',
    columns: auditColumns(scope),
    detail,
    sortBy: 'Effect',
    firstRows: 10,
  });
  const count = el('span.count', { role: 'status' });
  const withRule = (rule) => audit.filter((finding) => rule === '' || finding.rule === rule);
  const narrow = (rule) => {
    show(withRule(rule));
    count.textContent = `${number(withRule(rule).length)} of ${counted(audit.length, 'finding')}`;
  };
  narrow('');
  const rules = Object.keys(report.rules).filter((rule) => withRule(rule).length > 0);
  const choices = [['', 'Any rule'], ...rules.map((rule) => [rule, `${rule} (${number(withRule(rule).length)})`])];
  const toolbar = el('div.toolbar', null, dropdown('Rule', choices, narrow), count);
  return section('audit', 'Audit', lead, el('div.card.flush', null, toolbar, element));
}

function auditColumns(scope) {
  return [
    {
      title: 'Test',
      kind: 'name',
      opens: true,
      rising: true,
      key: ({ repo, file, line }) => `${repo.name}/${file.path}:${line}`,
      cell: (finding) => [
        el('span.title', null, titleOf(finding.test ?? 'Outside every test')),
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

function auditDetail(finding, { why, wrongWhen }) {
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
