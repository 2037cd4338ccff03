import { beforeAll, describe, expect, it } from 'vitest';
import { openCheckout } from '../../../src/main/checkout/checkout.js';
import { findTestFiles } from '../../../src/main/checkout/test-files.js';
import { factReader } from '../../../src/main/pipeline/facts.js';
import { linkFiles } from '../../../src/main/pipeline/link/link.js';
import { reachedFrom, usedIn, within } from '../../../src/main/pipeline/link/reach.js';
import { extractFacts, initAst } from '../../../src/worker/extract.js';
import { makeRepo } from '../../support/repo.js';

beforeAll(initAst);

async function link(files) {
  const checkout = await openCheckout(makeRepo(files, { git: false }).root);
  const { candidates } = findTestFiles(checkout);
  const extract = async ({ file, text, options }) => JSON.stringify(extractFacts(file, text, options));
  const linked = await linkFiles(checkout, candidates, factReader(checkout, candidates, extract, {}).factsOf);
  return linked.filter(({ tests }) => tests.length > 0);
}

/** The names of the tests that lead to an assertion of some helper. */
async function helped(files) {
  const asserts = ({ module, definition }) => within(module.facts.assertions, definition).length > 0;
  return (await link(files)).flatMap(({ module, tests }) =>
    tests.filter(({ block }) => reachedFrom(usedIn(module, block)).some(asserts)).map(({ name }) => name),
  );
}

const HELPER = 'def balanced(book):\n    assert book.total == 0\n';

describe('helpers', () => {
  it.each([
    ['from .support.books import balanced', 'balanced'],
    ['from .support import books as b', 'b.balanced'],
    ['from . import support', 'support.balanced'],
    ['from tests.support import *', 'balanced'],
    ['import tests.support.books', 'tests.support.books.balanced'],
  ])('are followed through `%s`', async (statement, name) => {
    const found = await helped({
      'tests/__init__.py': '',
      'tests/support/__init__.py': 'from .books import balanced',
      'tests/support/books.py': HELPER,
      'tests/test_pay.py': `${statement}\ndef test_helped(): ${name}(pay())\ndef test_alone(): pay()`,
    });
    expect(found).toEqual(['test_helped']);
  });

  it('are not looked for in production code', async () => {
    const test = 'from shop import balanced\ndef test_pay(): balanced(pay())';
    expect(await helped({ 'src/shop.py': HELPER, 'tests/test_pay.py': test })).toEqual([]);
  });

  it('may be fixtures of a conftest.py above, or of its plugins', async () => {
    const fixture = (name) =>
      `import pytest\n@pytest.fixture(name="${name}")\ndef make():\n    yield\n    assert idle()\n`;
    const found = await helped({
      'conftest.py': `pytest_plugins = ["tests.plugin"]\n${fixture('bank')}`,
      'tests/plugin.py': fixture('queue'),
      'other/conftest.py': fixture('elsewhere'),
      'tests/test_pay.py': [
        'import pytest',
        'def test_named(bank): pay()',
        '@pytest.mark.usefixtures("queue")\ndef test_marked(): pay()',
        '@pytest.mark.parametrize("bank", [1])\ndef test_shadowed(bank): pay()',
        'def test_out_of_reach(elsewhere): pay()',
      ].join('\n'),
    });
    expect(found).toEqual(['test_named', 'test_marked']);
  });

  it('may be methods of a base class, which also makes its heirs test cases', async () => {
    const files = {
      'tests/base.py':
        'import unittest\nclass Shop(unittest.TestCase):\n    def settles(self): self.assertTrue(idle())',
      'shop.py': 'class Backend: pass',
      'tests/test_pay.py': [
        'from base import Shop\nfrom shop import Backend',
        'class Pay(Shop):\n    def test_helped(self): self.settles()\n    def test_alone(self): pay()',
        'class Fake(Backend):\n    def test_connection(self): pass',
      ].join('\n'),
    };
    const [{ tests }] = await link(files);
    expect(tests.map(({ fullName }) => fullName)).toEqual(['Pay::test_helped', 'Pay::test_alone']);
    expect(await helped(files)).toEqual(['test_helped']);
  });

  it('may be kept in an attribute by a set-up method', async () => {
    const test = `class TestPay:
    def setup_method(self):
        def settles(book): assert book.total == 0
        self.run = staticmethod(settles)
    def test_helped(self): self.run(pay())
    def test_alone(self): pay()`;
    expect(await helped({ 'test_pay.py': test })).toEqual(['test_helped']);
  });

  it('are not tests, whatever their names', async () => {
    const files = {
      'tests/conftest.py': 'import pytest\ndef test_client(): pass',
      'tests/tools.py': `def test_client(): pass\n${HELPER}`,
    };
    expect(await link(files)).toEqual([]);
  });
});

it.each([
  ['tests/test_cart.py', 'from shop import cart', 'src/shop/cart.py'],
  ['tests/test_cart.py', '', 'src/shop/cart.py'],
  ['tests/bank/test_cards.py', 'import shop', 'src/shop/bank/cards.py'],
  ['src/shop/tests/cart_test.py', '', 'src/shop/cart.py'],
  ['tests/test_paying.py', 'from shop import charge', 'src/shop/bank/cards.py'],
])('finds the source of %s, which says `%s`', async (test, statement, source) => {
  const [linked] = await link({
    'src/shop/__init__.py': 'from .bank.cards import charge',
    'src/shop/cart.py': 'def total(): return 1',
    'src/shop/bank/__init__.py': '',
    'src/shop/bank/cards.py': 'def charge(): return 1',
    [test]: `${statement}\ndef test_it(): assert charge()`,
  });
  expect(linked.source.path).toBe(source);
});

describe('syntax errors', () => {
  it('are not seen in a line that is indented less inside brackets', () => {
    const facts = extractFacts('test_a.py', 'def test_a():\n    x = (a.  # why\nb)\n    assert x\n');
    expect(facts.syntaxErrors).toEqual([]);
    expect(within(facts.assertions, facts.blocks[0])).toHaveLength(1);
  });

  it('are reported where a test may be lost, and not in the input of a test', () => {
    expect(extractFacts('test_a.py', 'def test_a(:\n    pay(1,\n').syntaxErrors).not.toEqual([]);
    expect(extractFacts('tests/broken.py', 'def parse(:\n    pay(1,\n').syntaxErrors).toEqual([]);
  });
});
