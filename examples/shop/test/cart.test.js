import { describe, expect, it } from 'vitest';
import { add, remove, total } from '../src/cart.js';

const tea = { sku: 'tea', cents: 450 };
const mug = { sku: 'mug', cents: 1200 };

describe('cart', () => {
  it('adds a new item as a line', () => {
    expect(add([], tea)).toEqual([{ sku: 'tea', cents: 450, quantity: 1 }]);
  });

  it('merges an item that it already holds', () => {
    expect(add(add([], tea), tea, 2)).toEqual([{ sku: 'tea', cents: 450, quantity: 3 }]);
  });

  it('refuses a quantity below one', () => {
    expect(() => add([], tea, 0)).toThrow('quantity must be 1 or more');
  });

  it('removes only the named item', () => {
    expect(remove(add(add([], tea), mug), 'tea')).toEqual([{ sku: 'mug', cents: 1200, quantity: 1 }]);
  });

  it('totals price times quantity', () => {
    expect(total([])).toBe(0);
    expect(total(add(add([], tea, 2), mug))).toBe(2100);
  });
});
