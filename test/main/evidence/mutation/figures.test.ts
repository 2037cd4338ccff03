import { describe, expect, test } from 'vitest';
import { joinMutation } from '../../../../src/main/evidence/mutation/join.js';
import { reduceReport } from '../../../../src/main/evidence/mutation/reduce.js';
import { join, outcome, report, row } from './builders.js';

const ROWS = [row('a.test.js', ['one', 'two', 'idle'], 'a.js'), row('b.test.js', ['three']), row('c.test.js', ['x'])];
const TESTS = { 'a.test.js': ['one', 'two', 'idle'], 'b.test.js': ['three'] };
const MUTANTS = {
  'a.js': [
    outcome([0, 1, 3], [0, 1]),
    outcome([0, 1], [0]),
    outcome([0, 3]),
    { status: 'Timeout', coveredBy: ['0', '1', '2'] },
    { status: 'CompileError', coveredBy: ['0'] },
    { status: 'NoCoverage', coveredBy: [] },
  ],
  'b.js': [outcome([0, 3], [0, 3])],
};

describe('a report with full attribution', () => {
  const { files, units, summary } = join(ROWS, report(TESTS, MUTANTS));

  test('rates each test on the killed and surviving mutants that it covers', () => {
    expect(units).toMatchObject([
      { covered: 4, killed: 3, killRate: 0.75, unique: 1, redundantWith: null, inSubset: true },
      {
        covered: 2,
        killed: 1,
        unique: 0,
        redundantWith: { test: 'a.test.js: one', line: 1, share: 1 },
        inSubset: false,
      },
      { covered: 0, killed: 0, killRate: null, killLift: null, redundantWith: null, inSubset: null },
      { covered: 3, killed: 1, unique: 0, inSubset: false },
      null,
    ]);
  });

  test('lift compares a test with the others on the same mutants', () => {
    expect(units[0].killLift).toBeCloseTo((1 / 3 + 1 / 2 + 0 + 0) / 4);
    expect(units[1].killLift).toBeCloseTo((1 / 3 - 1 / 2) / 2);
    expect(units[3].killLift).toBeCloseTo(-2 / 3 / 3);
  });

  test('a file counts each mutant once, and its own source apart', () => {
    const own = { ownCovered: 3, ownKilled: 2, ownRate: 2 / 3 };
    expect(files).toEqual([
      { covered: 4, killed: 3, killRate: 0.75, killLift: 0.125, unique: 2, ...own, matchedUnits: 3, sampled: false },
      expect.objectContaining({ covered: 3, killed: 1, unique: 0, ownCovered: null, ownRate: null }),
      null,
    ]);
  });

  test('is summed up', () => {
    expect(summary).toEqual({
      ...{ mutants: 7, killed: 3, survivedCovered: 1, noCoverage: 1, timedOut: 1 },
      ...{ tests: 4, coveringTests: 3, matchedTests: 3, matchedUnits: 4, redundantUnits: 2, sample: null, notes: [] },
      subset: { tests: 1, kills: 3, weightedBy: 'count', outside: { tests: 2, lines: 6, seconds: null } },
    });
  });

  test('leaves its inputs as they were', () => {
    const inputs = [structuredClone(ROWS), report(TESTS, MUTANTS)];
    joinMutation(...inputs, '.');
    expect(inputs).toEqual([ROWS, report(TESTS, MUTANTS)]);
  });
});

test('the killer of a static mutant covers it', () => {
  const { units } = join(ROWS, report(TESTS, { 'a.js': [{ ...outcome([0], [1]), static: true }] }));
  expect(units.slice(0, 2)).toMatchObject([{ killRate: 0 }, { covered: 1, killRate: 1, unique: 1 }]);
});

test('a test without a site shares kills, but is never relied on to keep them', () => {
  const tests = { 'a.test.js': ['one', 'deleted'] };
  const { units, summary } = join(ROWS, report(tests, { 'a.js': [outcome([0, 1], [0, 1]), outcome([1], [1])] }));
  expect(units[0]).toMatchObject({ unique: 0, redundantWith: null, inSubset: true });
  expect(summary).toMatchObject({
    matchedTests: 1,
    subset: { kills: 1 },
    notes: [expect.stringMatching(/1 test without/)],
  });
});

describe('missing attribution', () => {
  const withoutField = (field) => ({ 'a.js': MUTANTS['a.js'].map((mutant) => ({ ...mutant, [field]: undefined })) });
  const unknown = { killed: null, killRate: null, killLift: null, unique: null };

  test.each([
    ['bail on', report(TESTS, MUTANTS, { config: { disableBail: false } })],
    ['as if bail', report(TESTS, { 'a.js': Array(20).fill([[0, 1], [0]]) }, { config: undefined })],
    ['names no killers', report(TESTS, withoutField('killedBy'))],
  ])('%s leaves coverage only', (cause, given) => {
    const { files, units, summary } = join(ROWS, given);
    expect(units[0]).toMatchObject({ ...unknown, inSubset: null });
    expect(units[0].covered).toBeGreaterThan(2);
    expect(files[0]).toMatchObject({ ...unknown, ownKilled: null, ownRate: null });
    expect(summary).toMatchObject({ redundantUnits: null, subset: null, notes: [expect.stringContaining(cause)] });
  });

  test.each([
    ['no coveredBy', report(TESTS, withoutField('coveredBy'))],
    ['no testFiles', report(TESTS, MUTANTS, { testFiles: undefined })],
    ['coverage of the whole run', report(TESTS, MUTANTS, { config: { coverageAnalysis: 'all' } })],
  ])('%s leaves no figures', (_, given) => {
    const { files, units, summary } = join(ROWS, given);
    expect(new Set([...files, ...units])).toEqual(new Set([null]));
    expect(summary.notes).toEqual([expect.stringContaining('perTest')]);
  });

  test('one kill without a killer counts against nobody', () => {
    const mutants = [outcome([0], [0]), { status: 'Killed', coveredBy: ['0'] }];
    const { units, summary } = join(ROWS, report(TESTS, { 'a.js': mutants }));
    expect(units[0]).toMatchObject({ covered: 1, killRate: 1 });
    expect(summary.notes).toContainEqual(expect.stringContaining('no killer for 1 killed mutant'));
  });
});

describe('several reports', () => {
  const ofA = report({ 'a.test.js': ['one'] }, { 'a.js': [outcome([0], [0])] });

  test('keep their ids apart', () => {
    const ofB = report({ 'b.test.js': ['three'] }, { 'b.js': [outcome([0])] });
    const { killed, summary } = join(ROWS, [ofA, ofB]);
    expect([killed, summary.mutants]).toEqual([[1, null, null, 0, null], 2]);
  });

  test('count a mutant that both have once, with the killers of both', () => {
    const change = { location: { start: { line: 1, column: 1 } }, mutatorName: 'Boolean', replacement: 'true' };
    const run = (tests, id) => report(tests, { 'a.js': [{ ...outcome([0], [0]), ...change, id }] });
    const { units, summary } = join(ROWS, [run({ 'a.test.js': ['one'] }, '5'), run({ 'b.test.js': ['three'] }, '9')]);
    expect([summary.mutants, units[0].killed, units[0].unique]).toEqual([1, 1, 0]);
    expect(join(ROWS, [ofA, ofA]).units).toEqual(join(ROWS, ofA).units);
  });

  test('tell the mutants of one place apart, whether reduced or whole', () => {
    const place = { location: { start: { line: 1, column: 1 } }, mutatorName: 'Equality' };
    const run = (...changes) =>
      report(
        { 'a.test.js': ['one'] },
        { 'a.js': changes.map((replacement) => ({ ...outcome([0], [0]), ...place, replacement })) },
      );
    const count = (...reports) => join(ROWS, reports).summary.mutants;
    expect(count(reduceReport(run('a < b')), reduceReport(run('a > b')))).toBe(2);
    expect(count(reduceReport(run('a < b', 'a > b')), run('a > b'))).toBe(2);
  });

  test('are not spoiled by one with bail on', () => {
    const bailed = report(TESTS, { 'b.js': [outcome([0, 3], [3])] }, { config: { disableBail: false } });
    const { units, files, summary } = join(ROWS, [ofA, bailed]);
    expect([units[0], units[3], files[0]]).toMatchObject([
      { covered: 1, killRate: 1 },
      { killed: null },
      { covered: 1 },
    ]);
    expect(summary.notes).toEqual([expect.stringMatching(/^Mutation report 2 was made with bail on/)]);
  });
});
