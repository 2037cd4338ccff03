/** Compares paths from a report, which may have been written on another machine and operating system. */
import { posix } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { groupBy } from '../../../shared/collections.js';

export function normalise(path: string): string {
  const plain = path.startsWith('file://') && URL.canParse(path) ? unescapeUrl(new URL(path).pathname) : path;
  return posix.normalize(plain.replaceAll('\\', '/'));
}

export function isAbsolute(path: string): boolean {
  return /^(?:[a-z]:)?\//i.test(path);
}

export function stemOf(path: string): string {
  return fold(posix.parse(path).name);
}

/** The number of trailing segments that two paths share. */
export function sharedSteps(a: string, b: string): number {
  const [ours, theirs] = [fold(a).split('/').reverse(), fold(b).split('/').reverse()];
  const firstDifference = ours.findIndex((step, index) => step !== theirs[index]);
  return firstDifference < 0 ? ours.length : firstDifference;
}

/**
 * Indexes files by the suffixes of `pathOf`. A lookup returns one list of files per matching suffix, longest suffix
 * first.
 */
export function indexBySuffix(files: string[], pathOf: (file: string) => string): (path: string) => string[][] {
  const suffixesOf = (path: string) =>
    fold(path)
      .split('/')
      .map((_, start, steps) => steps.slice(start).join('/'));
  const entries = files.flatMap((file) => suffixesOf(pathOf(file)).map((suffix) => ({ suffix, file })));
  const bySuffix = new Map(
    [...groupBy(entries, ({ suffix }) => suffix)].map(([suffix, same]) => [suffix, same.map(({ file }) => file)]),
  );
  return (path) =>
    suffixesOf(path)
      .map((suffix) => bySuffix.get(suffix))
      .filter((same) => same !== undefined);
}

/** For comparing paths as Windows and macOS do, ignoring letter case and Unicode normalisation. */
export function fold(path: string): string {
  return path.normalize().toLowerCase();
}
