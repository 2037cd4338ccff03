import { describe, expect, it, onTestFinished } from 'vitest';
import { InputError } from '../../src/shared/errors.js';
import { FINDING_ORDER } from '../../src/shared/rows.js';
import { openStore } from '../../src/store/index.js';
import { WEIGHTS } from '../../src/store/score/weights.js';
import { BARE_CALL, file, judged, repo, unit } from './builders.js';

async function open() {
  const store = await openStore();
  onTestFinished(() => store.close());
  return store;
}

const paths = (rows) => rows.map((row) => row.file);

describe('rows', () => {
  it('come worst first and then by path, with tests in source order', async () => {
    const units = [unit({ name: 'first' }), unit({ name: 'second', ...BARE_CALL }), unit({ name: 'third' })];
    const { rows } = await judged([file('b'), file('c', { weakExpects: 50, units }), file('a')]);
    expect(paths(rows)).toEqual(['c', 'a', 'b']);
    expect(rows[0].units.map((test) => test.name)).toEqual(['first', 'second', 'third']);
  });

  it('give back every signal and add only the verdict', async () => {
    const test = unit({ file: 'a', name: "it's 🙂\n|", staticCases: null, durationMs: 0.25, features: null });
    const record = file('a', { source: 'é.ts', testCommits: 3, units: [test] });
    const { rows } = await judged([record]);
    const verdict = {
      score: expect.any(Number),
      reasons: expect.any(Array),
      finding: 'clean',
      components: expect.any(Object),
      strength: null,
      strengthCauses: [],
    };
    expect(rows).toStrictEqual([{ ...record.signals, ...verdict, units: [{ ...test, ...verdict, cannotFail: null }] }]);
  });
});

describe('the summary', () => {
  it('totals files and tests', async () => {
    const units = [unit({ staticCases: 4 }), unit({ staticCases: 0 }), unit({ staticCases: null, ...BARE_CALL })];
    const { summary } = await judged([
      file('a', { units }),
      file('b', { weakExpects: 50, mocks: 2, moduleMocks: 2 }),
      file('c', { standalone: true, tests: 0, expects: 0, lines: 200 }),
    ]);
    expect(summary).toEqual({
      files: 3,
      standaloneFiles: 1,
      lines: 400,
      tests: 20,
      expects: 200,
      weakExpects: 50,
      mocks: 2,
      moduleMocks: 2,
      findings: { ...Object.fromEntries(FINDING_ORDER.map((finding) => [finding, 0])), review: 1, clean: 2 },
      median: 2.2,
      p90: 7.8,
      sharedHarnessLines: 0,
      sharedHarnessFiles: 0,
      units: 3,
      flaggedUnits: 1,
      staticCaseExpansion: 3,
      dynamicCaseSites: 1,
    });
  });

  it('is all zeros for a repository without tests', async () => {
    const { rows, summary } = await judged([]);
    const { findings, ...totals } = summary;
    expect(rows).toEqual([]);
    expect(new Set([...Object.values(totals), ...Object.values(findings)])).toEqual(new Set([0]));
  });
});

describe('repositories', () => {
  it('are not compared with one another, even when calls overlap', async () => {
    const store = await open();
    await Promise.all([store.load(repo([file('a')], 'one')), store.load(repo([file('a'), file('b')], "two's"))]);
    const [one, two] = await Promise.all([store.rows('one'), store.rows("two's")]);
    expect([paths(one), paths(two)]).toEqual([['a'], ['a', 'b']]);
    expect(two[0]).toEqual(one[0]);
    expect(one[0].duplicateOf).toBeNull();
  });

  it('are replaced by a second load, unless it fails', async () => {
    const store = await open();
    await store.load(repo([file('a'), file('b')]));
    await store.rows('repo');
    await store.load(repo([file('b'), file('c')]));
    await expect(store.load(repo([file('d', { lines: 2 ** 40 })]))).rejects.toThrow();
    expect(paths(await store.rows('repo'))).toEqual(['b', 'c']);
  });
});

describe('weights', () => {
  const weak = file('a', { weakExpects: 100 });

  it('total 100', () => {
    expect(Object.values(WEIGHTS).reduce((a, b) => a + b)).toBe(100);
  });

  it('score stored signals again, scaled to 100', async () => {
    const store = await open();
    await store.load(repo([weak]));
    const scores = [];
    for (const weights of [{}, { weak: 24 }, { weak: 0 }, { weak: 1e9 }, {}]) {
      store.setWeights(weights);
      scores.push((await store.rows('repo'))[0].score);
    }
    expect(scores).toEqual([12.7, 22.1, 0.8, 100, 12.7]);
  });

  it('of 0 drop a reason, unless a finding may rest on it', async () => {
    const { byFile } = await judged([weak, file('b', { callExpects: 100 })], { weak: 0, tautology: 0 });
    expect(byFile.a.reasons).toEqual(['10 lines per test']);
    expect(byFile.b.reasons).toEqual(['10 lines per test', '100% of expects are "mock was called"']);
  });

  it.each([
    [{ speed: 1 }, '"speed" is not a component'],
    [{ weak: -1 }, 'weight of weak'],
    [{ cost: '3' }, 'weight of cost'],
    [Object.fromEntries(Object.keys(WEIGHTS).map((name) => [name, 0])), 'Every weight is 0'],
  ])('refuse %j', async (weights, message) => {
    const store = await open();
    expect(() => store.setWeights(weights)).toThrow(InputError);
    expect(() => store.setWeights(weights)).toThrow(message);
  });
});
