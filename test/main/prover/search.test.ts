import { expect, test } from 'vitest';
import { Search } from '../../../dist/main/prover/plugins/search.js';

const FAULTS = Array.from({ length: 40 }, (_, index) => 4 * (index + 1));

/** Searches a scripted test, which `outcomeOf` plays. */
function search(
  outcomeOf: (fault: number, patient?: boolean) => string,
  { reached = FAULTS, seed = 1, subjects = [], settled = [], telling = [], isPilot = false } = {},
) {
  const steps = new Search(
    { faults: 4, seed, thorough: false, subjects, pilot: { settled, telling } },
    { avoid: [], hasSubject: subjects.length > 0, isPilot },
  ).steps();
  let next = steps.next();
  while (!next.done) {
    const { fault, patient } = next.value;
    next = steps.next({ outcome: outcomeOf(fault, patient), hit: true, ms: 1, reached, inBody: reached });
  }
  return next.value;
}

const sampleOf = ({ attempts }) => attempts.filter(({ sampled }) => sampled).map(({ fault }) => fault);
const failuresOf = ({ attempts }) => attempts.filter(({ outcome, hit }) => hit && outcome !== 'pass');
const always = (fault: number) => (fault === 0 ? 'pass' : 'assertion');

test('a sample clears a test, and one that catches nothing gets every fault', () => {
  expect(search(always).attempts).toHaveLength(4);
  expect(search(() => 'pass').attempts).toHaveLength(40);
});

test('tests draw from one order, which the seed sets', () => {
  const sample = sampleOf(search(always));
  expect(sampleOf(search(always, { reached: FAULTS.toReversed() }))).toEqual(sample);
  expect(sampleOf(search(always, { seed: 2 }))).not.toEqual(sample);
});

test('the sample begins with the source under test', () => {
  expect(
    sampleOf(search(always, { subjects: [[4, 12]] }))
      .slice(0, 3)
      .toSorted(),
  ).toEqual([12, 4, 8]);
});

test('a sample passes over settled faults, and the search does not', () => {
  const [first, second, ...rest] = sampleOf(search(always));
  const found = search(always, { settled: [first, second] });
  expect([sampleOf(found).slice(0, 2), sampleOf(found).length, found.passedOver]).toEqual([rest, 4, 2]);
  expect(search(() => 'pass', { settled: [first, second] }).attempts).toHaveLength(40);
});

test('half of a sample is the telling faults that the test reaches', () => {
  const [first, second] = sampleOf(search(always));
  const telling = [999, ...FAULTS.filter((fault) => fault !== first && fault !== second)];
  expect(sampleOf(search(always, { telling }))).toEqual([telling[1], telling[2], first, second]);
});

test('a pilot goes on after its first catches', () => {
  expect(sampleOf(search(always, { isPilot: true }))).toHaveLength(40);
});

test('a failure that does not repeat is no catch, and leaves its fault unsettled', () => {
  const { attempts } = search((fault, patient) => (fault === 8 && !patient ? 'assertion' : 'pass'));
  expect(attempts.filter(({ hit }) => !hit)).toMatchObject([{ fault: 8, outcome: 'pass' }]);
});

test('a run that was only slow is no hang', () => {
  expect(failuresOf(search((fault, patient) => (fault !== 0 && !patient ? 'hang' : 'pass')))).toEqual([]);
});

test('the failures that follow a poisoning fault are dropped, and it is named', () => {
  let isPoisoned = false;
  const found = search((fault) => {
    isPoisoned ||= fault === 8;
    return isPoisoned ? 'assertion' : 'pass';
  });
  expect([found.status, found.culprit, failuresOf(found)]).toEqual(['poisoned', 8, []]);
});
