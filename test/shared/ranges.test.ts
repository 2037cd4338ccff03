import { expect, it } from 'vitest';
import { touching } from '../../src/shared/ranges.js';

it('finds what a search of the whole list finds, however the ranges nest', () => {
  const ranges = Array.from({ length: 60 }, (_, index) => {
    const start = (index * 37) % 101;
    return { start, end: start + ((index * index) % 23) * (index % 7 === 0 ? 4 : 1) };
  });
  const sorted = ranges.toSorted((a, b) => a.start - b.start);
  for (const range of [...ranges, { start: -5, end: -1 }, { start: 0, end: Number.POSITIVE_INFINITY }]) {
    expect(touching(ranges, range)).toEqual(
      sorted.filter(({ start, end }) => start <= range.end && range.start <= end),
    );
  }
});
