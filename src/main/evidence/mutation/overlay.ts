/**
 * Lays a report's paths over the checkout. A run has one root, so its files vote for one way to do that: no single
 * file can then land on its namesake in another package.
 */

import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { groupBy, memoize } from '../../../shared/collections.js';
import { fold, indexBySuffix, isAbsolute, normalise, sharedSteps, stemOf } from '../matching/paths.js';

/** Takes a key of the report and gives its path from the scanned root; null if it lies outside what the two share. */
export type Overlay = (key: string) => string | null;

interface Terrain {
  /** Absolute. */
  root: string;
  projectRoot: string | undefined;
}

/** The steps that lead, there and here, to the same folder. */
interface Shift {
  there: string[];
  here: string[];
}

interface Vote extends Shift {
  weight: number;
  shared: number;
}

const MOST_NAMESAKES = 50;

/** `support` says how strongly a key is backed as being that file; 0 rules the pair out. */
export function findOverlay(
  keys: string[],
  files: string[],
  terrain: Terrain,
  support: (key: string, file: string) => number,
): Overlay | null {
  const root = normalise(terrain.root);
  const byStem = groupBy(files, stemOf);
  const folderOf = (file: string) => posix.dirname(posix.join(root, file));
  const nearest = memoize((stem: string) => indexBySuffix(byStem.get(stem) ?? [], folderOf));
  /** Where thousands of files share a name, as `index.test.js` can, only those in like folders are compared. */
  const candidatesFor = (reported: string) => {
    const namesakes = byStem.get(stemOf(reported)) ?? [];
    if (namesakes.length <= MOST_NAMESAKES) return namesakes;
    const alike = nearest(stemOf(reported))(posix.dirname(reported));
    return alike.findLast(({ length }) => length <= MOST_NAMESAKES) ?? alike[0] ?? namesakes;
  };
  const votes = keys.flatMap((key) => {
    const reported = fullPath(key, terrain);
    return candidatesFor(reported).flatMap((file): Vote[] => {
      const local = posix.join(root, file);
      const weight = support(key, file);
      return weight > 0 && !namesAnotherFile(key, local, root) ? [{ ...shiftBetween(reported, local), weight }] : [];
    });
  });
  const shift = winnerOf(votes);
  if (!shift) return null;
  return (key) => {
    const steps = fullPath(key, terrain).split('/');
    if (!shift.there.every((step, index) => fold(step) === fold(steps[index] ?? ''))) return null;
    return posix.relative(`/${root}`, posix.join('/', ...shift.here, ...steps.slice(shift.there.length)));
  };
}

export function fullPath(key: string, { projectRoot = '' }: Terrain): string {
  const path = normalise(key);
  return isAbsolute(path) ? path : posix.join(normalise(projectRoot), path);
}

/** The folders decide, since a runner may have run the compiled `cart.test.js` of `cart.test.ts`. */
function shiftBetween(reported: string, local: string): Shift & { shared: number } {
  const shared = sharedSteps(posix.dirname(reported), posix.dirname(local));
  const lead = (path: string) => path.split('/').slice(0, -1 - shared);
  return { there: lead(reported), here: lead(local), shared };
}

/** When only `packages/a` is scanned, the key `packages/b/x.test.js` is a file next door and not our `x.test.js`. */
function namesAnotherFile(key: string, local: string, root: string): boolean {
  const path = normalise(key);
  if (isAbsolute(path) || sharedSteps(path, local) === path.split('/').length) return false;
  const isSameName = sharedSteps(path, local) > 0;
  const folders = root.split('/').map((_, index, steps) => steps.slice(0, index + 1).join('/'));
  return isSameName && folders.some((folder) => existsSync(`${folder}/${path}`));
}

/** The most support wins, then the longest shared paths, then the top folder. Between equal packages nothing does. */
function winnerOf(votes: Vote[]): Shift | undefined {
  const byShift = groupBy(votes, ({ there, here }) => JSON.stringify([there, here]));
  const add = (a: Vote, b: Vote): Vote => ({ ...a, weight: a.weight + b.weight, shared: a.shared + b.shared });
  const tallies = [...byShift.values()].map((same) => same.reduce(add));
  const compare = (a: Vote, b: Vote) => b.weight - a.weight || b.shared - a.shared || a.here.length - b.here.length;
  const [first, second] = tallies.sort(compare);
  return first && second && compare(first, second) === 0 ? undefined : first;
}
