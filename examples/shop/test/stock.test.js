import { describe, expect, it } from 'vitest';
import { stockOf } from '../src/stock.js';

describe('stock', () => {
  it('releases a hold after its time', async () => {
    const stock = stockOf(5);
    stock.hold(2, 100);
    expect(stock.available()).toBe(3);
    await new Promise((resolve) => setTimeout(resolve, 300));
    expect(stock.available()).toBe(5);
  });

  it.skip('refuses to hold more than there is', () => {
    expect(() => stockOf(1).hold(2, 100)).toThrow();
  });
});
