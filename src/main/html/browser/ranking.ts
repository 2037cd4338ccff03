import { fileColumns, innerTestColumns, testColumns } from './columns.js';
import { explanation } from './detail.js';
import { type Choice, dropdown, el, goTo, section, switcher } from './dom.js';
import { BAND_WIDTH, type Filter, filtered, LEVELS, type NarrowTo, NO_FILTER, testsFound } from './filters.js';
import { legend, number } from './format.js';
import type { Row, Scope, Test, TestFile } from './report.js';
import { type Column, type TableOptions, table } from './table.js';

export function ranking(scope: Scope): { element: HTMLElement; narrowTo: NarrowTo } {
  let filter = NO_FILTER;
  const tables = {
    files: table({
      label: 'Files',
      columns: fileColumns(scope),
      sortBy: 'Score',
      detail: (file) => fileDetail(file, scope, filter),
    }),
    tests: testTable('Tests', testColumns(scope), scope),
  };
  const levels = switcher('Rank', LEVELS, filter.level, (level) => update({ level }));
  const search: HTMLInputElement = el('input', {
    type: 'search',
    id: 'search',
    'aria-label': 'Search',
    placeholder: 'Search paths, titles and reasons ( / )',
    oninput: () => update({ query: search.value }),
  });
  const findings = dropdown('Finding', findingChoices(scope), (finding) => update({ finding }));
  const clearBand = () => {
    update({ band: null });
    search.focus();
  };
  const band = el('button.chip', { onclick: clearBand, title: 'Show every score' });
  const count = el('span.count', { role: 'status' });
  const holder = el('div');

  function update(change: Partial<Filter>): void {
    filter = { ...filter, ...change };
    if (filter.level === 'files') showRows(tables.files, scope.files);
    else showRows(tables.tests, scope.tests);
    band.hidden = filter.band === null;
    if (filter.band !== null) band.textContent = `Score ${filter.band} to ${filter.band + BAND_WIDTH} ×`;
  }

  function showRows<Of extends Row>({ show, element }: ReturnType<typeof table<Of>>, all: Of[]): void {
    const rows = filtered(all, filter);
    show(rows);
    holder.replaceChildren(element);
    count.textContent = `${number(rows.length)} of ${number(all.length)} ${filter.level}`;
  }

  function narrowTo(wanted: Partial<Filter>): void {
    update({ ...NO_FILTER, ...wanted });
    levels.press(filter.level);
    search.value = filter.query;
    findings.value = filter.finding;
    goTo('ranking');
  }

  update({});
  const toolbar = el('div.toolbar', null, levels.element, search, findings, band, count);
  const lead =
    'An order in which to read, and no list of tests to delete. Open a row to see the lines behind its points.';
  return {
    element: section('ranking', 'Ranking', lead, legend(scope), el('div.card.flush', null, toolbar, holder)),
    narrowTo,
  };
}

function testTable(label: string, columns: Column<Test>[], scope: Scope, more?: Partial<TableOptions<Test>>) {
  return table({ label, columns, sortBy: 'Score', detail: (test) => explanation(test, scope), ...more });
}

function fileDetail(file: TestFile, scope: Scope, filter: Filter): HTMLElement {
  const tests = testsFound(file, filter);
  const columns = innerTestColumns(scope);
  const inner = testTable(`Tests of ${file.path}`, columns, scope, { rows: tests, firstRows: 10 });
  return el('div', null, explanation(file, scope), tests.length > 0 && el('div.inner', null, inner.element));
}

function findingChoices({ report, files, tests, audit }: Scope): Choice[] {
  // A test that kills none of a sample may kill a mutant outside it.
  const hasAllMutants = files.some(({ sampled }) => sampled === false);
  const present = new Set<string>([...files, ...tests].map(({ finding }) => finding));
  for (const { rule, gates } of audit) if (gates) present.add(rule);
  const findings = Object.keys({ ...report.rules, ...report.guidance }).filter((finding) => present.has(finding));
  return [
    ['', 'Any finding'],
    ['flagged', 'All but clean'],
    ['gating', 'Fails the audit'],
    ...(hasAllMutants ? [['no-kills', `Kills none of ${report.enoughMutants}+ mutants`] as const] : []),
    ...findings.map((finding): Choice => [finding, finding]),
  ];
}
