import { worstFirst } from '../../../shared/rows.js';
import { fileColumns, innerTestColumns, testColumns } from './columns.js';
import { dropdown, searchBox, switcher } from './controls.js';
import { explanation } from './detail.js';
import { type Child, el, section } from './dom.js';
import { BAND_WIDTH, type Filter, findingChoices, foundFiles, foundTests, LEVELS } from './filters.js';
import { counted, decimal, findingBadge, legend, number } from './format.js';
import type { Scope, Test, TestFile } from './report.js';
import { choose, follow, linkTo, restarted, view, viewOf } from './state.js';
import { type TableOptions, table } from './table.js';

type Listing = { element: HTMLElement; count: string };

export function ranking(scope: Scope): HTMLElement {
  const count = el('span.count', { role: 'status' });
  const holder = el('div');
  const draw = () => {
    const listing = view.level === 'files' ? fileListing(scope) : testListing(scope);
    holder.replaceChildren(listing.element);
    count.textContent = listing.count;
  };
  follow(holder, ({ level, query, finding, band }) => [level, query, finding, band], draw);
  const toolbar = el('div.toolbar', null, filterControls(scope), count);
  const lead =
    'An order in which to read, and no list of tests to delete. Open a row to see the lines behind its points.';
  return section('ranking', 'Ranking', lead, legend(scope), el('div.card.flush', null, toolbar, holder));
}

function filterControls({ report }: Scope): Child {
  const narrow = (change: Partial<Filter>) => choose({ ...restarted('ranking'), ...change });
  const search = searchBox();
  const clearBand = () => {
    narrow({ band: null });
    search.focus();
  };
  const chip = el('button.chip', { onclick: clearBand, title: 'Show every score' });
  const showBand = () => {
    chip.hidden = view.band === null;
    chip.textContent = view.band === null ? '' : `Score ${view.band} to ${view.band + BAND_WIDTH} ×`;
  };
  return [
    switcher(
      'Rank',
      LEVELS,
      ({ level }) => level,
      (level) => narrow({ level }),
    ),
    search,
    dropdown(
      'Finding',
      findingChoices(report),
      ({ finding }) => finding,
      (finding) => narrow({ finding }),
    ),
    follow(chip, ({ band }) => band, showBand),
  ];
}

function testListing(scope: Scope): Listing {
  const rows = foundTests(scope.tests, view);
  return {
    element: testTable(scope, { id: 'tests', label: 'Tests', columns: testColumns(scope), rows }),
    count: `${number(rows.length)} of ${counted(scope.tests.length, 'test')}`,
  };
}

function fileListing(scope: Scope): Listing {
  const found = foundFiles(scope.files, view);
  const element = table<TestFile>({
    id: 'files',
    section: 'ranking',
    label: 'Files',
    columns: fileColumns(scope, found),
    rows: [...found.keys()],
    sortBy: 'Score',
    detail: {
      ids(file) {
        const worst = found.get(file)?.toSorted(worstFirst)[0];
        return worst ? [file.id, worst.id] : [file.id];
      },
      link: viewOf,
      content: (file) => fileDetail(file, found.get(file) ?? null, scope),
    },
  });
  const tests = [...found.values()].flatMap((each) => each ?? []).length;
  const through = tests > 0 ? `, with ${counted(tests, 'matching test')}` : '';
  return { element, count: `${number(found.size)} of ${counted(scope.files.length, 'file')}${through}` };
}

/** A file that was found through some of its tests shows those. Its own explanation would mark other tests' lines. */
function fileDetail(file: TestFile, found: Test[] | null, scope: Scope): HTMLElement {
  const rows = found ?? file.tests;
  const options = { id: file.id, label: `Tests of ${file.path}`, columns: innerTestColumns(scope), rows };
  const tests = rows.length > 0 && el('div.inner', null, testTable(scope, { ...options, firstRows: 10 }));
  if (!found) return el('div', null, explanation(file, scope), tests);
  const whole = el(
    'p.note.whole-file',
    null,
    `Showing ${number(rows.length)} of ${counted(file.tests.length, 'test')}. The file as a whole is `,
    findingBadge(file.finding),
    `, with a score of ${decimal(file.score)}. `,
    linkTo(() => viewOf(file), { class: 'link' }, 'Open the whole file'),
  );
  return el('div', null, whole, tests);
}

function testTable(scope: Scope, options: Omit<TableOptions<Test>, 'section' | 'sortBy'>): HTMLElement {
  return table<Test>({
    ...options,
    section: 'ranking',
    sortBy: 'Score',
    detail: { ids: ({ id }) => [id], link: viewOf, content: (test) => explanation(test, scope) },
  });
}
