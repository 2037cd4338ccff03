/** Words the trigger of a finding that verdicts.sql has given, in the row's own values. */

import type { Finding, Scored, ScoredUnit } from '../../shared/rows.js';
import { THRESHOLDS as LIMIT } from '../../store/index.js';
import { counted, percent } from '../output/wording.js';

type Row = Scored | ScoredUnit;

/** One entry for each of the finding's triggers; false where that one does not hold. */
type Wording = (row: Row) => (string | false)[];

const WORDINGS: Record<Finding, Wording> = {
  duplicate: (row) => [`its text is that of ${row.duplicateOf}`],
  'overlapping-tests': (row) => [overlap(row, LIMIT.overlap_share)],
  'source-inspection': (row) => [
    fired(
      `${row.repoTextAsserts} of ${counted(assertionsOf(row), 'assertion')} on the text of repository files`,
      `${asPercent(LIMIT.inspection_share)} or more`,
    ),
  ],
  'restates-implementation': (row) => [
    row.components.tautology > LIMIT.restating &&
      fired(
        `tautology is at ${asPercent(row.components.tautology)} of its most`,
        `above ${asPercent(LIMIT.restating)}`,
      ),
    row.machineGates > 0 && fired(`${counted(row.machineGates, 'skip')} gated on one machine`, 'any'),
  ],
  'external-dependency': (row) => [
    row.pythonShellouts > 0 && fired(`${counted(row.pythonShellouts, 'spawn')} of python or uv`, 'any'),
    row.dependencyGates >= LIMIT.dependency_share * Math.max(1, row.tests) &&
      fired(
        `${row.dependencyGates} of ${counted(row.tests, 'test')} gated on a tool, device or opt-in`,
        `${asPercent(LIMIT.dependency_share)} or more`,
      ),
  ],
  'oversized-unit': (row) => [
    fired(`${row.source} has ${row.sourceLines} lines`, `over ${LIMIT.oversized_source_lines}`),
    row.lines > LIMIT.oversized_test_lines && fired(`the test has ${row.lines}`, `over ${LIMIT.oversized_test_lines}`),
    strained(row, 'mockBurden', LIMIT.oversized_mock_burden),
    strained(row, 'weak', LIMIT.oversized_weak),
  ],
  'transcribes-fixture': (row) => [
    row.largeLiteralExpects >= LIMIT.literal_blocks &&
      row.literalLines >= LIMIT.literal_share * row.lines &&
      fired(
        `${row.largeLiteralExpects} multi-line literals fill ${percent(row.literalLines, row.lines)}% of it`,
        `${LIMIT.literal_blocks} that fill ${asPercent(LIMIT.literal_share)}`,
      ),
    row.snapshotAsserts >= Math.max(LIMIT.snapshots, LIMIT.snapshot_share * row.tests) &&
      fired(
        `${row.snapshotAsserts} file snapshots in ${counted(row.tests, 'test')}`,
        `${LIMIT.snapshots}, and ${LIMIT.snapshot_share} for each test`,
      ),
    row.digestPins >= LIMIT.digests && fired(`${row.digestPins} pinned digests`, `${LIMIT.digests} or more`),
    row.dataSubject &&
      row.literalExpects >= Math.max(assertionsOf(row), isFile(row) ? 1 : LIMIT.unit_data_literals) &&
      `every assertion compares the data of ${row.source} with a literal`,
  ],
  review: (row) => (row.standalone ? ['it is a standalone script, whose checks are not judged'] : review(row)),
  clean: () => [],
};

export function triggersOf(row: Row): string[] {
  return WORDINGS[row.finding](row).filter((wording) => wording !== false);
}

function review(row: Row): (string | false)[] {
  const restating = isFile(row) ? row.units.filter(({ finding }) => finding === 'restates-implementation').length : 0;
  return [
    row.score >= LIMIT.review_score && fired(`its score is ${row.score}`, `${LIMIT.review_score} or more`),
    row.focused > 0 && '.only is left in',
    isFile(row) &&
      row.moduleMocks >= LIMIT.review_module_mocks &&
      fired(`${row.moduleMocks} module mocks`, `${LIMIT.review_module_mocks} or more`),
    overlap(row, LIMIT.review_share),
    restating >= LIMIT.review_restating_tests &&
      fired(`${restating} of its tests restate the implementation`, `${LIMIT.review_restating_tests} or more`),
  ];
}

function overlap({ similarTo }: Row, limit: number): string | false {
  if (!similarTo || similarTo.share < limit) return false;
  return fired(`${asPercent(similarTo.share)} of its lines are in ${similarTo.file}`, `${asPercent(limit)} or more`);
}

function strained(row: Row, component: 'mockBurden' | 'weak', limit: number): string | false {
  const level = row.components[component];
  if (!isFile(row) || level <= limit) return false;
  return fired(`${component} is at ${asPercent(level)} of its most`, `above ${asPercent(limit)}`);
}

function fired(observed: string, threshold: string): string {
  return `${observed} (threshold: ${threshold})`;
}

function isFile(row: Row): row is Scored {
  return 'units' in row;
}

function assertionsOf({ expects, helperExpects }: Row): number {
  return expects + helperExpects;
}

function asPercent(share: number): string {
  return `${percent(share, 1)}%`;
}
