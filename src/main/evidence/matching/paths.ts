/** Compares paths that a report brings from another machine, which may be of another system. */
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

/** How many steps two paths have in common, from their ends. */
export function sharedSteps(a: string, b: string): number {
  const [ours, theirs] = [fold(a).split('/').reverse(), fold(b).split('/').reverse()];
  const firstDifference = ours.findIndex((step, index) => step !== theirs[index]);
  return firstDifference < 0 ? ours.length : firstDifference;
}

/** Finds the files whose `pathOf` ends as a path does: one list for each number of shared steps or more, longest first. */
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

/** Windows and macOS keep neither letter case nor the form of an accent. */
export function fold(path: string): string {
  return path.normalize().toLowerCase();
}
