import { beforeAll, describe, expect, test } from 'vitest';
import { analyzeTest, collectRepo, rank, score } from '../../src/index.js';
import { useless, uselessJson } from '../support/cli.js';
import { makeRepo } from '../support/repo.js';

const IMPORT = "import { add } from '../src/add.js';\n";
const sound = (n) => `test('adds ${n}', () => { expect(add(1, ${n})).toBe(${n + 1}); });\n`;
const hollow = (n) => `test('returns ${n}', () => { add(0, ${n}); });\n`;
const fileOf = (hollows, sounds) =>
  IMPORT +
  [hollow, sound].flatMap((write, i) => Array.from({ length: [hollows, sounds][i] }, (_, n) => write(n))).join('');

// Nearly every point that a test which can fail is able to get, so that it outscores those which cannot.
const MOCK_HEAVY = `${IMPORT}${[...'abcdefgh'].map((name) => `vi.mock('./${name}');`).join('\n')}
test('calls back', () => { const done = vi.fn(); add(done); expect(done).toHaveBeenCalled(); });
`;

const PROJECT = {
  'src/add.js': 'export const add = (a, b) => a + b;\n',
  'test/half.test.js': fileOf(1, 1),
  'test/three.test.js': fileOf(3, 10),
  'test/two.test.js': fileOf(2, 3),
  'test/mocks.test.js': MOCK_HEAVY,
  'test/spared.test.js': `${IMPORT}// cant-fail-ok: run for its timing\n${hollow(1)}test('is odd', () => { looksOdd(add(1, 2)); });\n`,
  'useless.config.json': '{"assertionNames": ["looksOdd"]}',
};

describe('a scan', () => {
  let [root, rows, byName] = ['', [], {}];
  beforeAll(async () => {
    ({ root } = makeRepo(PROJECT, { commit: true }));
    rows = await rank({ root });
    byName = Object.fromEntries(rows.map((row) => [row.file.match(/(\w+)\.test/)[1], row]));
  });

  test("gives a gated test the audit's message first, and full levels", async () => {
    const [finding] = JSON.parse((await useless(root, 'audit', '--format', 'json')).stdout).findings;
    const [gated, other] = byName.half.units;
    expect(gated).toMatchObject({
      finding: 'cannot-fail',
      reasons: [finding.message, '1 line per test'],
      components: { tautology: 1, weak: 1 },
      cannotFail: { rule: 'zero-assertion', message: finding.message },
    });
    expect(other).toMatchObject({ finding: 'clean', cannotFail: null });
  });

  test.each([
    ['half', 'cannot-fail', 1, '1 of 2 tests cannot fail (line 2)'],
    ['three', 'review', 0, '3 tests cannot fail (lines 2, 3, 4)'],
    ['two', 'clean', 0, '2 tests cannot fail (lines 2, 3)'],
  ])('finds a file with %s of its tests gated %s', (name, finding, level, reason) => {
    expect(byName[name]).toMatchObject({ finding, components: { tautology: level, weak: level } });
    expect(byName[name].reasons[0]).toBe(reason);
  });

  test('spares what the audit spares', () => {
    expect(byName.spared.units.map(({ finding }) => finding)).toEqual(['clean', 'clean']);
  });

  test('lists what cannot fail above a higher score', async () => {
    expect(rows.slice(0, 2)).toEqual([byName.half, byName.mocks]);
    expect(byName.mocks.score).toBeGreaterThan(byName.half.score);
    const { stdout } = await useless(root, '--per-test', '--top', '7');
    const findings = stdout.match(/(?<=^\| +[\d.]+ \| )[\w-]+/gm);
    expect(findings).toEqual([...Array(6).fill('cannot-fail'), 'restates-implementation']);
  });

  test('agrees with the command, and with the score of its own signals', async () => {
    expect((await uselessJson(root)).rows).toEqual(rows);
    const signals = JSON.parse(JSON.stringify(await collectRepo({ root })));
    expect(signals.map((file) => score(file))).toEqual(
      signals.map(({ file }) => rows.find((row) => row.file === file)),
    );
  });

  test('is explained by the lines of the gated test', async () => {
    const [entry] = JSON.parse((await useless(root, 'explain', 'test/half.test.js', '--format', 'json')).stdout);
    expect(entry.triggers).toEqual(['1 of 2 tests cannot fail (line 2) (threshold: 50% or more)']);
    expect(entry.components[0].terms).toMatchObject([{ term: 'cannot-fail', points: 40, lines: [[2, 2]] }]);
  });
});

test.each([
  ['no assertion', IMPORT + hollow(1), {}, 'cannot-fail'],
  ['a constant assertion', "test('adds', () => { expect(true).toBe(true); });", {}, 'cannot-fail'],
  ['an exemption', `// cant-fail-ok: timing\n${hollow(1)}`, {}, 'clean'],
  ['an assertion that the project names', hollow(1), { assertionNames: ['add'] }, 'clean'],
  ['a helper in another file', `import { add } from './helpers.js';\n${hollow(1)}`, {}, 'clean'],
])('a lone test with %s', (_, text, options, finding) => {
  expect(score(analyzeTest({ file: 'a.test.js', text, ...options })).units).toMatchObject([{ finding }]);
});
