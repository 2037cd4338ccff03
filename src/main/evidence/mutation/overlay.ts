/**
 * Maps a report's paths onto the checkout. A run has one root, so all its files vote for a single mapping. That stops
 * one file from matching a file of the same name in another package.
 */

import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { groupBy, memoize } from '../../../shared/collections.js';
import { fold, indexBySuffix, isAbsolute, normalise, sharedSteps, stemOf } from '../matching/paths.js';

/** Maps a key of the report to a path from the scanned root, or to null if it is outside the mapped folder. */
export type Overlay = (key: string) => string | null;

interface Roots {
  /** Absolute. */
  root: string;
  projectRoot: string | undefined;
}

/** The path segments of one folder, in the report (`there`) and in the checkout (`here`). */
interface FolderPair {
  there: string[];
  here: string[];
}

interface Vote extends FolderPair {
  weight: number;
  shared: number;
}

const MAX_CANDIDATES = 50;

/** `support` scores the evidence that a key is a given file; 0 rules the pair out. */
export function findOverlay(
  keys: string[],
  files: string[],
  roots: Roots,
  support: (key: string, file: string) => number,
): Overlay | null {
  const root = normalise(roots.root);
  const byStem = groupBy(files, stemOf);
  const folderOf = (file: string) => posix.dirname(posix.join(root, file));
  const nearest = memoize((stem: string) => indexBySuffix(byStem.get(stem) ?? [], folderOf));
  /** When thousands of files share a name such as `index.test.js`, only those with similar folders are compared. */
  const candidatesFor = (reported: string) => {
    const sameName = byStem.get(stemOf(reported)) ?? [];
    if (sameName.length <= MAX_CANDIDATES) return sameName;
    const alike = nearest(stemOf(reported))(posix.dirname(reported));
    return alike.findLast(({ length }) => length <= MAX_CANDIDATES) ?? alike[0] ?? sameName;
  };
  const votes = keys.flatMap((key) => {
    const reported = fullPath(key, roots);
    return candidatesFor(reported).flatMap((file): Vote[] => {
      const local = posix.join(root, file);
      const weight = support(key, file);
      return weight > 0 && !namesAnotherFile(key, local, root) ? [{ ...foldersBetween(reported, local), weight }] : [];
    });
  });
  const mapping = winnerOf(votes);
  if (!mapping) return null;
  return (key) => {
    const steps = fullPath(key, roots).split('/');
    if (!mapping.there.every((step, index) => fold(step) === fold(steps[index] ?? ''))) return null;
    return posix.relative(`/${root}`, posix.join('/', ...mapping.here, ...steps.slice(mapping.there.length)));
  };
}

export function fullPath(key: string, { projectRoot = '' }: Roots): string {
  const path = normalise(key);
  return isAbsolute(path) ? path : posix.join(normalise(projectRoot), path);
}

/** Compares folders only, since a runner may have run the compiled `cart.test.js` of `cart.test.ts`. */
function foldersBetween(reported: string, local: string): FolderPair & { shared: number } {
  const shared = sharedSteps(posix.dirname(reported), posix.dirname(local));
  const lead = (path: string) => path.split('/').slice(0, -1 - shared);
  return { there: lead(reported), here: lead(local), shared };
}

/** When only `packages/a` is scanned, the key `packages/b/x.test.js` must not match the scanned `x.test.js`. */
function namesAnotherFile(key: string, local: string, root: string): boolean {
  const path = normalise(key);
  if (isAbsolute(path) || sharedSteps(path, local) === path.split('/').length) return false;
  const isSameName = sharedSteps(path, local) > 0;
  const folders = root.split('/').map((_, index, steps) => steps.slice(0, index + 1).join('/'));
  return isSameName && folders.some((folder) => existsSync(`${folder}/${path}`));
}

/** The most support wins, then the longest shared paths, then the shallowest folder. A tie gives no mapping. */
function winnerOf(votes: Vote[]): FolderPair | undefined {
  const byFolders = groupBy(votes, ({ there, here }) => JSON.stringify([there, here]));
  const add = (a: Vote, b: Vote): Vote => ({ ...a, weight: a.weight + b.weight, shared: a.shared + b.shared });
  const tallies = [...byFolders.values()].map((same) => same.reduce(add));
  const compare = (a: Vote, b: Vote) => b.weight - a.weight || b.shared - a.shared || a.here.length - b.here.length;
  const [first, second] = tallies.sort(compare);
  return first && second && compare(first, second) === 0 ? undefined : first;
}
