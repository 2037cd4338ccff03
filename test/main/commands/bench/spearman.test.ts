import { describe, expect, test } from 'vitest';
import { Database } from '../../../../src/store/database.js';
import { spearman } from '../../../../src/store/index.js';

const zip = (xs, ys) => xs.map((x, index) => [x, ys[index]]);

describe('spearman', () => {
  test("gives -29/165 for the IQ and television hours of Wikipedia's article on the coefficient", () => {
    const pairs = zip([106, 100, 86, 101, 99, 103, 97, 113, 112, 110], [7, 27, 2, 50, 28, 29, 20, 12, 6, 17]);
    expect(spearman(pairs)).toBeCloseTo(-29 / 165, 10);
  });

  test("gives 0.6 for Hollander and Wolfe's tuna, the example of R's cor.test", () => {
    const lightness = [44.4, 45.9, 41.9, 53.3, 44.7, 44.1, 50.7, 45.2, 60.1];
    expect(spearman(zip(lightness, [2.6, 3.1, 2.5, 5, 3.6, 4, 5.2, 2.8, 3.8]))).toBeCloseTo(0.6, 10);
  });

  test("averages tied ranks, as in the example of SciPy's spearmanr", () => {
    expect(spearman(zip([1, 2, 3, 4, 5], [5, 6, 7, 8, 7]))).toBeCloseTo(0.8207826816681233, 10);
  });

  test('agrees with the definition when both sides are full of ties', () => {
    const pairs = Array.from({ length: 200 }, (_, i) => [(i * 7) % 5, ((i * i) % 11) + ((i * 7) % 5)]);
    const centredRanks = (values) => values.map((v) => values.reduce((sum, other) => sum + Math.sign(v - other), 0));
    const [xs, ys] = [0, 1].map((side) => centredRanks(pairs.map((pair) => pair[side])));
    const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
    expect(spearman(pairs)).toBeCloseTo(dot(xs, ys) / Math.sqrt(dot(xs, xs) * dot(ys, ys)), 10);
  });

  test('tells fractions, and very large and very small numbers, apart', () => {
    expect(spearman(zip([1, 1.25, 1.5, 1e300, Number.POSITIVE_INFINITY], [5, 4, 1e-9, 1e-10, -3]))).toBe(-1);
  });

  test.each([
    ['no pairs', []],
    ['two pairs', zip([1, 2], [3, 4])],
    ['a side that never varies', zip([1, 2, 3], [4, 4, 4])],
  ])('is null for %s', (_, pairs) => {
    expect(spearman(pairs)).toBeNull();
  });

  test('refuses what is not a number', () => {
    expect(() => spearman(zip([1, 2, 3], [1, Number.NaN, 3]))).toThrow('the one at index 1');
  });
});

describe('spearman_interval', () => {
  /** Twelve files that disagree somewhat, each with `copies` equal tests. */
  async function intervalOf({ copies = 1, files = 12, seed = 1 }) {
    const database = await Database.start();
    try {
      await database.define('bench/spearman');
      const result = await database.connection.runAndReadAll(`
        with pairs as (
          select 'case' as series, file, file as x, file + (file * 7) % 9 as y
          from range(${files}) as f(file), range(${copies})
        )
        select rho, low, high from spearman('pairs') left join spearman_interval('pairs', seed := ${seed}) using (series)`);
      return result.getRowObjectsJS()[0];
    } finally {
      database.close();
    }
  }

  test('lies around the estimate, repeats exactly, and moves with the seed', async () => {
    const { rho, low, high } = await intervalOf({});
    expect([low < rho, rho < high, high <= 1]).toEqual([true, true, true]);
    expect(await intervalOf({})).toEqual({ rho, low, high });
    expect((await intervalOf({ seed: 2 })).low).not.toBe(low);
  });

  test('gains no confidence from many like tests in one file', async () => {
    const [lone, repeated] = [await intervalOf({}), await intervalOf({ copies: 20 })];
    expect(repeated.low).toBeCloseTo(lone.low, 9);
    expect(repeated.high).toBeCloseTo(lone.high, 9);
  });

  test('is unknown with four files', async () => {
    expect(await intervalOf({ files: 4, copies: 20 })).toMatchObject({ low: null, high: null });
  });
});
