import { beforeAll, expect, test } from 'vitest';
import { openStore } from '../../src/store/index.js';
import { BARE_CALL, file, range, repo, unit } from './builders.js';

const ORDINARY = { tests: 4, expects: 10 };
const LARGE_SOURCE = { source: 'a.js', sourceLines: 1600 };

/** A file's signals, then its finding, then the triggers that explain it. */
const CASES: [object, string, ...string[]][] = [
  [{}, 'clean'],
  [
    { repoTextAsserts: 5 },
    'source-inspection',
    '5 of 10 assertions on the text of repository files (threshold: 50% or more)',
  ],
  [{ callExpects: 7 }, 'restates-implementation', 'tautology is at 70% of its most (threshold: above 60%)'],
  [{ machineGates: 1 }, 'restates-implementation', '1 skip gated on one machine (threshold: any)'],
  // Tautology is at 80%, but the trigger leaves out the half of that which is repository text.
  [
    { callExpects: 4, repoTextAsserts: 4, machineGates: 1 },
    'restates-implementation',
    '1 skip gated on one machine (threshold: any)',
  ],
  [
    { callExpects: 7, repoTextAsserts: 2 },
    'restates-implementation',
    'tautology is at 70% of its most without the text of repository files (threshold: above 60%)',
  ],
  // The triggers of later findings fire too, and are not shown.
  [
    { pythonShellouts: 2, digestPins: 5, focused: 1 },
    'external-dependency',
    '2 spawns of python or uv (threshold: any)',
  ],
  [
    { dependencyGates: 2 },
    'external-dependency',
    '2 of 4 tests gated on a tool, device or opt-in (threshold: 50% or more)',
  ],
  [
    { ...LARGE_SOURCE, weakExpects: 6 },
    'oversized-unit',
    'a.js has 1600 lines (threshold: over 1500)',
    'weak is at 60% of its most (threshold: above 50%)',
  ],
  [
    { ...LARGE_SOURCE, lines: 1001, mocks: 6, moduleMocks: 6 },
    'oversized-unit',
    'a.js has 1600 lines (threshold: over 1500)',
    'the test has 1001 (threshold: over 1000)',
    'mockBurden is at 75% of its most (threshold: above 50%)',
  ],
  [
    { largeLiteralExpects: 5, literalLines: 60 },
    'transcribes-fixture',
    '5 multi-line literals fill 60% of it (threshold: 5 that fill 50%)',
  ],
  [{ snapshotAsserts: 3 }, 'transcribes-fixture', '3 file snapshots in 4 tests (threshold: 3, and 0.5 for each test)'],
  [{ digestPins: 5 }, 'transcribes-fixture', '5 pinned digests (threshold: 5 or more)'],
  [
    { dataSubject: true, literalExpects: 10, source: '{0}.js' },
    'transcribes-fixture',
    'every assertion compares the data of {0}.js with a literal',
  ],
  [{ callExpects: 6, weakExpects: 10 }, 'review', 'its score is 37.8 (threshold: 35 or more)'],
  [
    { callExpects: 6, weakExpects: 10, lines: 0, focused: 1 },
    'review',
    'its score is 41 (threshold: 35 or more)',
    '.only is left in',
  ],
  [{ mocks: 10, moduleMocks: 10 }, 'review', '10 module mocks (threshold: 10 or more)'],
  [{ units: range(1, 2).map((line) => unit({ ...BARE_CALL, line })) }, 'clean'],
  [
    { units: range(1, 3).map((line) => unit({ ...BARE_CALL, line })) },
    'review',
    '3 of its tests restate the implementation (threshold: 3 or more)',
  ],
  [{ standalone: true, focused: 1 }, 'review', 'it is a standalone script, whose checks are not judged'],
];

let explained: (path: string) => string[];

beforeAll(async () => {
  const store = await openStore();
  await store.load(
    repo([
      ...CASES.map(([signals], index) => file(`case${index}`, { ...ORDINARY, ...signals })),
      file('twin', {}, { contentHash: 'same' }),
      file('copy', {}, { contentHash: 'same' }),
      file('whole', {}, { lineHashes: range(0, 200) }),
      file('most', {}, { lineHashes: [...range(0, 19), 1000] }),
      file('much', {}, { lineHashes: [...range(100, 14), ...range(2000, 6)] }),
    ]),
  );
  const [rows, { triggers }] = [await store.rows('repo'), await store.breakdown('repo')];
  await store.close();
  explained = (path) => [
    rows.find((row) => row.file === path).finding,
    ...triggers.filter((trigger) => trigger.file === path && trigger.unit === 0).map(({ message }) => message),
  ];
});

test.each(CASES.map(([, ...wanted], index) => ({ index, wanted })))('case $index is $wanted', ({ index, wanted }) => {
  expect(explained(`case${index}`)).toEqual(wanted);
});

test.each([
  ['copy', 'duplicate', 'its text is that of twin'],
  ['most', 'overlapping-tests', '95% of its lines are in whole (threshold: 90% or more)'],
  ['much', 'review', '70% of its lines are in whole (threshold: 70% or more)'],
])('the file named %s is %s', (path, ...wanted) => {
  expect(explained(path)).toEqual(wanted);
});
