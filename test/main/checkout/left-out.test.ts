import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openCheckout } from '../../../src/main/checkout/checkout.js';
import { findTestFiles } from '../../../src/main/checkout/test-files.js';
import { leftOutLines } from '../../../src/main/output/left-out.js';
import { makeRepo } from '../../support/repo.js';

const find = async (root: string, patterns: string[] = []) => findTestFiles(await openCheckout(root), { patterns });
const leftOut = async (root: string, patterns?: string[]) =>
  (await find(root, patterns)).leftOut.map(({ reason, path, files }) => `${reason} ${path} ${files}`);

describe('what is left out', () => {
  it('counts the possible tests behind each exclude', async () => {
    const { root } = makeRepo({ 'old/a.test.js': '', 'old/b.test.js': '', 'old/main.js': '', 'c.test.js': '' });
    expect((await find(root, [':!old', ':!nothing'])).leftOut).toEqual([
      { path: 'old', reason: 'excluded', files: 2, paths: ['old/a.test.js', 'old/b.test.js'] },
    ]);
  });

  it("names the tests that the runner's settings leave out, and not their helpers", async () => {
    const test = 'def test_a():\n    pass\n';
    const { root } = makeRepo({
      'pytest.ini': '[pytest]\nnorecursedirs = old\n',
      'tests/test_a.py': test,
      'tests/old/test_b.py': test,
      'tests/old/test_c.py': test,
      'tests/old/data.py': 'ROWS = []',
    });
    expect(await leftOut(root)).toEqual(['runner tests/old/ 2']);
  });

  it('names submodules, checked out or not, and nested repositories', async () => {
    const library = makeRepo({ 'a.test.js': '', 'a.js': '' }, { commit: true });
    const repo = makeRepo();
    for (const name of ['here', 'absent'])
      repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, name);
    repo.commit();
    repo.git('submodule', 'deinit', 'absent');
    repo.git('clone', library.root, 'nested');
    expect(await leftOut(repo.root)).toEqual(['repository nested/ 1', 'submodule absent/ null', 'submodule here/ 1']);
  });

  it('groups sparse paths by the highest absent folder, and does not take a deleted file for one', async () => {
    const paths = ['p/in/a.test.js', 'p/in/gone.test.js', 'p/out/x/b.test.js', 'p/out/c.test.js', 'docs/a.md'];
    const repo = makeRepo(Object.fromEntries(paths.map((path) => [path, ''])), { commit: true });
    repo.git('sparse-checkout', 'set', 'p/in');
    repo.remove('p/in/gone.test.js');
    expect(await leftOut(repo.root)).toEqual(['sparse docs/ 0', 'sparse p/out/ 2']);
    expect(await leftOut(join(repo.root, 'p'))).toEqual(['sparse out/ 2']);
    expect(leftOutLines((await find(repo.root)).leftOut)).toEqual([
      'Left out (outside the sparse checkout): p/out/ (2 possible test files)',
    ]);
  });

  it.each([true, false])('names a linked folder only if it lies outside the root (git: %s)', async (git) => {
    const { root } = makeRepo({ 'app/src/a.test.js': '', 'shared/b.test.js': '' }, { git });
    symlinkSync(makeRepo({ 'c.test.js': '' }, { git: false }).root, join(root, 'app/far'));
    symlinkSync('../shared', join(root, 'app/near'));
    expect(await leftOut(root)).toEqual(['link app/far/ null']);
    expect(await leftOut(join(root, 'app'))).toEqual(['link far/ null', `link near/ ${git ? 1 : null}`]);
  });

  it('names a link inside the root if only its path says that the files are tests', async () => {
    const { root } = makeRepo({ 'checks/a.js': '', 'checks/b.test.js': '' });
    symlinkSync('checks', join(root, 'test'));
    expect(await leftOut(root)).toEqual(['link test/ 1']);
  });

  it('takes one line for any number of folders', () => {
    const entries = Array.from({ length: 900 }, (_, index) => ({
      path: `p${index}/`,
      reason: 'fixtures' as const,
      files: 2,
    }));
    expect(leftOutLines(entries)).toEqual([
      'Left out (fixtures): p0/, p1/, p2/, p3/, p4/ and 895 more (1800 possible test files)',
    ]);
  });
});

describe('a format that no front end reads', () => {
  const unsupported = async (path: string, text: string) =>
    (await find(makeRepo({ [path]: text }, { git: false }).root)).unsupported.map(({ file }) => file);

  it.each([
    ['test/cart.coffee', "describe 'cart', ->\n  it 'adds', ->\n    add()\n"],
    ['cart.spec.civet', "scenario 'adds', ->\n  expect(add()).toBe 1\n"],
    ['src/cart.test.es6', "test('adds', () => {});"],
    ['src/Cart.spec.vue', "<script>\r\nit('adds', () => {});\r\n</script>"],
    ['cart.test.newlang', "it('adds', () => {});"],
    ['test/index.html', "<script>QUnit.test('adds', () => {});</script>"],
    ['ShopTests/CartTests.m', '- (void)testAdds {\n}'],
    ['Shop.Tests/Cart.fs', '[<Fact>]\nlet adds () = ()'],
    ['Shop.Tests/Cart.vb', '<TestMethod()>\nPublic Sub Adds()'],
    ['features/cart.feature', 'Feature: Cart\n  Scenario: Adding\n'],
    ['cli.bats', '@test "adds" {\n}'],
    ['cart_test.go', 'func TestAdds(t *testing.T) {}'],
    ['src/lib.rs', 'mod tests {\n    #[test]\n    fn adds() {}\n}'],
    ['src/test/java/com/example/CartTest.java', 'class CartTest {\n  @Test void adds() {}\n}'],
    ['spec/cart_spec.rb', "describe Cart do\n  it 'adds' do\n  end\nend"],
  ])('is unread in %s', async (path, text) => {
    expect(await unsupported(path, text)).toEqual([path]);
  });

  it.each([
    ['test/helper.coffee', "exports.check = (x) -> expect(/a/.test('a')).toBe x\n"],
    ['test/Button.test.svelte', '<script>export let label;</script><p>test (it works)</p>'],
    ['test/__snapshots__/a.test.js.snap', "it('adds', () => {});"],
    ['notes.test.md', "it('adds', () => {});"],
    ['test/run-test.sh', 'test -f a && test "$b" = c'],
    ['main_test.go', 'func TestMain(m *testing.M) {}'],
    ['src/lib.rs', 'fn add() {}'],
    ['test/report.html', "<pre>\nit('adds', () => {});\n</pre><script>a();it('b')</script>"],
    ['spec/spec_helper.rb', 'RSpec.configure do |config|\nend'],
    ['src/Guide.vue', "<pre>\nit('adds', () => {});\n</pre>"],
  ])('is no test in %s', async (path, text) => {
    expect(await unsupported(path, text)).toEqual([]);
  });

  it('is left out when excluded, among fixtures or in an example', async () => {
    const go = 'func TestAdds(t *testing.T) {}';
    const { root } = makeRepo({ 'a_test.go': go, 'test/fixtures/b_test.go': go, 'examples/go/c_test.go': go });
    expect((await find(root, [':!a_test.go'])).unsupported).toEqual([]);
    expect(await leftOut(root, [':!a_test.go'])).toEqual([
      'excluded a_test.go 1',
      'fixtures test/fixtures/ 1',
      'language examples/go/c_test.go 1',
    ]);
  });
});
