import { beforeAll, expect, test } from 'vitest';
import { linesOf, scanned, termsOf } from './support.js';

/** Each `want:` comment names the terms that start on its line. */
const MARKED = `import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
vi.mock('./mailer.js'); // want: module-mocks
function expectSaved(save) {
  expect(save).toHaveBeenCalled(); // want: bare-calls weak
}
test('calls', () => {
  const save = vi.fn(); // want: stubs
  run(save);
  expectSaved(save);
  expect(save).toHaveBeenCalledWith(1); // want: exact-calls
  expect(run(save)).toBe(2);
});
test('pins', () => {
  expect(readFileSync('src/run.js', 'utf8')).toContain('export'); // want: repo-text
  expect(query()).toContain('SELECT id FROM orders'); // want: mocked-sql
  expect(digest()).toBe('${'ab12'.repeat(16)}'); // want: digests
  expect(routes()).toHaveLength(137); // want: counts
  expect(page()).toMatchSnapshot(); // want: snapshots
  expect(page()).toMatchInlineSnapshot('1'); // want: inline-snapshots
  expect(existsSync('src/old.js')).toBe(false); // want: deleted-files
});
test('surroundings', async () => {
  execSync('git status'); // want: git
  execSync('python3 tool.py'); // want: python
  await new Promise((done) => setTimeout(done, 500)); // want: waits
  expect(readFileSync(homedir() + '/data')).toBeDefined(); // want: machine-paths weak
});
test.skip('later', () => {}); // want: skipped
test.only('now', () => { expect(run()).toBe(1); }); // want: focused
test.skipIf(!existsSync('/Users/me/data'))('at my desk', () => { expect(run()).toBe(1); }); // want: machine-gates machine-paths
`;

const steps = (name, count) => Array.from({ length: count }, (_, step) => `  ${name}(${step});`).join('\n');
const withSetup = (name, own) => `import { open } from './db.js';

beforeEach(() => { // Comments do not count.
${steps('open', 6)}
});
test('${name}', () => {
${steps(name, own)}
  expect(${name}()).toBe(1);
});
`;

let scan: Awaited<ReturnType<typeof scanned>>;

beforeAll(async () => {
  scan = await scanned({
    'marked.test.js': MARKED,
    'saved.test.js': `\uFEFF${MARKED.replaceAll('\n', '\r\n')}`,
    'first.test.js': withSetup('first', 1),
    'second.test.js': withSetup('second', 20),
    'third.test.js': withSetup('third', 20),
    'test_price.py': `import pytest

@pytest.mark.parametrize("n", [1, 2])
def test_price(n):
    assert price(n) is not None
`,
    'test_video.py': `import shutil
import pytest

@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_cut():
    assert cut() == 1
`,
    'nested.test.js': `import test from 'node:test';
test('outer', async (t) => {
  await t.test('inner', () => {
    assert.equal(run(), 1);
  });
});
test('left', () => {}); test('right', () => {});
`,
  });
});

test.each(['marked.test.js', 'saved.test.js'])('the terms of %s point at their lines and at no others', (file) => {
  const wanted = MARKED.split('\n').flatMap((text, index) =>
    (text.split('// want: ')[1]?.split(' ') ?? []).map((term) => `${index + 1} ${term}`),
  );
  const found = termsOf(scan.explain(file))
    .filter(({ term }) => !['size', 'duplicate'].includes(term))
    .flatMap(({ term, lines }) => lines.map(([first]) => `${first} ${term}`));
  expect(found.sort()).toEqual(wanted.sort());
});

test('a test has the lines of its helpers and of module mocks, and none of other tests', () => {
  const entry = scan.explain('marked.test.js', 10);
  expect(linesOf(entry, 'weak')).toEqual([[6, 6]]);
  expect(linesOf(entry, 'module-mocks')).toEqual([[4, 4]]);
  expect(linesOf(entry, 'size')).toEqual([[8, 14]]);
  expect(linesOf(entry, 'digests')).toBeUndefined();
});

test('a gate points at its condition', () => {
  expect(linesOf(scan.explain('test_video.py'), 'dependency-gates')).toEqual([[4, 4]]);
});

test('a test has its own audit findings only', () => {
  const titlesAt = (line) => scan.explain('nested.test.js', line).audit.map((finding) => finding.test);
  expect(titlesAt(7)).toEqual(['left']);
  expect(titlesAt(4)).toEqual([]);
});

test('copied lines are found again, past imports and comments', () => {
  const entry = scan.explain('first.test.js');
  expect(linesOf(entry, 'harness')).toEqual([[3, 9]]);
  expect(linesOf(entry, 'similar')).toEqual([[3, 9]]);
});

test('the points of every file and test add up to its score, and its finding has a trigger', () => {
  const entries = scan.rows.flatMap(({ file, units }) =>
    [undefined, ...units.map(({ line }) => line)].map((line) => scan.explain(file, line)),
  );
  const tenths = (parts) => parts.reduce((sum, { points }) => sum + Math.round(points * 10), 0);
  expect(entries.length).toBeGreaterThan(20);
  for (const entry of entries) {
    expect(tenths(entry.components)).toBe(Math.round(entry.score * 10));
    expect(tenths(termsOf(entry))).toBe(Math.round(entry.score * 10));
    expect(entry.triggers.length > 0).toBe(entry.finding !== 'clean');
  }
});

test.each([
  ['test_price.py', 3, ['test_price']],
  ['test_price.py', 5, ['test_price']],
  ['nested.test.js', 4, ['outer inner']],
  ['nested.test.js', 6, ['outer']],
  ['nested.test.js', 7, ['left', 'right']],
])('%s:%i selects %j', (file, line, titles) => {
  expect(scan.all(file, line).map((entry) => entry.test)).toEqual(titles);
});

test.each([
  [2, 'test_price.py:2 is in no test. The nearest is at line 4, "test_price".'],
  [0, 'test_price.py has 5 lines, so no line 0.'],
  [99, 'test_price.py has 5 lines, so no line 99.'],
])('line %i is refused with a hint', (line, message) => {
  expect(() => scan.all('test_price.py', line)).toThrow(message);
});
