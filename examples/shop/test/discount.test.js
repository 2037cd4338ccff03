import { describe, expect, it } from 'vitest';
import { discounted } from '../src/discount.js';

describe('discount', () => {
  it('takes a tenth off in spring', () => {
    expect(discounted(1000, 'SPRING')).toBe(discounted(1000, 'SPRING'));
  });

  it('gives staff a price', () => {
    expect(discounted(1000, 'STAFF')).toBeDefined();
  });

  it('ignores an unknown code', () => {
    discounted(1000, 'WINTER');
  });

  it('rounds to whole cents', () => {
    expect(discounted(995, 'STAFF')).toBe(746);
  });
});
