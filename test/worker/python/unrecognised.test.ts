import { expect, it } from 'vitest';
import { examine } from './project.js';

const FACTORY = 'def make(n):\n    def run(self=None): assert pay(n)\n    return run\n';

it.each([
  'from ward import test\n@test("pays")\ndef _(): assert pay()',
  'from mamba import description, it\nwith description("Cart"):\n    with it("pays"): assert pay()',
  'def describe_cart():\n    def pays(): assert pay()',
  'class DescribeCart:\n    def it_pays(self): assert pay()',
  'from pytest_bdd import scenarios\nscenarios("pay.feature")',
  `${FACTORY}class TestPay: pass\nfor n in ROWS:\n    name = "test_%d" % n\n    setattr(TestPay, name, make(n))`,
  `${FACTORY}for n in ROWS: globals()[f"test_{n}"] = make(n)`,
  `${FACTORY}class Meta(type):\n    def __new__(cls, name, bases, attrs): attrs["test_" + name] = make(1)`,
  `${FACTORY}test_one = make(1)`,
  'def make(n):\n    class Case:\n        def test_it(self): assert pay(n)\n    return Case\nTestOne = make(1)',
  `${FACTORY}class TestPay:\n    test_one = make(1)`,
])('does not pass over %j', async (text) => {
  expect((await examine({ 'tests/test_pay.py': text })).unread).toEqual(['tests/test_pay.py']);
});

it.each([
  'import sys\ndef main(): print(pay())\nif __name__ == "__main__": main()',
  'def describe_error(e):\n    def line(n): return n\n    return line(e)',
  'from app import Client\ntest_client = Client()\ntest_rows = load("rows.csv")',
  '@env.test\ndef even(n): return n % 2 == 0',
  'def test_pay():\n    setattr(cart, "test_mode", lambda: 1)\n    with it("x"): assert pay()',
  'def test_pay(): assert pay()\ntest_again = test_pay\ndef should_match(a): assert a',
  'setattr(app, "testing", enabled())\nsetattr(app, "test_mode", True)',
  'from pytest_bdd import scenario\n@scenario("pay.feature", "Pays")\ndef test_pays(): pass',
])('has nothing to say of %j', async (text) => {
  expect((await examine({ 'tests/test_pay.py': text })).unread).toEqual([]);
});

it('finds a spec beside the code, and leaves a module of that name alone', async () => {
  const { unread } = await examine({
    'shop/cart_spec.py': 'from mamba import it\nwith it("pays"): assert pay()',
    'shop/openapi_spec.py': 'with it("pays"): pay()',
  });
  expect(unread).toEqual(['shop/cart_spec.py']);
});

it('reads a function that is handed to the runner by name', async () => {
  const text = 'from nose.tools import istest\n@istest\ndef pays(): pay()\ndef saves(): save()\nsaves.__test__ = True';
  expect((await examine({ 'test_pay.py': text })).ids).toEqual(['test_pay.py::pays', 'test_pay.py::saves']);
});
