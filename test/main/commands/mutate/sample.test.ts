import { expect, test } from 'vitest';
import { mutantProgress, sample } from '../../../../src/main/commands/mutate/mutant-loop.js';

const ITEMS = Array.from({ length: 20 }, (_, index) => index);
const draw = (max, seed, items = ITEMS) => sample(items, max, seed, String);

test('a seed draws the same items in any order, and a larger sample holds the smaller', () => {
  expect(draw(5, 1, ITEMS.toReversed())).toEqual(draw(5, 1).toReversed());
  expect(draw(10, 1)).toEqual(expect.arrayContaining(draw(5, 1)));
  expect(draw(5, 2)).not.toEqual(draw(5, 1));
  expect(draw(Number.POSITIVE_INFINITY, 1)).toEqual(ITEMS);
});

test('every item is as likely as any other', () => {
  const sampled = Array.from({ length: 1000 }, (_, seed) => draw(5, seed)).flat();
  const counts = ITEMS.map((item) => sampled.filter((other) => other === item).length);
  // 250 each, give or take four standard deviations.
  expect(counts.filter((count) => Math.abs(count - 250) > 55)).toEqual([]);
});

test('time left goes by the mutants of this run alone', () => {
  let now = 0;
  const describe = mutantProgress(300, 100, () => now);
  expect(describe(100)).toBe('100 of 300 mutants tested');
  now = 60_000;
  expect([101, 120, 250].map(describe)).toEqual([
    '101 of 300 mutants tested, about 3 h 19 min left',
    '120 of 300 mutants tested, about 9 min left',
    '250 of 300 mutants tested, about 20 s left',
  ]);
});
