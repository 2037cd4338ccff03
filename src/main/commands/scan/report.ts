import type { MutationSummary } from '../../../shared/mutation.js';
import type { Problem } from '../../../shared/records.js';
import type { Finding, Scored, ScoredUnit, Summary } from '../../../shared/rows.js';
import { FINDING_GUIDANCE, FINDING_ORDER, worstFirst } from '../../../shared/rows.js';
import { leftOutLines } from '../../output/left-out.js';
import { evidenceLines, FILE_EVIDENCE, TEST_EVIDENCE } from '../../output/mutation.js';
import type { Page } from '../../output/page.js';
import { type Cutoff, cutOff } from '../../output/page.js';
import { countProblems } from '../../output/problems.js';
import { type Column, type Tone, tableOf, UNKNOWN } from '../../output/table.js';
import { counted, percent } from '../../output/wording.js';
import type { Ranking } from '../../pipeline/repo.js';

interface Selection extends Cutoff {
  rankBy?: 'score' | 'strength';
}

type Row = Scored | ScoredUnit;

function toneOf(finding: Finding): Tone {
  if (finding === 'clean') return 'green';
  return finding === 'review' ? 'yellow' : 'red';
}

function count(title: string, of: (row: Row) => number): Column<Row> {
  return { title, numeric: true, fit: 'optional', cell: (row) => ({ text: of(row) }) };
}

const SCORE: Column<Row> = { title: 'score', numeric: true, decimals: 1, cell: (row) => ({ text: row.score }) };
const FINDING: Column<Row> = { title: 'finding', cell: (row) => ({ text: row.finding, tone: toneOf(row.finding) }) };
const KIND: Column<Row> = { title: 'kind', cell: (row) => ({ text: row.standalone ? 'script' : 'test' }) };
const FILE: Column<Row> = { title: 'file', fit: 'wrap', cell: (row) => ({ code: row.file }) };
const TEST: Column<ScoredUnit> = {
  title: 'test',
  fit: 'wrap',
  cell: (unit) => ({ code: `${unit.file}:${unit.line}`, text: unit.fullName }),
};
const LINES = count('lines', (row) => row.lines);
const TESTS = count('tests', (row) => row.tests);
const EXPECTS = count('expects', (row) => row.expects);
const WEAK = count('weak%', (row) => percent(row.weakExpects, row.expects));
const MOCKS = count('mocks', (row) => row.mocks);
const REASONS: Column<Row> = { title: 'reasons', fit: 'below', cell: (row) => ({ text: row.reasons.join('; ') }) };

const STRENGTH: Column<Row> = {
  title: 'strength',
  numeric: true,
  decimals: 1,
  cell: (row) => ({ text: row.strength ?? UNKNOWN }),
};
const CAUSES: Column<Row> = { title: 'causes', fit: 'below', cell: (row) => ({ text: row.strengthCauses.join('; ') }) };

/** `rows` are worst first, which then breaks ties in strength. Rows without a strength go last. */
export function ordered<Of extends Row>(rows: Of[], rankBy: Selection['rankBy']): Of[] {
  const strengthOf = (row: Row): number => row.strength ?? Number.MAX_VALUE;
  return rankBy === 'strength' ? rows.toSorted((a, b) => strengthOf(a) - strengthOf(b)) : rows;
}

/** `rows` are worst first. */
export function select<Of extends Row>(rows: Of[], selection: Selection): Of[] {
  return cutOff(ordered(rows, selection.rankBy), selection);
}

interface Results {
  rows: Scored[];
  summary: Ranking['summary'];
  problems: Problem[];
  mutation?: MutationSummary;
  /** The rows' languages in which strength has not been benchmarked. */
  strengthUnvalidated?: string[];
}

export function rankingPage(
  { rows, summary, problems, mutation, strengthUnvalidated = [] }: Results,
  selection: Selection & { perTest: boolean },
): Page {
  const page = <Of extends Row>(all: Of[], columns: Column<Of>[], noun: string): Page => {
    const shown = select(all, selection);
    const notes = [...(mutation ? evidenceLines(mutation) : []), countProblems(problems).join(' · ')];
    notes.push(...leftOutLines(summary.leftOut));
    const unvalidated = strengthUnvalidated.join(', ');
    if (unvalidated) notes.push(`strength is unvalidated for ${unvalidated}`);
    if (shown.length === 0) notes.push(`No ${noun} scores ${selection.minScore} or more.`);
    const hints = guidanceFor(shown);
    if (shown.length > 0 && shown.length < all.length) {
      hints.push(`Showing ${shown.length} of ${counted(all.length, noun)}. --top and --min-score change that.`);
    }
    return { heading: [...summaryLines(summary), ...notes.filter(Boolean)], table: tableOf(columns, shown), hints };
  };
  const hasEvidence = mutation !== undefined && rows.some((row) => row.mutation);
  // The sort column comes first, and the notes under each row explain that column.
  const byStrength = selection.rankBy === 'strength';
  const lead = byStrength ? [STRENGTH, SCORE, FINDING] : [SCORE, FINDING];
  const close: Column<Row>[] = byStrength ? [CAUSES] : [REASONS, { ...STRENGTH, fit: 'optional' }];
  if (selection.perTest) {
    const evidence = hasEvidence ? TEST_EVIDENCE : [];
    return page(worstTestsFirst(rows), [...lead, TEST, LINES, EXPECTS, WEAK, ...evidence, ...close], 'test');
  }
  const evidence = hasEvidence ? FILE_EVIDENCE : [];
  const kind = summary.standaloneFiles > 0 ? [KIND] : [];
  return page(rows, [...lead, ...kind, FILE, LINES, TESTS, EXPECTS, WEAK, MOCKS, ...evidence, ...close], 'file');
}

function worstTestsFirst(rows: Scored[]): ScoredUnit[] {
  // Both sorts are stable, and a file's tests are in source order, so ties fall by path and line.
  const byPath = rows.toSorted((a, b) => (a.file < b.file ? -1 : 1));
  return byPath.flatMap((row) => row.units).sort(worstFirst);
}

function guidanceFor(rows: Row[]): string[] {
  const seen = new Set(rows.map((row) => row.finding));
  return FINDING_ORDER.filter((finding) => finding !== 'clean' && seen.has(finding)).map(
    (finding) => `${finding}: ${FINDING_GUIDANCE[finding]}`,
  );
}

function summaryLines(summary: Summary): string[] {
  const { standaloneFiles, findings, sharedHarnessLines, staticCaseExpansion, dynamicCaseSites } = summary;
  const lines = [
    [
      counted(summary.files - standaloneFiles, 'test file'),
      standaloneFiles > 0 && counted(standaloneFiles, 'standalone script'),
      counted(summary.lines, 'line'),
      counted(summary.tests, 'test call site'),
      `${counted(summary.expects, 'expect')} (${percent(summary.weakExpects, summary.expects)}% weak)`,
      `${counted(summary.mocks, 'mock')} (${counted(summary.moduleMocks, 'module mock')})`,
    ],
    [
      `score median ${summary.median}`,
      `p90 ${summary.p90}`,
      sharedHarnessLines > 0 &&
        `${counted(sharedHarnessLines, 'line')} of setup duplicated across ${counted(summary.sharedHarnessFiles, 'file')}`,
    ],
    [
      ...FINDING_ORDER.map((finding) => findings[finding] > 0 && `${finding}: ${findings[finding]}`),
      `tests flagged on their own: ${summary.flaggedUnits} of ${summary.units}`,
    ],
    [
      staticCaseExpansion > 0 && `${counted(staticCaseExpansion, 'extra case')} from literal tables and loops`,
      dynamicCaseSites > 0 && `${counted(dynamicCaseSites, 'call site')} whose cases only a run can count`,
    ],
  ];
  return lines.map((parts) => parts.filter(Boolean).join(' · ')).filter(Boolean);
}
