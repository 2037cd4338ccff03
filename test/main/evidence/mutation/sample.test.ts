import { describe, expect, test } from 'vitest';
import { reduceReport } from '../../../../src/main/evidence/mutation/reduce.js';
import { describeKills } from '../../../../src/main/explanation/kills.js';
import { evidenceLines } from '../../../../src/main/output/mutation.js';
import { join, outcome, report, row } from './builders.js';

const ROWS = [row('a.test.js', ['wide', 'narrow']), row('b.test.js', ['also']), row('c.test.js', ['x', 'y'])];
const TESTS = { 'a.test.js': ['wide', 'narrow'], 'b.test.js': ['also'] };
const KILLS = [outcome([0, 1, 2], [0, 1, 2]), outcome([0, 1], [0])];
const MUTATE_SETTINGS = { testRunner: 'vitest', coverageAnalysis: 'perTest', disableBail: true, ignoreStatic: true };
const DRAWN = { sample: { covered: 40, filtered: false } };

const run = (rest = {}, ...more) => report(TESTS, { 'a.js': [...KILLS, ...more] }, rest);
const numbered = (ids, config, ...more) =>
  report(TESTS, { 'a.js': [...KILLS.map((kill, index) => ({ ...kill, id: ids[index] })), ...more] }, { config });

describe.each([
  ['as it is', (given) => given],
  ['reduced', reduceReport],
])('a report, %s,', (_, stored) => {
  test.each([
    ['that records a sample', run(DRAWN), 40, 'run 38 more with useless mutate --max 0'],
    ['of some of the tests', run({ sample: { covered: 2, filtered: true } }), 2, 'without --filter'],
    ['with a kill by nobody', run({}, { status: 'Killed', coveredBy: ['1'] }), 3, 'the killers of the 1'],
    ['of an unfinished run', run({}, { status: 'Pending' }), 3, 'a verdict on the 1 that'],
    ['from mutate with gaps in its ids', numbered(['3', '29'], MUTATE_SETTINGS), 30, 'run about 28 more'],
    [
      'from Swift with gaps in its ids',
      numbered(['1', '2'], { testRunner: 'swift', disableBail: true }),
      3,
      'about 1 more',
    ],
  ])('%s clears a test and convicts none', (__, given, total, remedy) => {
    const { units, files, summary } = join(ROWS, stored(given));
    const open = { sampled: true, redundantWith: null, inSubset: null };
    expect(units.slice(0, 2)).toMatchObject([
      { ...open, unique: 1 },
      { ...open, unique: null, killRate: 0.5 },
    ]);
    expect(files).toMatchObject([{ unique: 1 }, { unique: null, sampled: true }, null]);
    expect(summary).toMatchObject({ redundantUnits: null, subset: null, sample: { tested: 2, total } });
    expect(summary.notes[0]).toContain(remedy);
  });

  test.each([
    ['that records a whole run', { ...numbered(['3', '29'], MUTATE_SETTINGS), sample: false }],
    ['from mutate with every id', numbered(['0', '1'], MUTATE_SETTINGS)],
    ['with gaps and uncovered mutants', numbered(['3', '29'], MUTATE_SETTINGS, { status: 'NoCoverage' })],
    ['with gaps from another tool', numbered(['3', '29'], { disableBail: true })],
    ['with a crash', run({ sample: false }, { status: 'RuntimeError', coveredBy: ['1'] })],
    ['with a time-out and a compile error', run({}, { status: 'Timeout' }, { status: 'CompileError' })],
  ])('%s shows redundancy', (__, given) => {
    const { units, summary } = join(ROWS, stored(given));
    expect(units[1]).toMatchObject({ sampled: false, unique: 0, redundantWith: { share: 1 }, inSubset: false });
    expect(summary).toMatchObject({ redundantUnits: 2, sample: null, notes: [] });
  });
});

test('a sample leaves the tests of another, complete report as they are, but allows no subset', () => {
  const other = report({ 'c.test.js': ['x', 'y'] }, { 'c.js': [outcome([0, 1], [0, 1])] });
  const { units, summary } = join(ROWS, [other, run(DRAWN)]);
  expect(units.map(({ unique }) => unique)).toEqual([1, null, null, 0, 0]);
  expect(summary).toMatchObject({ redundantUnits: 2, subset: null });
  expect(summary.notes).toEqual([expect.stringMatching(/^Mutation report 2 is a sample/)]);
});

test('a complete report settles a sample of the same sources, and not one of others', () => {
  expect(join(ROWS, [run(DRAWN), run()]).summary).toMatchObject({ redundantUnits: 2, sample: null });
  expect(join(ROWS, [report(TESTS, { 'b.js': KILLS }, DRAWN), run()]).summary.redundantUnits).toBeNull();
});

test('the sentences about a sample claim no redundancy', () => {
  const { units, summary } = join(ROWS, run(DRAWN));
  expect(evidenceLines(summary)).toEqual([
    'mutation: 3 tests matched · 2 mutants, a sample (2 killed, 0 survived)',
    expect.stringContaining('is a sample (verdicts on 2 of 40 mutants)'),
  ]);
  expect(describeKills({ mutation: units[1] })).toEqual([
    'It kills 1 of the 2 sampled mutants that it covers, which is too few to judge by.',
    'It may still be the only guard against a mutant outside the sample.',
  ]);
});
