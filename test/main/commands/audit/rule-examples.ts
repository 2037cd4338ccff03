/** The guilty example that docs/reference/rules.md shows for each rule. */
export const RULE_EXAMPLES = {
  'zero-assertion': `test('adds the tax', () => {
  total([{ price: 100 }]);
});`,
  'recomputed-expectation': `test('adds the tax', () => {
  expect(total(cart)).toBe(total(cart));
});`,
  'mock-only-oracle': `test('saves the order', () => {
  const save = jest.fn();
  placeOrder(cart, save);
  expect(save).toHaveBeenCalled();
});`,
  'incomplete-assertion': `test('starts empty', () => {
  expect(newCart().isEmpty).toBeTruthy;
});`,
  'unawaited-assertion': `test('refuses an old card', () => {
  expect(charge(oldCard)).rejects.toThrow('expired');
});`,
  'unreachable-assertion': `test('refuses a negative price', () => {
  try {
    total([{ price: -1 }]);
  } catch (error) {
    expect(error.message).toBe('negative price');
  }
});`,
  'swallowed-failure': `test('adds the tax', () => {
  try {
    expect(total(cart)).toBe(120);
  } catch (error) {
    console.log(error);
  }
});`,
  'always-true': `test('empties the cart', () => {
  cart.clear();
  expect(cart.items.length).toBeGreaterThanOrEqual(0);
});`,
  'no-production-code': `function withTax(price) {
  return price * 1.2;
}

test('adds the tax', () => {
  expect(withTax(100)).toBe(120);
});`,
  'only-setup-runs': `beforeEach(() => {
  openShop();
});

test('keeps the cheap items', () => {
  expect([1, 20].filter((price) => price < 10)).toEqual([1]);
});`,
  'mock-tests-itself': `from unittest.mock import Mock

def test_looks_up_the_rate():
    rates = Mock()
    rates.of.return_value = 20
    assert rates.of("UK") == 20`,
  'conditional-assertion': `test('lists only paid orders', () => {
  for (const order of paidOrders(shop)) {
    expect(order.paid).toBe(true);
  }
});`,
  'never-runs': `test.each([])('taxes %s', (country) => {
  expect(rateOf(country)).toBe(20);
});`,
};

export const extensionOf = (rule) => (/^def test_/m.test(RULE_EXAMPLES[rule]) ? 'py' : 'js');
