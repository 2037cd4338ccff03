export function add(cart, item, quantity = 1) {
  if (quantity < 1) throw new RangeError('quantity must be 1 or more');
  const held = cart.find(({ sku }) => sku === item.sku)?.quantity ?? 0;
  return [...remove(cart, item.sku), { ...item, quantity: held + quantity }];
}

export function remove(cart, sku) {
  return cart.filter((line) => line.sku !== sku);
}

export function total(cart) {
  return cart.reduce((sum, { cents, quantity }) => sum + cents * quantity, 0);
}
