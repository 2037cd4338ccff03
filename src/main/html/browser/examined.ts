/** What the report covers, and what it does not. */
import { type Child, el } from './dom.js';
import { counted, number } from './format.js';
import { entries, type Scope, sum } from './report.js';

const COUNTS = {
  files: 'Files',
  tests: 'Tests',
  judged: 'Judged',
  skipped: 'Skipped',
  exempted: 'Exempted',
  unread: 'Unread',
};

export function examined(scope: Scope): HTMLElement {
  const lines = sum(scope.repos, (repo) => repo.lines);
  const expects = sum(scope.repos, (repo) => repo.expects);
  const size = `${counted(lines, 'line')} of test code with ${counted(expects, 'assertion')}, read without running any.`;
  return el(
    'div.card.examined',
    null,
    el('div', null, el('h3', null, 'Examined'), el('p.note', null, size), el('div.scrolls', null, byLanguage(scope))),
    el('div', null, el('h3', null, 'Not examined'), el('ul.gaps', null, gaps(scope))),
  );
}

function byLanguage({ report, repos }: Scope): Child {
  const rows = entries(report.languageNames).flatMap(([language, name]) => {
    const counts = repos.flatMap(({ coverage }) => coverage.languages[language] ?? []);
    const cells = entries(COUNTS).map(([field]) => el('td.figure', null, number(sum(counts, (count) => count[field]))));
    return counts.length > 0 ? [el('tr', null, el('td', null, name), cells)] : [];
  });
  const titles = Object.values(COUNTS).map((title) => el('th.figure', null, title));
  const head = el('thead', null, el('tr', null, el('th', null, 'Language'), titles));
  return rows.length > 0 && el('table.plain', null, head, el('tbody', null, rows));
}

function gaps({ repos, tests, failures, isMany, hasMutation }: Scope): Child {
  const named = (field: 'problems' | 'leftOut' | 'notes') =>
    repos.flatMap((repo) => repo[field].map((text) => (isMany ? `${repo.name}: ${text}` : text)));
  const problems = named('problems');
  const items = [
    ...collapsed(
      `${counted(failures.length, 'repository')} could not be read`,
      failures.map(({ repo, cause }) => `${repo}: ${cause}`),
    ),
    ...collapsed(`${counted(problems.length, 'file')} could not be read in full`, problems),
    ...collapsed(`${counted(named('leftOut').length, 'place')} left out on purpose`, named('leftOut')),
    ...collapsed(`${counted(named('notes').length, 'note')} on what was scanned`, named('notes')),
  ];
  const unproved = tests.filter(({ proved }) => !proved || proved.verdict === 'unknown').length;
  const plain = [
    problems.length + failures.length === 0 && 'No file was left unread.',
    !repos.some(({ hasTimings }) => hasTimings) && 'Runtime: no timings were given, so it adds no points.',
    !hasMutation && 'Mutants: no report was given, so strength is an estimate with no measurement beside it.',
    tests.some(({ proved }) => proved) &&
      unproved > 0 &&
      `Proof: prove has no verdict on ${counted(unproved, 'test')}.`,
  ];
  return [...items.map((item) => el('li.gap', null, item)), ...plain.map((text) => text && el('li', null, text))];
}

/** Up to three lines are listed. More are collapsed under the title. */
function collapsed(title: string, lines: string[]): Child[] {
  if (lines.length <= 3) return lines;
  const list = el(
    'ul',
    null,
    lines.map((line) => el('li', null, line)),
  );
  return [el('details', null, el('summary', null, title), list)];
}
