import { expect, test } from 'vitest';
import { fixedPartsOf, indexByText } from '../../../../src/main/evidence/matching/text-index.js';
import { seeded } from '../../../support/seeded.js';

const PIECES = [
  'a',
  'b',
  'ab ',
  'abbaab',
  '\\.',
  '.*?',
  '(?:a|b)',
  '(?:.*? )?',
  'b?',
  'a+',
  '[ab]',
  'b{0,2}',
  '|',
  '😀',
];

test.each([1, 2, 3])('the index loses no pattern that fits, seed %i', (seed) => {
  const below = seeded(seed);
  const drawn = (from: string[]) => Array.from({ length: 1 + below(4) }, () => from[below(from.length)]).join('');
  const patterns = Array.from({ length: 200 }, () => drawn(PIECES));
  const candidates = indexByText(patterns, fixedPartsOf);
  for (let turn = 0; turn < 100; turn++) {
    const title = drawn(['a', 'b', 'ab ', 'abbaab', '.', '😀']);
    const fits = (pattern: string) => new RegExp(`^(?:${pattern})$`, 's').test(title);
    expect(candidates(title).filter(fits)).toEqual(patterns.filter(fits));
  }
});

test('a title is compared with few of many patterns that differ in one number', () => {
  const patterns = Array.from({ length: 5000 }, (_, index) => `cart case ${index} adds .*?`);
  const found = indexByText(patterns, fixedPartsOf)('cart case 4321 adds 7');
  expect(found).toContain('cart case 4321 adds .*?');
  expect(found.length).toBeLessThan(10);
});
