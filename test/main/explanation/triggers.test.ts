import { expect, test } from 'vitest';
import { analyzeTest, score } from '../../../src/index.js';
import { triggersOf } from '../../../src/main/explanation/triggers.js';

const ORDINARY = { ...analyzeTest({ file: 'a.test.js', text: '' }), lines: 100, tests: 4, expects: 10 };

test.each([
  [{ duplicateOf: 'b.test.js' }, 'its text is that of b.test.js'],
  [{ similarTo: { file: 'b.js', share: 0.95 } }, '95% of its lines are in b.js (threshold: 90% or more)'],
  [{ similarTo: { file: 'b.js', share: 0.7 } }, '70% of its lines are in b.js (threshold: 70% or more)'],
  [{ repoTextAsserts: 5 }, '5 of 10 assertions on the text of repository files (threshold: 50% or more)'],
  [{ callExpects: 7 }, 'tautology is at 70% of its most (threshold: above 60%)'],
  [{ machineGates: 1 }, '1 skip gated on one machine (threshold: any)'],
  [{ pythonShellouts: 2 }, '2 spawns of python or uv (threshold: any)'],
  [{ dependencyGates: 2 }, '2 of 4 tests gated on a tool, device or opt-in (threshold: 50% or more)'],
  [{ largeLiteralExpects: 5, literalLines: 60 }, '5 multi-line literals fill 60% of it (threshold: 5 that fill 50%)'],
  [{ snapshotAsserts: 3 }, '3 file snapshots in 4 tests (threshold: 3, and 0.5 for each test)'],
  [{ digestPins: 5 }, '5 pinned digests (threshold: 5 or more)'],
  [
    { dataSubject: true, literalExpects: 10, source: 'a.js' },
    'every assertion compares the data of a.js with a literal',
  ],
  [{ callExpects: 6, weakExpects: 10 }, 'its score is 37.8 (threshold: 35 or more)'],
  [{ focused: 1 }, '.only is left in'],
  [{ mocks: 10, moduleMocks: 10 }, '10 module mocks (threshold: 10 or more)'],
  [{ standalone: true }, 'it is a standalone script, whose checks are not judged'],
])('%j is worded as the one trigger that fired', (signals, wording) => {
  expect(triggersOf(score({ ...ORDINARY, ...signals }))).toEqual([wording]);
});

test('an oversized unit names both halves of its trigger', () => {
  expect(triggersOf(score({ ...ORDINARY, source: 'a.js', sourceLines: 1600, weakExpects: 6 }))).toEqual([
    'a.js has 1600 lines (threshold: over 1500)',
    'weak is at 60% of its most (threshold: above 50%)',
  ]);
});
