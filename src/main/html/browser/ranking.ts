import { fileColumns, innerTestColumns, testColumns } from './columns.js';
import { explanation } from './detail.js';
import { dropdown, el, goTo, section, switcher } from './dom.js';
import { BAND_WIDTH, filtered, NO_FILTER, testsFound } from './filters.js';
import { legend } from './format.js';
import { table } from './table.js';
import { number } from './format.js';

export const LEVELS = [
  ['files', 'Files'],
  ['tests', 'Tests'],
];

/** `narrowTo` lets the charts set its filters. */
export function ranking(scope) {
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
  const search = el('input', {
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

  function update(change) {
    filter = { ...filter, ...change };
    const all = scope[filter.level];
    const rows = filtered(all, filter);
    tables[filter.level].show(rows);
    holder.replaceChildren(tables[filter.level].element);
    count.textContent = `${number(rows.length)} of ${number(all.length)} ${filter.level}`;
    band.hidden = filter.band === null;
    band.textContent = `Score ${filter.band} to ${filter.band + BAND_WIDTH} ×`;
  }

  function narrowTo(wanted) {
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

function testTable(label, columns, scope, more) {
  return table({ label, columns, sortBy: 'Score', detail: (test) => explanation(test, scope), ...more });
}

function fileDetail(file, scope, filter) {
  const tests = testsFound(file, filter);
  const columns = innerTestColumns(scope);
  const inner = testTable(`Tests of ${file.path}`, columns, scope, { rows: tests, firstRows: 10 });
  return el('div', null, explanation(file, scope), tests.length > 0 && el('div.inner', null, inner.element));
}

function findingChoices({ report, files, tests, audit }) {
  // A test that kills none of a sample may kill a mutant outside it.
  const hasAllMutants = files.some(({ sampled }) => sampled === false);
  const present = new Set([...files, ...tests].map(({ finding }) => finding));
  for (const { rule, gates } of audit) if (gates) present.add(rule);
  const findings = Object.keys({ ...report.rules, ...report.guidance }).filter((finding) => present.has(finding));
  return [
    ['', 'Any finding'],
    ['flagged', 'All but clean'],
    ['gating', 'Fails the audit'],
    ...(hasAllMutants ? [['no-kills', `Kills none of ${report.enoughMutants}+ mutants`]] : []),
    ...findings.map((finding) => [finding, finding]),
  ];
}
