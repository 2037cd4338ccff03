import { total } from './cart.js';

const euros = (cents) => `€${(cents / 100).toFixed(2)}`;

export function receipt(cart) {
  const lines = cart.map(({ sku, cents, quantity }) => `${quantity} × ${sku} ${euros(cents * quantity)}`);
  return [...lines, `Total ${euros(total(cart))}`].join('\n');
}
