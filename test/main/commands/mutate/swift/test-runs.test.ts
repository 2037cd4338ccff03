import { describe, expect, test } from 'vitest';
import { coverageOf, positionsOf } from '../../../../../src/main/commands/mutate/swift/coverage.js';
import { findMutants } from '../../../../../src/main/commands/mutate/swift/mutants.js';
import { batchesOf, filterFor, nameOf, parseTestList } from '../../../../../src/main/commands/mutate/swift/test-ids.js';
import { readResults } from '../../../../../src/main/commands/mutate/swift/test-results.js';

describe('test ids', () => {
  const NAMES = {
    'ShopTests.CartTests/testCafé': 'CartTests.testCafé',
    'ShopTests.Outer/Inner/adds(price:tax:)': 'Outer.Inner.adds',
    'ShopTests.Outer/`adds up`()': 'Outer.adds up',
    'ShopTests.free()': 'free',
  };

  test('are picked out of what else SwiftPM prints, and named as a scan names them', () => {
    const ids = parseTestList(['[0/1] Planning build', 'Build complete! (0.1s)', ...Object.keys(NAMES), ''].join('\n'));
    expect(Object.fromEntries(ids.map((id) => [id, nameOf(id)]))).toEqual(NAMES);
  });

  test('a filter selects no test that merely begins alike', () => {
    const filter = new RegExp(filterFor(['M.A/testOne', 'M.B/one()', 'M.free(x:)']));
    const wanted = ['M.A/testOne', 'M.B/one()/B.swift:3:4', 'M.free(x:)/B.swift:9:2'];
    const others = ['M.A/testOneMore', 'XM.A/testOne', 'M.B/Inner/one()/B.swift:5:4', 'M.free()/B.swift:1:2', 'M.B'];
    expect([...wanted, ...others].filter((id) => filter.test(id))).toEqual(wanted);
  });

  test('XCTest tests of the same name in two modules run apart', () => {
    expect(batchesOf(['A.Tests/testIt', 'B.Tests/testIt', 'A.Suite/it()', 'B.Suite/it()'])).toEqual([
      ['A.Tests/testIt', 'A.Suite/it()', 'B.Suite/it()'],
      ['B.Tests/testIt'],
    ]);
  });

  test('thousands of tests are split to fit a command line', () => {
    const ids = Array.from({ length: 5000 }, (_, index) => `ShopTests.CheckoutTests/testKeepsTheOrderNumber${index}`);
    const batches = batchesOf(ids);
    expect(batches.flat()).toEqual(ids);
    expect(Math.max(...batches.map((batch) => batch.join(',').length))).toBeLessThan(128 * 1024);
  });
});

describe('results', () => {
  const outcomes = (ids: string[], log: string, events = '') => readResults(ids, log, events).map((r) => r.outcome);

  test.each([
    ['Linux', (method: string) => `A.${method}`],
    ['macOS', (method: string) => `-[M.A ${method}]`],
  ])("XCTest's log on %s", (_, spell) => {
    const log = [
      `Test Case '${spell('testA')}' started.`,
      `no line endTest Case '${spell('testA')}' passed (0.0 seconds)`,
      `Test Case '${spell('testB')}' failed (0.1 seconds)`,
      `Test Case '${spell('testC')}' skipped (0.0 seconds)`,
      `Test Case '${spell('testD')}' started.`,
    ].join('\n');
    const ids = [...'ABCDE'].map((letter) => `M.A/test${letter}`);
    expect(outcomes(ids, log)).toEqual(['passed', 'failed', 'skipped', 'unfinished', 'unreached']);
  });

  test("Swift Testing's events, cut short by a crash", () => {
    const started = (name: string, ...then: object[]) => {
      const id = `M.S/${name}()/S.swift:1:2`;
      const events = [{ kind: 'testStarted' }, ...then].map((event) => ({ ...event, testID: id }));
      return [{ kind: 'test', payload: { id } }, ...events.map((payload) => ({ kind: 'event', payload }))];
    };
    const records = [
      ...started('bad', { kind: 'issueRecorded', issue: { isKnown: false } }, { kind: 'testEnded' }),
      ...started('known', { kind: 'issueRecorded', issue: { isKnown: true } }, { kind: 'testEnded' }),
      ...started(
        'warns',
        { kind: 'issueRecorded', issue: { isKnown: false, isFailure: false } },
        { kind: 'testEnded' },
      ),
      ...started('crashes'),
    ];
    const events = `${records.map((record) => JSON.stringify(record)).join('\n')}\n{"kind":"ev`;
    const ids = ['bad', 'known', 'warns', 'crashes', 'disabled'].map((name) => `M.S/${name}()`);
    expect(outcomes(ids, '', events)).toEqual(['failed', 'passed', 'passed', 'unfinished', 'skipped']);

    const nextTarget = started('later', { kind: 'testEnded' }).map((record) => JSON.stringify(record));
    const joined = [events, '', ...nextTarget, ''].join('\n');
    expect(outcomes(['M.S/bad()', 'M.S/later()'], '', joined)).toEqual(['failed', 'passed']);
  });
});

test('coverage is read by region, across lines, in columns of bytes', () => {
  const text = ['let a = 5', 'func f() {', '  g(éééé) ? 6 : 7', '  h(8)', '}'].join('\n');
  const mutants = findMutants([{ file: 'A.swift', text }]);
  const segments = [
    [2, 10, 3, true],
    [3, 17, 0, true],
    [3, 18, 3, true],
    [5, 2, 0, false],
  ];
  const exported = { data: [{ files: [{ filename: '/p/A.swift', segments }] }] };
  const { covered, unmeasured } = coverageOf(positionsOf(mutants, '/p'), exported);
  const literals = (ids: number[]) => ids.map((id) => text[mutants[id].start]);
  expect({ covered: literals(covered), unmeasured: literals(unmeasured) }).toEqual({
    covered: ['7', '8'],
    unmeasured: ['5'],
  });
});
