/** Names and counts what discovery leaves out on purpose, grouped by folder or pathspec. */
import { realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../../shared/collections.js';
import type { LeftOut } from '../../shared/records.js';
import { pathBelow } from '../system/paths.js';
import { type Checkout, shownPath } from './checkout.js';
import { isSymlink, walk } from './listing.js';
import { isInEvalFixtures, isInFixtures, isInTestFolder } from './test-paths.js';

/** A possible test file that is on the disk and is not examined. */
export interface Omitted {
  file: string;
  reason: 'excluded' | 'fixtures' | 'language' | 'runner';
  /** The pathspec that excludes the file. */
  pathspec?: string;
}

interface Selection {
  candidates: string[];
  omitted: Omitted[];
  /** Whether a file that is not read would be a possible test file. */
  isTestByPath(file: string): boolean;
}

export function listLeftOut(checkout: Checkout, { candidates, omitted, isTestByPath }: Selection): LeftOut[] {
  return [
    ...omittedGroups(checkout, omitted, candidates),
    ...sparseGroups(checkout, isTestByPath),
    ...otherRepositories(checkout, 'submodule', checkout.submodules, isTestByPath),
    ...otherRepositories(checkout, 'repository', checkout.nestedRepositories, isTestByPath),
    ...linkedFolders(checkout, isTestByPath),
  ].sort((a, b) => (`${a.reason} ${a.path}` < `${b.reason} ${b.path}` ? -1 : 1));
}

function omittedGroups(checkout: Checkout, omitted: Omitted[], candidates: string[]): LeftOut[] {
  if (omitted.length === 0) return [];
  const examined = new Set(belowRoot(checkout, candidates).flatMap(foldersOf));
  const placed = omitted.map(({ file, reason, pathspec }) => {
    const shown = shownPath(checkout, file);
    const isGroup = (folder: string) =>
      reason === 'fixtures' ? isInFixtures(folder) || isInEvalFixtures(folder) : !examined.has(folder);
    return { shown, reason, group: pathspec ?? foldersOf(shown).find(isGroup) ?? shown };
  });
  return [...groupBy(placed, ({ reason, group }) => `${reason} ${group}`).values()].map((members) => {
    const { reason, group } = members[0] as (typeof placed)[number];
    const files = members.map(({ shown }) => shown);
    const path = reason === 'excluded' || reason === 'fixtures' ? group : commonPath(files);
    return entryOf(path, reason, files);
  });
}

/** Every absent path is covered, test or not: without its content, only its name says that it holds no test. */
function sparseGroups(checkout: Checkout, isTestByPath: Selection['isTestByPath']): LeftOut[] {
  const absent = belowRoot(checkout, checkout.sparse);
  if (absent.length === 0) return [];
  const present = new Set(belowRoot(checkout, [...checkout.files]).flatMap(foldersOf));
  const groups = groupBy(absent, (file) => foldersOf(file).find((folder) => !present.has(folder)) ?? file);
  const isTest = (file: string) => isTestByPath(checkout.prefix + file);
  return [...groups].map(([path, files]) => entryOf(path, 'sparse', files.filter(isTest)));
}

function otherRepositories(
  checkout: Checkout,
  reason: LeftOut['reason'],
  folders: string[],
  isTestByPath: Selection['isTestByPath'],
): LeftOut[] {
  return belowRoot(checkout, folders).map((shown) => {
    const folder = join(checkout.root, shown);
    const inside = (isSymlink(folder) ? [] : walk(folder).files).map((file) => `${shown}/${file}`);
    const tests = inside.filter((file) => isTestByPath(checkout.prefix + file));
    return entryOf(`${shown}/`, reason, inside.length === 0 ? null : tests.sort());
  });
}

/** A link to a folder under the root loses only the files that are not taken for tests at their real paths. */
function linkedFolders(checkout: Checkout, isTestByPath: Selection['isTestByPath']): LeftOut[] {
  const { root, top, prefix } = checkout;
  return belowRoot(checkout, checkout.links).flatMap((shown): LeftOut[] => {
    const uncounted = entryOf(`${shown}/`, 'link', null);
    try {
      const real = realpathSync.native(join(root, shown));
      if (real === root || !statSync(real).isDirectory()) return [];
      const target = pathBelow(top, real);
      if (!target) return [uncounted];
      const isUnderRoot = pathBelow(root, real) !== null;
      const tests = [...checkout.files]
        .filter((file) => file.startsWith(`${target}/`) && !(isUnderRoot && isTestByPath(file)))
        .map((file) => shown + file.slice(target.length))
        .filter((file) => isTestByPath(prefix + file));
      return isUnderRoot && tests.length === 0 ? [] : [entryOf(`${shown}/`, 'link', tests)];
    } catch {
      // A broken link may have been a file. Only a test folder's name says otherwise.
      return isInTestFolder(`${posix.basename(shown)}/`) ? [uncounted] : [];
    }
  });
}

function entryOf(path: string, reason: LeftOut['reason'], paths: string[] | null): LeftOut {
  return { path, reason, files: paths?.length ?? null, paths: paths ?? [] };
}

/** Those of the paths that lie under the root, relative to it. */
function belowRoot({ prefix }: Checkout, paths: string[]): string[] {
  return paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
}

/** `a/` and `a/b/` for `a/b/c.js`. */
function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}

/** The only file, or the deepest folder that holds them all. */
function commonPath([first = '', ...rest]: string[]): string {
  return [...foldersOf(first), first].findLast((path) => rest.every((file) => file.startsWith(path))) ?? first;
}
