import { describe, expect, it } from 'vitest';
import { receipt } from '../src/receipt.js';

describe('receipt', () => {
  it('lists each line and the total', () => {
    expect(receipt([{ sku: 'tea', cents: 450, quantity: 2 }])).toBe('2 × tea €9.00\nTotal €9.00');
  });

  it('totals an empty cart', () => {
    expect(receipt([])).toMatchInlineSnapshot(`"Total €0.00"`);
  });
});
