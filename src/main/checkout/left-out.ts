/** Names and counts what discovery leaves out on purpose, grouped by folder or pathspec. */
import { realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../group-by.js';
import type { LeftOut } from '../../store/records.js';
import { type Checkout, pathBelow, shownPath } from './checkout.js';
import { isSymlink, walk } from './listing.js';
import { isInEvalFixtures, isInFixtures, mayHoldTests } from './test-paths.js';

/** A possible test file that is on the disk and is not examined. */
export interface Omitted {
  file: string;
  reason: 'excluded' | 'fixtures' | 'language' | 'runner';
  /** The one that excludes it. */
  pathspec?: string;
}

interface Selection {
  candidates: string[];
  omitted: Omitted[];
  /** Whether a file at this path would be a possible test file. */
  isSelected(file: string): boolean;
}

export function listLeftOut(checkout: Checkout, { candidates, omitted, isSelected }: Selection): LeftOut[] {
  return [
    ...omittedGroups(checkout, omitted, candidates),
    ...sparseGroups(checkout, isSelected),
    ...otherRepositories(checkout, 'submodule', checkout.submodules, isSelected),
    ...otherRepositories(checkout, 'repository', checkout.nestedRepositories, isSelected),
    ...linkedFolders(checkout, isSelected),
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
    return { path, reason, files: files.length };
  });
}

/** Every absent path is covered, test or not: without its content, only its name says that it holds no test. */
function sparseGroups(checkout: Checkout, isSelected: Selection['isSelected']): LeftOut[] {
  const absent = belowRoot(checkout, checkout.sparse);
  if (absent.length === 0) return [];
  const present = new Set(belowRoot(checkout, [...checkout.files]).flatMap(foldersOf));
  const groups = groupBy(absent, (file) => foldersOf(file).find((folder) => !present.has(folder)) ?? file);
  return [...groups].map(([path, files]) => ({
    path,
    reason: 'sparse',
    files: files.filter((file) => isSelected(checkout.prefix + file)).length,
  }));
}

function otherRepositories(
  checkout: Checkout,
  reason: LeftOut['reason'],
  folders: string[],
  isSelected: Selection['isSelected'],
): LeftOut[] {
  return belowRoot(checkout, folders).map((shown) => {
    const folder = join(checkout.root, shown);
    const inside = isSymlink(folder) ? [] : walk(folder).files;
    const tests = inside.filter((file) => isSelected(`${checkout.prefix}${shown}/${file}`));
    return { path: `${shown}/`, reason, files: inside.length === 0 ? null : tests.length };
  });
}

/** A link to a folder under the root loses nothing: its files are found at their real paths. */
function linkedFolders(checkout: Checkout, isSelected: Selection['isSelected']): LeftOut[] {
  const { root, top, prefix } = checkout;
  return belowRoot(checkout, checkout.links).flatMap((shown): LeftOut[] => {
    const entry: LeftOut = { path: `${shown}/`, reason: 'link', files: null };
    try {
      const real = realpathSync.native(join(root, shown));
      if (pathBelow(root, real) !== null || !statSync(real).isDirectory()) return [];
      const target = pathBelow(top, real);
      if (!target) return [entry];
      const inside = [...checkout.files].filter((file) => file.startsWith(`${target}/`));
      const tests = inside.filter((file) => isSelected(prefix + shown + file.slice(target.length)));
      return [{ ...entry, files: tests.length }];
    } catch {
      // A broken link may have been a file. Only a test folder's name says otherwise.
      return mayHoldTests(`${shown.slice(shown.lastIndexOf('/') + 1)}/`) ? [entry] : [];
    }
  });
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
