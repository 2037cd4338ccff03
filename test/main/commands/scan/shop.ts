/** A small project: one test file that only watches its mocks, one that checks values, and a helper. */
export const SHOP = {
  'src/cart.js': 'export function total(prices) {\n  return prices.reduce((sum, price) => sum + price, 0);\n}\n',
  'src/mail.js': "import { send } from './smtp.js';\nexport function welcome(user) {\n  send(user);\n}\n",
  'src/smtp.js': 'export function send() {}\n',
  'test/prices.js': 'export function prices() {\n  return [2, 3];\n}\n',
  'test/cart.test.js': `import { describe, expect, it } from 'vitest';
import { total } from '../src/cart.js';
import { prices } from './prices.js';

describe('total', () => {
  it('adds prices', () => {
    expect(total(prices())).toBe(5);
  });
  it('starts at zero', () => {
    expect(total([])).toBe(0);
  });
});
`,
  'test/mail.test.js': `import { expect, it, vi } from 'vitest';
import { welcome } from '../src/mail.js';
import { send } from '../src/smtp.js';

vi.mock('../src/smtp.js');

it('sends', () => {
  welcome('ada');
  expect(send).toHaveBeenCalled();
});
`,
};

export const filesOf = (rows) => rows.map((row) => row.file);
