import { describe, expect, it } from 'vitest';
import { seeded } from '../support/seeded.js';
import { file, judged, range } from './builders.js';

const withLines = (path, lineHashes, record = {}) => file(path, {}, { lineHashes, ...record });

describe('duplicates', () => {
  it('each name another copy', async () => {
    const copies = ['c', 'a', 'b'].map((path) => withLines(path, [1], { contentHash: 'same' }));
    const { rows } = await judged([...copies, withLines('d', [1])]);
    expect(rows.map((row) => [row.file, row.duplicateOf, row.finding])).toEqual([
      ['a', 'b', 'duplicate'],
      ['b', 'a', 'duplicate'],
      ['c', 'a', 'duplicate'],
      ['d', null, 'clean'],
    ]);
  });

  it('are found among files that are left out of the report', async () => {
    const { rows, summary } = await judged([file('a'), file('b', {}, { contentHash: 'a', reported: false })]);
    expect(rows.map((row) => [row.file, row.duplicateOf])).toEqual([['a', 'b']]);
    expect(summary.files).toBe(1);
  });
});

describe('similarity', () => {
  it("is the share of a file's own distinct lines, from a half", async () => {
    const { byFile } = await judged([
      withLines('part', [...range(0, 9), 0, 0, -1]),
      withLines('half', [...range(50, 10), ...range(200, 10)]),
      withLines('under', [...range(70, 10), ...range(300, 11)]),
      withLines('whole', range(0, 100)),
    ]);
    expect(byFile.part).toMatchObject({ similarTo: { file: 'whole', share: 0.9 }, finding: 'overlapping-tests' });
    expect(byFile.half.similarTo).toEqual({ file: 'whole', share: 0.5 });
    expect([byFile.under.similarTo, byFile.whole.similarTo]).toEqual([null, null]);
  });

  it("leaves out a suite's idiom, unless little else is left", async () => {
    const suite = (files, own) =>
      range(0, files).map((i) => withLines(`f${i}`, [...range(0, 16), ...range(100 * (i + 1), own)]));
    const findingOf = async (files) => (await judged(files)).byFile.f0.finding;
    expect(await findingOf(suite(4, 4))).toBe('review');
    expect(await findingOf(suite(5, 4))).toBe('clean');
    expect(await findingOf(suite(5, 1))).toBe('overlapping-tests');
  });

  it('needs eight distinct lines', async () => {
    const { byFile } = await judged([
      withLines('seven', [...range(0, 7), 0]),
      withLines('eight', range(0, 8)),
      withLines('all', range(0, 30)),
    ]);
    expect([byFile.seven.similarTo, byFile.eight.similarTo]).toEqual([null, { file: 'all', share: 1 }]);
  });

  it('finds the partner when the rarest lines lead elsewhere', async () => {
    const { byFile } = await judged([
      withLines('a', range(0, 400)),
      withLines('decoy', range(0, 40)),
      withLines('b', range(40, 360)),
      withLines('c', range(40, 360)),
    ]);
    expect(byFile.a.similarTo).toEqual({ file: 'b', share: 0.9 });
  });

  it('finds a small partner among larger files that each hold a few of its lines', async () => {
    const crowd = range(0, 150).map((i) =>
      withLines(`big${i}`, [...range(4 * (i % 3), 4), ...range(100 * (i + 1), 30)]),
    );
    const { byFile } = await judged([...crowd, withLines('a', range(0, 12)), withLines('b', range(0, 11))]);
    expect(byFile.a.similarTo).toEqual({ file: 'b', share: 11 / 12 });
  });

  it('agrees with comparing all pairs, in whatever order the files come', async () => {
    const random = seeded(7);
    const files = range(0, 300).map((i) => {
      const family = range(1000 * (1 + (i % 75)), 150).filter(() => random(10) > 0);
      return withLines(`f${i}`, [...range(0, 15), ...family, ...range(100_000 + 200 * i, random(200))]);
    });
    const { rows, byFile } = await judged(files);
    const sets = files.map(({ lineHashes }) => new Set(lineHashes));
    const best = files.map(({ lineHashes }, i) => {
      const peculiar = lineHashes.filter((hash) => sets.filter((set) => set.has(hash)).length < 5);
      const shareOf = (lines, set) => lines.filter((hash) => set.has(hash)).length / lineHashes.length;
      const others = sets.filter((_, j) => j !== i);
      const share = Math.max(
        ...others.map((set) => shareOf(shareOf(lineHashes, set) >= 0.9 ? lineHashes : peculiar, set)),
      );
      return share >= 0.5 ? share : undefined;
    });
    expect(files.map((_, i) => byFile[`f${i}`].similarTo?.share)).toEqual(best);
    expect((await judged(files.toReversed())).rows).toEqual(rows);
  });
});

describe('repeated setup', () => {
  const pasted = (block, copies) =>
    range(1, copies).map((i) => withLines(`f${i}`, [-i, ...block, ...range(1000 * i, 40)]));

  it.each([
    [6, 3, 6],
    [5, 3, 0],
    [6, 2, 0],
    [20, 44, 20],
  ])('of %i lines in %i files counts as %i lines', async (length, copies, lines) => {
    const { rows, summary } = await judged(pasted(range(0, length), copies));
    const files = lines && copies;
    expect(rows[0]).toMatchObject({ sharedHarnessLines: lines, sharedHarnessFiles: files, similarTo: null });
    expect(summary).toMatchObject({ sharedHarnessLines: lines * copies, sharedHarnessFiles: files });
  });

  it('counts files, not repeats within one', async () => {
    const block = range(0, 6);
    const { summary } = await judged([withLines('a', [...block, ...block, ...block]), withLines('b', block)]);
    expect(summary.sharedHarnessLines).toBe(0);
  });
});
