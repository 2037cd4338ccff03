import { beforeAll, describe, expect, it } from 'vitest';
import { score } from '../../src/store/index.js';
import { BARE_CALL, file, judged, range, signals, unit } from './builders.js';

const big = { source: 'big.ts', sourceLines: 1501, sourceFiles: 1 };
const literals = { literalLines: 50, largeLiteralExpects: 5 };
const restating = (count) => ({ units: range(1, count).map((line) => unit({ ...BARE_CALL, line })) });

// The finding, the least that earns it, then each change that leaves the file clean.
const TRIGGERS = [
  ['source-inspection', { repoTextAsserts: 50 }, { repoTextAsserts: 49 }, { helperExpects: 1 }],
  ['restates-implementation', { callExpects: 61 }, { callExpects: 60 }, { helperExpects: 2 }],
  ['restates-implementation', { callExpects: 31, gitShellouts: 2 }, { callExpects: 30 }],
  ['restates-implementation', { sqlTextAsserts: 61, mocks: 1 }, { sqlTextAsserts: 60 }, { mocks: 0 }],
  ['restates-implementation', { gatedSuites: 1, machineGates: 1 }, { machineGates: 0 }],
  ['external-dependency', { pythonShellouts: 1 }, { pythonShellouts: 0, gitShellouts: 50 }],
  ['external-dependency', { dependencyGates: 5 }, { dependencyGates: 4 }],
  ['oversized-unit', { ...big, weakExpects: 51 }, { weakExpects: 50 }, { sourceLines: 1500 }, { sourceLines: null }],
  ['oversized-unit', { ...big, moduleMocks: 4, mocks: 5 }, { mocks: 4 }],
  ['oversized-unit', { ...big, lines: 1001 }, { lines: 1000 }],
  ['transcribes-fixture', literals, { literalLines: 49 }, { largeLiteralExpects: 4 }],
  ['transcribes-fixture', { snapshotAsserts: 3, tests: 6 }, { tests: 7 }, { snapshotAsserts: 2, tests: 2 }],
  ['transcribes-fixture', { snapshotAsserts: 10 }, { snapshotAsserts: 0, inlineSnapshots: 100 }],
  ['transcribes-fixture', { digestPins: 5 }, { digestPins: 4, countPins: 90 }],
  [
    'transcribes-fixture',
    { dataSubject: true, literalExpects: 100 },
    { literalExpects: 99 },
    { dataSubject: false },
    { expects: 0, literalExpects: 0 },
  ],
  ['review', { callExpects: 56, weakExpects: 99 }, { weakExpects: 98 }],
  ['review', { moduleMocks: 10, mocks: 10 }, { moduleMocks: 9 }],
  ['review', { focused: 1 }, { focused: 0, skipped: 10 }],
  ['review', restating(3), restating(2)],
];

describe('a trigger', () => {
  const name = (...parts) => `${parts.join('-')}.test.ts`;
  let byFile = {};
  beforeAll(async () => {
    const files = TRIGGERS.flatMap(([, guilty, ...changes], i) => [
      file(name(i), guilty),
      ...changes.map((change, j) => file(name(i, j), { ...guilty, ...change })),
    ]);
    ({ byFile } = await judged(files));
  });

  it.each(TRIGGERS.map(([finding, guilty, ...changes], i) => [finding, Object.keys(guilty).join(), changes, i]))(
    'for %s by %s fires at its threshold and not below',
    (finding, _, changes, i) => {
      expect(byFile[name(i)].finding).toBe(finding);
      expect(changes.map((_, j) => byFile[name(i, j)].finding)).toEqual(changes.map(() => 'clean'));
    },
  );

  it.each([
    [0.9, 'overlapping-tests'],
    [0.89, 'review'],
    [0.7, 'review'],
    [0.69, 'clean'],
  ])('for a shared part of %d gives %s', (share, finding) => {
    expect(score(signals({ similarTo: { file: 'b.test.ts', share } })).finding).toBe(finding);
  });

  it('gives way to those before it', () => {
    const causes = [
      ['review', { focused: 1 }],
      ['transcribes-fixture', { digestPins: 5 }],
      ['oversized-unit', { ...big, lines: 1001 }],
      ['external-dependency', { pythonShellouts: 1 }],
      ['restates-implementation', { machineGates: 1 }],
      ['source-inspection', { repoTextAsserts: 50 }],
      ['overlapping-tests', { similarTo: { file: 'b.test.ts', share: 1 } }],
      ['duplicate', { duplicateOf: 'b.test.ts' }],
    ];
    const all = {};
    const found = causes.map(([, cause]) => score(signals(Object.assign(all, cause))).finding);
    expect(found).toEqual(causes.map(([finding]) => finding));
  });

  it('does not add a minority of greps to calls to reach restates-implementation', () => {
    const row = score(signals({ repoTextAsserts: 40, sourceTextAsserts: 40, callExpects: 25 }));
    expect([row.components.tautology, row.finding]).toEqual([0.65, 'clean']);
  });

  it('that adds no points still has a reason', () => {
    const row = score(signals({ ...big, sourceLines: 4123, sourceFiles: 7, lines: 2266, moduleMocks: 12, mocks: 12 }));
    expect(row.reasons).toEqual([
      '12 module mocks',
      '227 lines per test',
      'big.ts has 4123 lines in 7 files behind a barrel, and the test 2266',
      '10 or more modules are replaced',
    ]);
  });
});

describe('a single test', () => {
  it.each([
    ['one snapshot', { snapshotAsserts: 1 }, 'clean'],
    ['three snapshots', { snapshotAsserts: 3, expects: 3 }, 'transcribes-fixture'],
    ['one large literal', { lines: 30, literalLines: 28, largeLiteralExpects: 1 }, 'clean'],
    ['two values of a data module', { dataSubject: true, expects: 2, literalExpects: 2 }, 'clean'],
    ['three values of a data module', { dataSubject: true, expects: 3, literalExpects: 3 }, 'transcribes-fixture'],
    ["its file's module mocks and large source", { ...big, moduleMocks: 12, mocks: 12 }, 'clean'],
    ['one weak assertion on a large source', { ...big, weakExpects: 1 }, 'clean'],
    ['a thousand lines of its own', { ...big, lines: 1001 }, 'oversized-unit'],
  ])('with %s is %s', (_, counts, finding) => {
    expect(score(signals({ units: [unit(counts)] })).units[0].finding).toBe(finding);
  });

  it("does not inherit its file's likeness", () => {
    const row = score(signals({ duplicateOf: 'b.test.ts', sharedHarnessLines: 9, units: [unit()] }));
    expect(row.units[0]).toMatchObject({ finding: 'clean', duplicateOf: null, sharedHarnessLines: 0 });
  });

  it.each([
    [1, '1 test restates the implementation (line 1)'],
    [5, '5 tests restate the implementation (lines 1, 2, 3, 4, 5)'],
    [6, '6 tests restate the implementation (lines 1, 2, 3, 4, 5 and more)'],
  ])("that restates is named in its file's reasons (%i)", (count, reason) => {
    expect(score(signals(restating(count))).reasons.at(-1)).toBe(reason);
  });
});

describe('a standalone script', () => {
  const script = { standalone: true, tests: 0, lines: 500, durationMs: 5000, callExpects: 100, pythonShellouts: 1 };

  it('is scored on size and runtime alone, and is for review', () => {
    expect(score(signals(script))).toMatchObject({
      standalone: true,
      score: 9,
      finding: 'review',
      reasons: ['500 lines', 'runs for 5000 ms', 'standalone script: only size and runtime are scored'],
    });
  });

  it('is a duplicate, at the same score, when it has a twin', () => {
    const row = score(signals({ ...script, duplicateOf: 'verify-b.ts' }));
    expect([row.score, row.finding, row.reasons[2]]).toEqual([9, 'duplicate', 'identical to verify-b.ts']);
  });
});
