import { UNKNOWN } from '../../output/table.js';
import { isFlagged } from '../data.js';
import { STRENGTH_COLUMN } from './columns.js';
import { el, section } from './dom.js';
import { decimal, number, percent, stackedBar } from './format.js';
import { failsGate, meanStrength, type Repo, type Scope, sum } from './report.js';
import { linkTo } from './state.js';
import { type Column, table } from './table.js';

type Figures = ReturnType<typeof figuresOf>;
type Figure = 'files' | 'tests' | 'flagged' | 'failing' | 'p90' | 'median';

export function repositories({ report }: Scope): HTMLElement {
  const rows = report.repos.map(figuresOf);
  const scale = rows.reduce((most, { meanScore }) => Math.max(most, meanScore), 1);
  const figure = (title: string, field: Figure, format: (value: number) => string, kind = ''): Column<Figures> => ({
    title,
    kind: `figure.${kind}`,
    key: (row) => row[field],
    cell: (row) => (row[field] === null ? UNKNOWN : format(row[field])),
  });
  const columns: Column<Figures>[] = [
    {
      title: 'Repository',
      kind: 'name',
      rising: true,
      key: ({ name }) => name,
      cell: ({ name, stale }) =>
        linkTo(() => ({ repo: name, section: 'summary' }), { class: 'link' }, stale ? `${name} (stale)` : name),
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
  const element = table({
    id: 'repositories',
    section: 'repositories',
    label: 'Repositories',
    columns,
    rows,
    sortBy: 'Flagged',
  });
  const lead = 'Choose one to narrow the whole page to it. The bars have the colours of the ranking below.';
  return section('repositories', 'Repositories', lead, el('div.card.flush', null, element));
}

function figuresOf({ name, stale, files, median, p90 }: Repo) {
  const tests = files.flatMap((file) => file.tests);
  const hasFiles = files.length > 0;
  const meanTerms = files.flatMap(({ terms }) =>
    terms.map(({ component, points }) => ({ component, points: points / files.length })),
  );
  return {
    name,
    stale,
    median: hasFiles ? median : null,
    p90: hasFiles ? p90 : null,
    flagged: hasFiles ? files.filter(isFlagged).length / files.length : null,
    files: files.length,
    tests: tests.length,
    failing: tests.filter(failsGate).length,
    strength: meanStrength(tests),
    isValidated: files.every(({ isValidated }) => isValidated),
    meanTerms,
    meanScore: sum(meanTerms, ({ points }) => points),
  };
}
