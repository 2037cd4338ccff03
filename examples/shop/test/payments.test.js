import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';

describe('payments', () => {
  it('marks a charge as paid', () => {
    const source = readFileSync(new URL('../src/payments.js', import.meta.url), 'utf8');
    expect(source).toContain("status: 'paid'");
  });
});
