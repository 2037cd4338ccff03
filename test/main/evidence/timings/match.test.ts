import { describe, expect, it } from 'vitest';
import { matchTimings } from '../../../../src/main/evidence/timings/match.js';

const unitOf = (title: string) => ({
  name: title.split(' ').at(-1),
  fullName: title,
  titlePattern: title.includes('.*') ? title : undefined,
});

/** A group whose cases take 1, 2, 4... milliseconds, so that a sum shows which of them it holds. */
const group = (file: string | null, ...titles: string[]) => ({
  file,
  cases: titles.map((title, index) => ({
    fullNames: [title],
    name: title.split(' ').at(-1),
    timing: { durationMs: 2 ** index, failed: false },
  })),
});

function match(repo: Record<string, string[]>, groups, prefix = '') {
  const checkout = { top: '/home/app', prefix, files: new Set(Object.keys(repo)) };
  const scanned = Object.entries(repo).filter(([file]) => file.startsWith(prefix));
  const files = scanned.map(([file, titles]) => ({ file, units: titles.map(unitOf) }));
  const matched = matchTimings({ groups }, checkout, files);
  return {
    files: Object.fromEntries([...matched.files].map(([file, { durationMs }]) => [file, durationMs])),
    units: [...matched.units.values()].flat().map((timing) => timing?.durationMs ?? null),
    unmatched: matched.unmatched,
  };
}

describe('paths', () => {
  const twins = { 'p/a/test/é x.test.ts': ['same'], 'p/b/test/é x.test.ts': ['same'] };

  it.each([
    '/home/app/p/a/test/é x.test.ts',
    '/ci/work/p/a/test/é x.test.ts',
    'D:\\work\\P\\A\\Test\\é x.test.ts',
    'file:///D:/work/p/a/test/%C3%A9%20x.test.ts',
    './a/test/e\u0301 x.test.ts',
    '/ci/work/build/a/test/é x.test.js',
  ])('finds %s', (path) => {
    expect(match(twins, [group(path, 'same')]).files).toEqual({ 'p/a/test/é x.test.ts': 1 });
  });

  it('never guesses between two packages', () => {
    expect(match(twins, [group('test/é x.test.ts', 'same')])).toEqual({ files: {}, units: [], unmatched: 1 });
  });

  it('reads a path from the root first', () => {
    expect(match(twins, [group('/app/test/é x.test.ts', 'same')], 'p/b/').files).toEqual({ 'p/b/test/é x.test.ts': 1 });
  });

  it('keeps a report on another package off the scanned one', () => {
    expect(match(twins, [group('/ci/p/a/test/é x.test.ts', 'same')], 'p/b/').unmatched).toBe(1);
  });

  it('tells packages apart by their titles', () => {
    const repo = { 'a/x.test.js': ['one'], 'b/x.test.js': ['two', 'three'] };
    const { files } = match(repo, [group('x.test.js', 'one'), group('x.test.js', 'two', 'three')]);
    expect(files).toEqual({ 'a/x.test.js': 1, 'b/x.test.js': 3 });
  });

  it("keeps a deleted file's time off its namesake", () => {
    expect(match({ 'new/index.test.js': ['one'] }, [group('/ci/old/index.test.js', 'two')]).unmatched).toBe(1);
  });

  it('adds up shards', () => {
    const { files } = match({ 'x.test.js': ['a', 'b'] }, [group('/one/x.test.js', 'a'), group('/two/x.test.js', 'b')]);
    expect(files).toEqual({ 'x.test.js': 2 });
  });
});

describe('titles in a file', () => {
  it.each([
    ['an exact title beats a pattern', ['adds .*', 'adds one'], ['adds one', 'adds two'], [2, 1]],
    ['the fuller pattern wins', ['adds .*', 'adds .* twice'], ['adds 1 twice', 'adds 2'], [2, 1]],
    ['equal titles go in order', ['same', 'same'], ['same', 'same'], [1, 2]],
    ['equal patterns stay unknown', ['adds .*', 'adds .*'], ['adds 1', 'adds 2'], [null, null]],
    ['a sole name survives an unknown suite', ['cart adds'], ['wrapped cart adds'], [1]],
    ['a shared name does not', ['cart adds', 'tax adds'], ['wrapped adds'], [null, null]],
    [
      'a wrapper adds a suite and a tag',
      ['cart adds', 'cart drops'],
      ['cart a adds [a]', 'cart b adds [b]', 'cart a drops [a]', 'cart b drops [b]'],
      [3, 12],
    ],
    ['equal wrapped titles stay unknown', ['adds', 'adds'], ['adds [a]', 'adds [b]'], [null, null]],
    ['separators and spacing do not matter', ['cart  a > .*'], [' cart › a > b'], [1]],
  ])('%s', (_, sites, reported, units) => {
    expect(match({ 'x.js': sites }, [group('x.js', ...reported)])).toMatchObject({ units, unmatched: 0 });
  });
});

it('gives each of many tables its own cases', () => {
  const tables = Array.from({ length: 300 }, (_, index) => index);
  const cases = tables.flatMap((index) => group('x.js', `t${index}_a of 1`, `t${index}_b of 2`).cases);
  const { units } = match({ 'x.js': tables.map((index) => `t${index}_.* of .*`) }, [{ file: 'x.js', cases }]);
  expect(units).toEqual(tables.map(() => 3));
});

describe('without paths', () => {
  it('places a shared title by its neighbours, or not at all', () => {
    const repo = { a: ['one', 'same'], b: ['same'] };
    expect(match(repo, [group(null, 'one', 'same'), group(null, 'same')])).toMatchObject({
      files: { a: 3 },
      unmatched: 1,
    });
  });

  it('splits a suite that spans files', () => {
    expect(match({ a: ['one'], b: ['two'] }, [group(null, 'one', 'two')]).files).toEqual({ a: 1, b: 2 });
  });

  it('takes no suite on the strength of one title', () => {
    expect(match({ a: ['one'] }, [group(null, 'one', 'two', 'three')])).toMatchObject({
      files: { a: 1 },
      unmatched: 2,
    });
  });

  it('is not swayed by a title that could be anything, or by a bare name', () => {
    expect(match({ a: ['.* .*', 'cart adds'] }, [group(null, 'tax adds')]).unmatched).toBe(1);
  });
});
