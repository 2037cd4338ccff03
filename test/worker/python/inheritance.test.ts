import { describe, expect, it } from 'vitest';
import { indexTitles } from '../../../src/main/evidence/matching/titles.js';
import { examine } from './project.js';

const MIXIN = { 'tests/contract.py': 'class Store:\n    def test_saves(self): self.save()\n' };
const SITE = 'tests/contract.py::Store::test_saves';
const heir = (body, head = 'class TestDisk(Store):') => ({
  'tests/test_disk.py': `import pytest, unittest\nfrom contract import Store\n${head}\n    ${body}\n`,
});

describe('a method of a class in another file', () => {
  it.each([
    ['a pytest class', heir('pass')],
    ['a TestCase', heir('pass', 'class Disk(Store, unittest.TestCase):')],
    ['a module', { 'tests/test_disk.py': 'import contract as c\nclass TestDisk(c.Store[int]): pass' }],
    ['a wildcard', { 'tests/test_disk.py': 'from contract import *\nclass TestDisk(Store): pass' }],
    ['an alias', heir('pass', 'Base = Store\nclass TestDisk(Base):')],
    [
      'a re-export and a third class',
      {
        'tests/kit/__init__.py': 'from .middle import Middle',
        'tests/kit/middle.py':
          'import unittest\nfrom contract import Store\nclass Middle(Store, unittest.TestCase): pass',
        'tests/test_disk.py': 'from kit import Middle\nclass Disk(Middle): pass',
      },
    ],
  ])('is one test when it is inherited through %s', async (_, files) => {
    expect((await examine({ ...MIXIN, ...files })).cannotFail).toEqual([SITE]);
  });

  it.each([
    ['nothing inherits it', {}],
    ['its heir is no suite', heir('pass', 'class DiskTests(Store):')],
    ['it is set to None', heir('test_saves = None')],
    ['its heir is switched off', heir('__test__ = False')],
    ['its heir has a constructor', heir('def __init__(self): pass')],
    ['an earlier base hides it', heir('pass', 'class Quiet:\n    test_saves = None\nclass TestDisk(Quiet, Store):')],
    ['its heir is left out', { ...heir('pass'), 'conftest.py': 'collect_ignore = ["tests/test_disk.py"]' }],
  ])('is no test when %s', async (_, files) => {
    expect((await examine({ ...MIXIN, ...files })).ids).toEqual([]);
  });

  it('gives way to an override', async () => {
    const { ids } = await examine({ ...MIXIN, ...heir('def test_saves(self): assert saved()') });
    expect(ids).toEqual(['tests/test_disk.py::TestDisk::test_saves']);
  });

  it('passes `__test__ = False` down until an heir takes it back', async () => {
    const off = { 'tests/contract.py': `${MIXIN['tests/contract.py']}    __test__ = False` };
    expect((await examine({ ...off, ...heir('def test_own(self): pass') })).ids).toEqual([]);
    expect((await examine({ ...off, ...heir('__test__ = True') })).ids).toEqual([SITE]);
  });

  it('has a case and a reported name for each heir, and is skipped only with all of them', async () => {
    const skipped = heir('pass', '@pytest.mark.skip\nclass TestDisk(Store):');
    const other = 'import pytest, contract\n@pytest.mark.parametrize("n", [1, 2])\nclass TestRam(contract.Store): pass';
    const { tests } = await examine({ ...MIXIN, ...skipped, 'tests/test_ram.py': other });
    expect(tests).toMatchObject([{ id: SITE, staticCases: 3, skipped: false }]);
    const titles = indexTitles([{ file: 'contract.py', units: tests }]);
    expect(titles.anywhere({ fullNames: ['TestRam::test_saves'] })).toMatchObject([{ file: 'contract.py', unit: 0 }]);
    expect(titles.anywhere({ fullNames: ['TestTape::test_saves'] })).toEqual([]);
    expect((await examine({ ...MIXIN, ...skipped })).tests).toMatchObject([{ skipped: true }]);
  });

  it('is found inside a wrapper class, and in a library outside the test folders', async () => {
    const { ids } = await examine({
      'tests/bases.py':
        'import unittest\nclass Hidden:\n    class Base(unittest.TestCase):\n        def test_a(self): pass',
      'shop/kit.py': 'class StoreMixin:\n    def test_b(self): self.assertTrue(saved())',
      'shop/db.py': 'class Pool:\n    def test_connection(self): assert self.open',
      'tests/test_disk.py': `from bases import Hidden\nfrom shop.kit import StoreMixin\nfrom shop.db import Pool
class Disk(StoreMixin, Hidden.Base): pass\nclass Fake(Pool): pass`,
    });
    expect(ids).toEqual(['shop/kit.py::StoreMixin::test_b', 'tests/bases.py::Hidden::Base::test_a']);
  });

  it('stays out when its file is excluded', async () => {
    expect((await examine({ ...MIXIN, ...heir('pass') }, { patterns: [':!tests/contract.py'] })).ids).toEqual([]);
  });

  it('survives a cycle of bases', async () => {
    const { ids } = await examine({
      'tests/contract.py': 'from test_disk import TestDisk\nclass Store(TestDisk):\n    def test_saves(self): pass',
      ...heir('pass'),
    });
    expect(ids).toEqual([SITE]);
  });
});

describe('an inherited test', () => {
  const template = (test) => ({ 'tests/contract.py': `class Store:\n    def save(self): pass\n    ${test}\n` });
  const FIXTURE = (decorator, self = 'self') =>
    `@pytest.fixture${decorator}\n    def disk(${self}):\n        yield\n        CHECK`;

  it.each([
    ['an override', 'def test_saves(self): self.save()', 'def save(self): CHECK'],
    ['a method that its base lacks', 'def test_saves(self): self.load()', 'def load(self): CHECK'],
    ['an attribute', 'def test_saves(self): self.load()', 'def inner(): CHECK\n    load = staticmethod(inner)'],
    ['a teardown', 'def test_saves(self): go()', 'def teardown_method(self): CHECK'],
    [
      'a clean-up',
      'def test_saves(self): go()',
      'def setUp(self): self.addCleanup(self.end)\n    def end(self): CHECK',
    ],
    ['a fixture', 'def test_saves(self, disk): go()', FIXTURE('')],
    ['an autouse fixture', 'def test_saves(self): go()', FIXTURE('(autouse=True)')],
    ['a fixture of the module', 'def test_saves(self, disk): go()', `pass\nif True:\n    ${FIXTURE('', '')}`],
  ])('can fail through %s of its heir', async (_, test, member) => {
    const cannotFail = async (check) =>
      (await examine({ ...template(test), ...heir(member.replace('CHECK', check)) })).cannotFail;
    expect(await cannotFail('assert idle()')).toEqual([]);
    expect(await cannotFail('idle()')).toEqual([SITE]);
  });

  it('gets nothing from a class that is not its heir', async () => {
    const files = heir(
      'pass\nclass TestOther:\n    def teardown_method(self): assert idle()\n    def save(self): assert idle()',
    );
    expect((await examine({ ...template('def test_saves(self): self.save()'), ...files })).cannotFail).toEqual([SITE]);
  });
});

describe("an heir's own test", () => {
  const base = { 'tests/contract.py': 'class Store:\n    def teardown_method(self): assert idle()' };
  const TEST = 'def test_own(self): go()';

  it('can fail through the teardown of its base, unless that is replaced', async () => {
    const cannotFail = async (more) => (await examine({ ...base, ...heir(`${TEST}\n    ${more}`) })).cannotFail;
    expect(await cannotFail('')).toEqual([]);
    expect(await cannotFail('def teardown_method(self): super().teardown_method()')).toEqual([]);
    expect(await cannotFail('def teardown_method(self): close()')).toHaveLength(1);
  });

  it('can fail through a method of its own that its base calls', async () => {
    const { cannotFail } = await examine({
      'tests/contract.py': 'class Store:\n    def go(self): self.step()\n    def step(self): pass',
      ...heir('def test_own(self): self.go()\n    def step(self): assert idle()'),
    });
    expect(cannotFail).toEqual([]);
  });
});

it('counts the tests that a test module imports', async () => {
  const { ids } = await examine({
    'pytest.ini': '',
    'tests/common.py': 'def test_a(): go()\ndef test_unused(): go()\nclass TestB:\n    def test_b(self): go()',
    'tests/more.py': 'def test_c(): go()',
    'tests/test_all.py': 'from common import test_a, TestB\nfrom more import *',
  });
  expect(ids).toEqual(['tests/common.py::test_a', 'tests/common.py::TestB::test_b', 'tests/more.py::test_c']);
});

it.each([
  ['after its yield', 'yield\n    assert idle()', []],
  ['in a finalizer', 'def end(): assert idle()\n    request.addfinalizer(end)', []],
  ['before its yield', 'assert idle()\n    yield', ['tests/test_a.py::test_a']],
])('judges an autouse fixture of a conftest.py that asserts %s', async (_, body, wanted) => {
  const { cannotFail } = await examine({
    'tests/conftest.py': `import pytest\n@pytest.fixture(autouse=True)\ndef guard(request):\n    ${body}`,
    'tests/test_a.py': 'def test_a(): go()',
    'unit/test_b.py': 'def test_b(): go()',
  });
  expect(cannotFail).toEqual([...wanted, 'unit/test_b.py::test_b']);
});

it('counts the tests of a class that the module hands to a maker of subclasses', async () => {
  const text = 'class StoreTests:\n    def test_a(self): go()\nclass Pool:\n    def test_link(self): go()\n';
  const { ids } = await examine({ 'test_a.py': `${text}Disk, Ram = for_each(StoreTests)\nregister(Pool)` });
  expect(ids).toEqual(['test_a.py::StoreTests::test_a']);
});
