/** The columns that the tables of files and of tests are made of. */

import { rankKey, worstFirst } from '../../../shared/rows.js';
import { UNKNOWN } from '../../output/table.js';
import { type Child, el } from './dom.js';
import type { FoundFiles } from './filters.js';
import {
  badgesOf,
  counted,
  decimal,
  findingBadge,
  number,
  pathOf,
  percent,
  type StrengthRow,
  severityOf,
  stackedBar,
  strengthMeter,
  titleOf,
} from './format.js';
import type { Row, Scope, Test, TestFile } from './report.js';
import type { Column } from './table.js';

/** A file that was found through some of its tests names them, and has their badges in place of its own. */
export function fileColumns(scope: Scope, found: FoundFiles): Column<TestFile>[] {
  const name: Column<TestFile> = {
    title: 'File',
    key: (file) => `${file.repo.name}/${file.path}`,
    cell: (file) => [pathOf(file, scope), namesOf(found.get(file) ?? [])],
  };
  const tests: Column<TestFile> = {
    title: 'Tests',
    kind: 'figure.roomy',
    key: (file) => file.tests.length,
    cell: (file) => number(file.tests.length),
  };
  return rowColumns(scope, name, [tests], (file) => found.get(file) ?? [file]);
}

function namesOf(tests: Test[]): Child {
  const [worst, ...others] = tests.toSorted(worstFirst);
  const more = others.length > 0 && el('span.quiet', null, ` and ${counted(others.length, 'other test')}`);
  return worst && el('span.found', null, titleOf(worst.title), more);
}

export function testColumns(scope: Scope): Column<Test>[] {
  const name: Column<Test> = {
    title: 'Test',
    key: (test) => test.title,
    cell: (test) => [el('span.title', null, titleOf(test.title)), pathOf(test.file, scope, test.line)],
  };
  return rowColumns(scope, name);
}

/** Inside a file, tests sort by their line. */
export function innerTestColumns(scope: Scope): Column<Test>[] {
  const name: Column<Test> = {
    title: 'Test',
    key: (test) => test.line,
    cell: (test) => el('span.title', null, titleOf(test.title), el('span.path.quiet', null, ` :${test.line}`)),
  };
  return rowColumns(scope, name);
}

function rowColumns<Of extends Row>(
  { report, hasMutation, topScore }: Scope,
  name: Column<Of>,
  extra: Column<Of>[] = [],
  judged: (row: Of) => Row[] = (row) => [row],
): Column<Of>[] {
  const withBadges = (row: Of) => [name.cell(row), el('span.badges.cramped', null, badgesOf(...judged(row)))];
  const badges = (row: Of) => {
    const flags = badgesOf(...judged(row));
    return flags.length > 0 ? flags : findingBadge('clean');
  };
  return [
    { ...name, cell: withBadges, kind: 'name', opens: true, rising: true },
    {
      title: 'Finding',
      kind: 'finding.wide',
      rising: true,
      key: (row) => Math.min(...judged(row).map((each) => severityOf(each, report))),
      cell: (row) => el('span.badges', null, badges(row)),
    },
    {
      title: 'Score',
      kind: 'figure.score',
      hint: 'Higher is worse. What cannot fail comes first',
      key: rankKey,
      cell: (row) => decimal(row.score),
    },
    { title: 'Points', kind: 'bars', cell: (row) => stackedBar(row.terms, topScore, report) },
    ...extra,
    STRENGTH_COLUMN,
    ...(hasMutation ? [KILLS_COLUMN] : []),
  ];
}

export const STRENGTH_COLUMN: Column<StrengthRow> = {
  title: 'Strength',
  kind: 'figure.strength.wide',
  hint: 'An estimate of how well it catches bugs. Higher is better',
  rising: true,
  key: (row) => row.strength,
  cell: (row) => strengthMeter(row),
};

/** A rate over a handful of mutants is shown but not sorted, since 0% and 100% would fill both ends. */
const KILLS_COLUMN: Column<Row> = {
  title: 'Kills',
  kind: 'figure.kills.wide',
  hint: 'The share of the mutants it covers that it kills',
  rising: true,
  key: ({ isMeasured, killRate }) => (isMeasured ? killRate : null),
  cell: ({ covered = 0, killRate }) =>
    typeof killRate === 'number' ? [percent(killRate), el('span.quiet', null, ` of ${number(covered)}`)] : UNKNOWN,
};
