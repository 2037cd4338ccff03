import { total } from './cart.js';
import { send } from './mailer.js';
import { charge } from './payments.js';
import { receipt } from './receipt.js';

export async function checkout(customer, cart) {
  if (cart.length === 0) throw new Error('the cart is empty');
  const payment = await charge(customer, total(cart));
  send(customer.email, receipt(cart));
  return payment;
}
