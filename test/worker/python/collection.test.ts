import { describe, expect, it } from 'vitest';
import { examine } from './project.js';

const TEST = 'def test_it(): pay()\n';
const CASE = 'import unittest\nclass Pay(unittest.TestCase):\n    def test_it(self): pay()\n';
const ini = (...lines) => ({ 'pytest.ini': ['[pytest]', ...lines].join('\n') });
const testsAt = (...paths) => Object.fromEntries(paths.map((path) => [path, TEST]));
const filesOf = async (files) => (await examine(files)).tests.map(({ file }) => file);

describe('the configuration', () => {
  const files = testsAt('probe_pay.py', 'test_pay.py');

  it.each([
    ['pytest.ini', '[pytest]\npython_files = probe_*.py'],
    ['.pytest.ini', '\uFEFF[pytest]\r\n; names\r\npython_files =\r\n  # ours\r\n  a.py\r\n\r\n  probe_*.py\r\n'],
    ['pytest.toml', '[pytest]\npython_files = ["probe_*.py"]'],
    ['.pytest.toml', '[pytest]\naddopts = ["-o", "python_files=probe_*.py"]'],
    ['pyproject.toml', '[tool.pytest.ini_options]\npython_files = "a.py probe_*.py"'],
    ['pyproject.toml', '[tool.pytest]\npython_files = ["probe_[!x]*.py"]'],
    ['tox.ini', '[tox]\nenvlist = py\n[pytest]\npython_files: probe_*.py\n[flake8]\npython_files = *.py'],
    ['setup.cfg', '[tool:pytest]\npython_files = probe_*.py'],
  ])('is read from %s', async (name, text) => {
    const { ids, leftOut } = await examine({ ...files, [name]: text });
    expect(ids).toEqual(['probe_pay.py::test_it']);
    expect(leftOut).toEqual(['test_pay.py']);
  });

  it('comes from the first file that has one, and is not merged', async () => {
    const tox = { 'tox.ini': '[pytest]\npython_files = probe_*.py' };
    expect(await filesOf({ ...files, ...tox, 'pytest.ini': '' })).toEqual(['test_pay.py']);
    expect(await filesOf({ ...files, ...tox, 'pyproject.toml': '[project]' })).toEqual(['probe_pay.py']);
  });

  it('is the nearest one in a monorepo', async () => {
    const found = await filesOf({
      ...ini(),
      'a/tox.ini': '[pytest]\npython_files = probe_*.py',
      ...testsAt('a/probe_pay.py', 'a/test_pay.py', 'b/probe_pay.py', 'b/test_pay.py'),
    });
    expect(found).toEqual(['a/probe_pay.py', 'b/test_pay.py']);
  });

  it.each([
    ['pyproject.toml', '[tool.pytest\npython_files = '],
    ['pytest.ini', '[pytest]\naddopts = "open'],
    ['pytest.toml', '[pytest]\npython_files = 3\ntestpaths = [""]\nnorecursedirs = ["[z-a]", "", "("]'],
  ])('leaves the names to decide when %s is broken', async (name, text) => {
    expect(await filesOf({ ...files, [name]: text })).toEqual(['test_pay.py']);
  });
});

describe('names', () => {
  it('follow python_classes and python_functions, except in a TestCase', async () => {
    const { ids } = await examine({
      ...ini('python_classes = *Suite Describe', 'python_functions = it_ *_holds'),
      'test_pay.py': `${CASE}    def it_helps(self): pass
import pytest
class PaySuite:
    def it_pays(self): pass
    def test_helper(self): pass
class DescribeCart:
    def total_holds(self): pass
class TestData:
    def it_loads(self): pass
def it_starts(): pass
${TEST}`,
    });
    expect(ids.map((id) => id.slice('test_pay.py::'.length))).toEqual([
      'Pay::test_it',
      'PaySuite::it_pays',
      'DescribeCart::total_holds',
      'it_starts',
    ]);
  });

  it('are not guessed from what a file holds once there is a configuration', async () => {
    const files = { 'tests/extras.py': `import pytest\n${TEST}` };
    expect(await filesOf(files)).toEqual(['tests/extras.py']);
    expect(await filesOf({ ...files, ...ini() })).toEqual([]);
  });

  it('leave production code what it is under `python_files = *.py`', async () => {
    const { cannotFail } = await examine({
      ...ini('python_files = *.py'),
      'shop.py': 'def pay(): assert ready()',
      'probes.py': `from shop import pay\n${TEST}`,
    });
    expect(cannotFail).toEqual(['probes.py::test_it']);
  });
});

describe('what is left out', () => {
  const files = testsAt('tests/old/test_a.py', 'tests/test_b.py');

  it.each([
    ini('norecursedirs = o?d'),
    ini('norecursedirs = tests/old'),
    ini('testpaths = tests/test_*.py'),
    ini('addopts = -q --ignore=./tests/old/'),
    ini('addopts = --ignore tests/old/test_a.py'),
    ini("addopts = --ignore-glob='*_a.py'"),
    ini('addopts = --deselect tests/old/test_a.py'),
    { 'tests/conftest.py': 'collect_ignore = [\n    "old",  # it\'s "gone"\n]' },
    { 'conftest.py': 'collect_ignore = []\ncollect_ignore.append("tests/old")' },
    { 'conftest.py': 'collect_ignore_glob: list[str] = ["*/old/*"]' },
  ])('is named under %j', async (config) => {
    const { ids, leftOut } = await examine({ ...files, ...config });
    expect(ids).toEqual(['tests/test_b.py::test_it']);
    expect(leftOut).toEqual(['tests/old/test_a.py']);
  });

  it.each([
    ini('testpaths = nowhere'),
    ini('testpaths = shop tests/test_b.py', 'addopts = --pyargs'),
    ini('testpaths = tests tests/old', 'norecursedirs = old'),
    { 'tests/conftest.py': 'collect_ignore = []\nif WINDOWS:\n    collect_ignore.append("old")' },
    { 'tests/conftest.py': 'collect_ignore = ["old"] if WINDOWS else []' },
    { ...ini('addopts = --ignore=tests/old'), 'tox.ini': '[testenv]\ncommands = pytest {posargs:tests/old}' },
    { ...ini('testpaths = tests/test_b.py'), '.github/workflows/ci.yml': '- run: pytest -q \\\n    tests/old/' },
    { ...ini('testpaths = tests/test_b.py'), 'noxfile.py': 'session.run(\n    "pytest",\n    "tests",\n)' },
    { ...ini('testpaths = tests/test_b.py'), 'tests/old/pyproject.toml': '[project]' },
  ])('is nothing under %j', async (config) => {
    expect(await filesOf({ ...files, ...config })).toEqual(Object.keys(files));
  });

  it('is not brought back by a command that ignores it too', async () => {
    const scripts = { Makefile: 'test:\n\tpytest tests --ignore tests/old\nlint:\n\truff tests/old' };
    expect(await filesOf({ ...files, ...ini('norecursedirs = old'), ...scripts })).toEqual(['tests/test_b.py']);
  });

  it('takes in the default norecursedirs, where pytest is the runner', async () => {
    const built = testsAt('build/test_a.py');
    expect(await filesOf({ ...built, ...ini() })).toEqual([]);
    expect(await filesOf({ ...built, ...ini('norecursedirs = old') })).toEqual(['build/test_a.py']);
    expect(await filesOf(built)).toEqual(['build/test_a.py']);
  });

  it('spares a TestCase that another runner finds', async () => {
    const project = { ...ini('testpaths = tests'), ...testsAt('tests/test_a.py'), 'shop/tests.py': CASE };
    expect(await filesOf(project)).toEqual(['tests/test_a.py']);
    expect(await filesOf({ ...project, 'manage.py': '' })).toContain('shop/tests.py');
    expect(await filesOf({ ...project, Makefile: 'test:\n\tpython -m unittest' })).toContain('shop/tests.py');
  });

  it('is read when a pattern asks for it', async () => {
    const { ids } = await examine({ ...files, ...ini('python_files = a.py') }, { patterns: ['tests/old'] });
    expect(ids).toEqual(['tests/old/test_a.py::test_it']);
  });

  it('is skipped where --deselect names a test', async () => {
    const { tests } = await examine({
      ...ini('addopts = --deselect test_a.py::test_it --deselect=test_a.py::TestOld'),
      'test_a.py': `${TEST}def test_kept(): pay()\nclass TestOld:\n    def test_a(self): pay()`,
    });
    expect(tests.map(({ skipped }) => skipped)).toEqual([true, false, true]);
  });
});

describe('a test in a folder of fixtures', () => {
  const file = 'tests/fixtures/rows/test_rows.py';

  it.each([{}, ini(), { 'package.json': '{}', 'setup.py': '' }, { 'package.json': '{}', 'tests/conftest.py': '' }])(
    'is run beside %j',
    async (project) => {
      expect(await filesOf({ ...testsAt(file), ...project })).toEqual([file]);
    },
  );

  it.each([
    { 'package.json': '{}' },
    { 'go.mod': '', 'tests/fixtures/rows/pytest.ini': '' },
    { 'tests/fixtures/rows/pyproject.toml': '' },
    ini('norecursedirs = fixtures'),
  ])('is a sample beside %j', async (project) => {
    const { ids, leftOut } = await examine({ ...testsAt(file), ...project });
    expect(ids).toEqual([]);
    expect(leftOut).toEqual(['tests/fixtures/']);
  });
});
