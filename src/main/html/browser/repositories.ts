import { STRENGTH_COLUMN } from './columns.js';
import { el, section } from './dom.js';
import { stackedBar } from './format.js';
import { failsGate, isFlagged, meanStrength, sum } from './report.js';
import { table } from './table.js';
import { decimal, number, percent } from './format.js';

export function repositories({ report }, choose) {
  const rows = report.repos.map(figuresOf);
  const scale = rows.reduce(
    (most, { meanTerms }) =>
      Math.max(
        most,
        sum(meanTerms, ({ points }) => points),
      ),
    1,
  );
  const figure = (title, field, format, kind = '') => ({
    title,
    kind: `figure.${kind}`,
    key: (row) => row[field],
    cell: (row) => format(row[field]),
  });
  const columns = [
    {
      title: 'Repository',
      kind: 'name',
      rising: true,
      key: ({ name }) => name,
      cell: ({ name, stale }) => el('button.link', { onclick: () => choose(name) }, stale ? `${name} (stale)` : name),
    },
    figure('Files', 'files', number, 'roomy'),
    figure('Tests', 'tests', number, 'wide'),
    figure('Flagged', 'flagged', percent),
    figure('Fail audit', 'failing', number, 'wide'),
    figure('p90', 'p90', decimal, 'roomy'),
    figure('Median', 'median', decimal, 'score'),
    { title: 'Mean file', kind: 'bars', cell: ({ meanTerms }) => stackedBar(meanTerms, scale, report) },
    STRENGTH_COLUMN,
  ];
  const { element } = table({ label: 'Repositories', columns, rows, sortBy: 'Flagged' });
  const lead = 'Choose one to narrow the whole page to it. The bars have the colours of the ranking below.';
  return section('repositories', 'Repositories', lead, el('div.card.flush', null, element));
}

function figuresOf({ name, stale, files, median, p90 }) {
  const tests = files.flatMap((file) => file.tests);
  const scores = files.length > 0 && { median, p90, flagged: files.filter(isFlagged).length / files.length };
  return {
    name,
    stale,
    ...scores,
    files: files.length,
    tests: tests.length,
    failing: tests.filter(failsGate).length,
    strength: meanStrength(tests),
    isValidated: files.every(({ isValidated }) => isValidated),
    meanTerms: files.flatMap(({ terms }) =>
      terms.map(({ component, points }) => ({ component, points: points / files.length })),
    ),
  };
}
