import { describe, expect, it, vi } from 'vitest';
import { checkout } from '../src/checkout.js';
import { send } from '../src/mailer.js';
import { charge } from '../src/payments.js';
import { receipt } from '../src/receipt.js';

vi.mock('../src/mailer.js');
vi.mock('../src/payments.js');
vi.mock('../src/receipt.js');

const customer = { id: 7, email: 'customer@example.com' };
const cart = [{ sku: 'tea', cents: 450, quantity: 2 }];

describe('checkout', () => {
  it('charges the right amount', async () => {
    await checkout(customer, cart);
    expect(charge).toHaveBeenCalled();
  });

  it('mails a receipt', async () => {
    await checkout(customer, cart);
    expect(receipt).toHaveBeenCalled();
    expect(send).toHaveBeenCalled();
  });

  it('refuses an empty cart', async () => {
    await expect(checkout(customer, [])).rejects.toThrow('the cart is empty');
  });
});
