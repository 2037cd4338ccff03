import { Readable } from 'node:stream';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { makeRepo } from '../../../support/repo.js';
import { CART, changed, review, reviewJson } from './support.js';

const TITLE = 'a | <b> @team [x](y) ##[error]z\\n::warning::w';
const FILE = 'app/test/café, #1.test.js';
const HELPER = 'app/test/helper.js';

const BEFORE = `import { total } from '../src/cart.js';
import { isFive } from './helper.js';
it('${TITLE}', () => {
  const sum = total([2, 3]);
  expect(sum).toBe(5);
});
it('adds one', () => isFive(total([5])));
it('adds two', () => isFive(total([1, 4])));
it('adds none', () => {
  total([]);
  expect(total([])).toBe(0);
});
`;
const helper = (matcher: string) => `export function isFive(sum) {\n  expect(sum).${matcher};\n}\n`;

let root: string;
beforeAll(() => {
  const before = {
    'app/src/cart.js': CART,
    [FILE]: BEFORE,
    [HELPER]: helper('toBe(5)'),
    'app/test/gone.test.js':
      "import { total } from '../src/cart.js';\nit('is gone', () => expect(total('a')).toBeNaN());\n",
  };
  ({ root } = changed(before, {
    [FILE]: BEFORE.replace('toBe(5)', 'toBeDefined()').replace('  expect(total([])).toBe(0);\n', ''),
    [HELPER]: helper('toBeTruthy()'),
    'app/test/gone.test.js': null,
  }));
});

test('JSON has the outcome, the summary and each change, with paths from the root', async () => {
  const { outcome, summary, changes } = await reviewJson(root, '--root', 'app');
  expect(outcome).toBe('failed');
  expect(summary).toEqual({
    scope: 'suite',
    files: 2,
    before: { tests: 5, cannotFail: 0, skipped: 0 },
    after: { tests: 4, cannotFail: 1, skipped: 0 },
  });
  expect(changes.map(({ kind, line }) => `${line} ${kind}`)).toEqual([
    '5 weakened',
    '7 weakened',
    '8 weakened',
    '9 cannot-fail',
    '2 removed',
  ]);
  expect(changes[0]).toMatchObject({
    file: 'test/café, #1.test.js',
    test: expect.stringContaining('a | <b>'),
    gates: true,
    message: expect.stringContaining('`expect(sum).toBe(5)` is now `expect(sum).toBeDefined()`'),
    before: 'expect(sum).toBe(5)',
    after: 'expect(sum).toBeDefined()',
  });
});

test('text shows before and after, ends with the verdict, and holds no log command', async () => {
  const { status, stdout } = await review(root, '--check');
  expect(status).toBe(1);
  expect(stdout).toContain('  before  expect(sum).toBe(5)\n  after   expect(sum).toBeDefined()\n');
  expect(stdout).toMatch(/^cannot fail +0 +1 +\+1$/m);
  expect(stdout).toMatch(/4 gating changes and 1 other\.\n$/);
  expect(stdout).not.toMatch(/##\[|^\s*::/m);
});

test('Markdown keeps a title as text in its cell', async () => {
  const { status, stdout } = await review(root, '--format', 'markdown');
  expect(status).toBe(0);
  expect(stdout).toContain(
    `| **weakened** (gates) | \`${FILE}:5\` | a \\| &lt;b> @&#8203;team \\[x\\](y) ##\\[error\\]z`,
  );
  expect(stdout).toContain('<br>before: `expect(sum).toBe(5)`<br>after: `expect(sum).toBeDefined()` |');
  expect(stdout).toContain('| tests | 5 | 4 | -1 |');
});

test('annotations are on changed lines, once for a helper that many tests use', async () => {
  const { stdout } = await review(root, '--format', 'github', '--root', 'app');
  expect(stdout.match(/^::.*?(?=::)/gm)).toEqual([
    '::error file=app/test/café%2C #1.test.js,line=5,title=useless%3A weakened',
    '::error file=app/test/helper.js,line=2,title=useless%3A weakened',
    '::error file=app/test/café%2C #1.test.js,line=11,title=useless%3A cannot-fail',
    '::warning title=useless%3A removed',
  ]);
  expect(stdout).toContain('The same goes for 1 other test.');
  expect(stdout).not.toContain('##[');
});

test('SARIF has one changed line for each result, and names a deleted file in a notification', async () => {
  const [run] = JSON.parse((await review(root, '--format', 'sarif')).stdout).runs;
  const places = run.results.map(({ ruleId, locations: [{ physicalLocation: at }] }) => [
    ruleId,
    at.artifactLocation.uri,
    at.region.startLine,
    at.region.endLine,
  ]);
  expect(places).toEqual([
    ['weakened', 'app/test/caf%C3%A9%2C%20%231.test.js', 5, 5],
    ['weakened', HELPER, 2, 2],
    ['cannot-fail', 'app/test/caf%C3%A9%2C%20%231.test.js', 11, 11],
  ]);
  expect(run.results[0].message.text).toContain('\\[x\\](y)');
  expect(run.invocations[0].toolExecutionNotifications[1].message.text).toContain('app/test/gone.test.js:2');
});

function stopHook(cwd: string, input: object) {
  const stdin = vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([JSON.stringify(input)]));
  onTestFinished(() => stdin.mockRestore());
  return review(cwd, '--stop-hook');
}

test('the stop hook sends the agent back once, with what to repair', async () => {
  const first = await stopHook(root, { stop_hook_active: false });
  expect(first.status).toBe(0);
  expect(JSON.parse(first.stdout)).toEqual({
    decision: 'block',
    reason: expect.stringMatching(/test\.js:5 \(weakened\).*toBeDefined\(\).*Restore the check/),
  });
  const second = await stopHook(root, { stop_hook_active: true });
  expect(JSON.parse(second.stdout)).toEqual({ systemMessage: expect.stringContaining('found 4 problems') });
});

test('the stop hook does not hold the agent for an error of its own', async () => {
  expect(await stopHook(makeRepo().root, {})).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('no commit yet'),
  });
});
