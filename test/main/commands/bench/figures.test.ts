import { expect, test } from 'vitest';
import { runBench } from '../../../../src/main/commands/bench/with-bench.js';
import { rank } from '../../../../src/main/pipeline/library.js';
import { spearman } from '../../../../src/store/index.js';
import { report } from '../../evidence/mutation/builders.js';
import { makeBench, PARTS, shopReport } from './shop.js';

test('gives the figures of each case, signed so that a right prediction is positive', async () => {
  const ratings = [10, 30, 20, 40, null, 50].map((rating, part) => ({ file: `src/part${part}.test.js`, rating }));
  const { manifest, entry, list } = makeBench(
    {},
    { 'reads.json': JSON.stringify(ratings), 'wrong.json': JSON.stringify(shopReport([5, 6, 7, 8, 9, 10])) },
  );
  list({ ...entry, reads: 'reads.json' }, { ...entry, name: 'inverted', mutation: 'wrong.json' });
  const [shop, inverted] = await runBench(manifest);

  expect(shop).toMatchObject({
    name: 'shop',
    files: 6,
    filesWithOwn: 6,
    units: 6,
    unitsInReport: 6,
    unitsMatched: 6,
    fileOwn: 1,
    fileAll: 1,
    unit: 1,
    flaggedUnits: 0,
    flaggedUnitKill: null,
    cleanUnits: 6,
    cleanUnitKill: 0.75,
    byFinding: { clean: { n: 6, killRate: 0.75 } },
    byUnitFinding: { clean: { n: 6, killRate: 0.75 } },
    readRho: 0.9,
    readsUsed: 5,
    join: { mutants: 60, killed: 45, survivedCovered: 15, noCoverage: 0, tests: 6, matchedUnits: 6 },
    baselines: { score: { killRate: { n: 6, rho: 1 } }, assertions: { killRate: { n: 6, rho: null } } },
  });
  // No other test covers the same mutants, so no test has any lift.
  expect(shop.strength.killLift).toEqual({ n: 6, rho: null, interval: null });
  expect(inverted).toMatchObject({ name: 'inverted', fileOwn: -1, fileAll: -1, unit: -1, readRho: null, readsUsed: 0 });
});

test('correlates the strength that a scan gives', async () => {
  const kills = [10, 7, 9, 8, 4, 5];
  const { manifest, shop } = makeBench({}, { 'shop.json': JSON.stringify(shopReport(kills)) });
  const rows = (await rank({ root: shop.root })).sort((a, b) => a.file.localeCompare(b.file));
  const expected = spearman(rows.map(({ units }, part) => [units[0].strength, kills[part]]));
  const [{ strength }] = await runBench(manifest);
  const { n, rho, interval } = strength.killRate;
  expect([n, rho]).toEqual([6, expected]);
  expect([interval[0] < rho, rho < interval[1]]).toEqual([true, true]);
});

test('keeps tests apart within a file, and leaves out those with few mutants or shared figures', async () => {
  const source = `
    test('calls', () => { const spy = vi.fn(); run(spy); expect(spy).toHaveBeenCalled(); });
    test('one', () => { expect(run(1)).toBe(2); });
    test('two', () => { expect(run(1)).toBe(2); expect(run(2)).toBe(3); });
    test('three', () => { expect(run(1)).toBe(2); expect(run(2)).toBe(3); expect(run(3)).toBe(4); });
    test('few', () => { expect(run(4)).toBe(5); });
    test('twin', () => { expect(run(5)).toBe(6); });
    test('twin', () => { expect(run(6)).toBe(7); });
    test('unreported', () => { expect(run(7)).toBe(8); });`;
  const covering = [0, 1, 2, 3, 5];
  const mutants = [[1, 2, 3], [2, 3], [3], [], []].map((killers, i) => [i < 4 ? [...covering, 4] : covering, killers]);
  const tests = { 'run.test.js': ['calls', 'one', 'two', 'three', 'few', 'twin'] };
  const { manifest, shop } = makeBench({}, { 'shop.json': JSON.stringify(report(tests, { 'run.js': mutants })) });
  shop.write({ 'run.test.js': source });

  const [result] = await runBench(manifest);
  expect(result).toMatchObject({
    units: PARTS.length + 8,
    unitsInReport: 8,
    unitsMatched: 7,
    fileAll: null,
    flaggedUnits: 1,
    flaggedUnitKill: 0,
    cleanUnits: 3,
    cleanUnitKill: 0.4,
    byUnitFinding: { 'restates-implementation': { n: 1, killRate: 0 }, clean: { n: 3, killRate: 0.4 } },
  });
  expect(result.baselines.assertions.killLift).toEqual({ n: 4, rho: expect.closeTo(3 / Math.sqrt(10), 9) });
});
