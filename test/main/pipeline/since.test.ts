import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { type Files, makeRepo, type Repo } from '../../support/repo.js';
import { examine, SOUND } from './support.js';

async function since(root: string, ref = 'HEAD') {
  const { record, removed, warnings } = await examine(root, { since: ref });
  const reported = record.files.filter((file) => file.reported).map(({ signals }) => signals.file);
  return { reported, removed, warnings };
}

function sinceChange(files: Files, change: (repo: Repo) => void) {
  const repo = makeRepo({ 'other.test.js': SOUND, ...files }, { commit: true });
  change(repo);
  return since(repo.root);
}

const fixture = (name: string) =>
  `import pytest\n\n@pytest.fixture\ndef ${name}():\n    rows = []\n    yield rows\n    assert rows == []\n`;
const PYTHON = {
  'tests/conftest.py': fixture('ledger'),
  'tests/test_post.py': 'from shop import post\n\ndef test_post(ledger):\n    post(ledger)\n',
  'tests/test_sum.py': 'from shop import total\n\ndef test_sum():\n    assert total([1]) == 1\n',
};

describe('a test is reported when what it used is gone', () => {
  it.each<[string, (repo: Repo) => void]>([
    ['deleted', (repo) => repo.remove('tests/conftest.py')],
    ['emptied', (repo) => repo.write({ 'tests/conftest.py': '' })],
    ['renamed', (repo) => repo.git('mv', 'tests/conftest.py', 'tests/old.py')],
    ['left with another fixture', (repo) => repo.write({ 'tests/conftest.py': fixture('queue') })],
  ])('a conftest that is %s', async (_, change) => {
    expect((await sinceChange(PYTHON, change)).reported).toEqual(['tests/test_post.py']);
  });

  it('a base class', async () => {
    const files = {
      'Shop.Tests/Verified.cs':
        'public class Verified { [TearDown] public void Check() { Assert.That(Log.Errors, Is.Empty); } }',
      'Shop.Tests/CartTests.cs':
        'public class CartTests : Verified { [Test] public void Adds() { new Cart().Add(1); } }',
      'Shop.Tests/MailTests.cs':
        'public class MailTests { [Test] public void Sends() { Assert.That(Mail.Send(), Is.True); } }',
    };
    const { reported } = await sinceChange(files, (repo) => repo.remove('Shop.Tests/Verified.cs'));
    expect(reported).toEqual(['Shop.Tests/CartTests.cs']);
  });

  it.each(['./hooks', './hooks/index.js'])('a module imported as %s', async (specifier) => {
    const files = {
      'test/hooks/index.js': 'afterEach(() => {});',
      'test/a.test.js': `import '${specifier}';\n${SOUND}`,
    };
    expect((await sinceChange(files, (repo) => repo.remove('test/hooks'))).reported).toEqual(['test/a.test.js']);
  });
});

it('reports nothing for a change to production code, a manifest or an unused helper', async () => {
  const files = { ...PYTHON, 'sum.js': 'export const sum = 1;', 'package.json': '{}', 'tests/unused.py': 'x = 1' };
  const result = await sinceChange(files, (repo) => {
    repo.write({ 'sum.js': 'export const sum = 2;', 'package.json': '{"version":"2.0.0"}' });
    repo.remove('tests/unused.py');
  });
  expect(result).toEqual({ reported: [], removed: [], warnings: [] });
});

it('follows symlinks to an edited target', async () => {
  const repo = makeRepo({ 'other.test.js': SOUND, 'shared/cases.js': SOUND });
  symlinkSync('shared/cases.js', join(repo.root, 'middle.js'));
  symlinkSync('middle.js', join(repo.root, 'a.test.js'));
  repo.commit();
  expect((await since(repo.root)).reported).toEqual([]);
  repo.write({ 'shared/cases.js': `${SOUND}it('more', () => {});\n` });
  expect((await since(repo.root)).reported).toEqual(['a.test.js']);
});

it('names deleted and emptied test files, and no helper', async () => {
  const repo = makeRepo(
    { 'a.test.js': SOUND, 'b.test.js': SOUND, 'c.test.js': SOUND, 'test/help.js': '1' },
    { commit: true },
  );
  repo.remove('a.test.js');
  repo.remove('test');
  repo.commit();
  repo.write({ 'b.test.js': '// Later.\n' });
  expect(await since(repo.root, 'HEAD~1')).toMatchObject({ reported: [], removed: ['a.test.js', 'b.test.js'] });
});

describe('in a partial clone', () => {
  function cloneWith(filter: string) {
    const origin = makeRepo({ ...PYTHON, 'other.test.js': SOUND }, { commit: true });
    origin.remove('tests/conftest.py');
    origin.commit();
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const clone = makeRepo({}, { git: false });
    clone.git('clone', `--filter=${filter}`, `file://${origin.root}`, '.');
    return clone;
  }
  const follow = (clone: Repo, message: string) => clone.git(...(/"git (.*?)"/.exec(message)?.[1].split(' ') ?? []));
  const EXACT = { reported: ['tests/test_post.py'], removed: [], warnings: [] };

  it('without blobs, reports all that may be affected, and names a remedy that works', async () => {
    const clone = cloneWith('blob:none');
    const { reported, warnings } = await since(clone.root, 'HEAD~1');
    expect(reported).toEqual(['tests/test_post.py', 'tests/test_sum.py']);
    follow(clone, warnings[0]);
    expect(await since(clone.root, 'HEAD~1')).toEqual(EXACT);
  });

  it('without trees, stops with a remedy that works', async () => {
    const clone = cloneWith('tree:0');
    follow(clone, await since(clone.root, 'HEAD~1').then(String, (error) => error.message));
    expect(await since(clone.root, 'HEAD~1')).toEqual(EXACT);
  });
});

it("reports a file that the runner's changed settings bring in", async () => {
  const files = { ...PYTHON, 'pytest.ini': '[pytest]\n', 'tests/check_tax.py': 'def check_tax():\n    tax(1)\n' };
  const settings = '[pytest]\npython_files = test_*.py check_*.py\npython_functions = test check\n';
  const { reported } = await sinceChange(files, (repo) => repo.write({ 'pytest.ini': settings }));
  expect(reported).toEqual(['tests/check_tax.py']);
});

it('does not report inherited tests when nothing of theirs changed', async () => {
  const files = {
    'tests/shared.py': 'class Contract:\n    def test_size(self):\n        assert self.make().size == 0\n',
    'tests/test_box.py': 'from shared import Contract\n\nclass TestBox(Contract):\n    pass\n',
  };
  expect((await sinceChange(files, (repo) => repo.write({ 'notes.md': '' }))).reported).toEqual([]);
});
