/** Opens a folder to scan: where it lies in its repository, and which files it has. */
import { existsSync, opendirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import { InputError } from '../../shared/errors.js';
import type { Problem } from '../../shared/records.js';
import { pathBelow } from '../system/paths.js';
import { causeOf } from '../system/read-input.js';
import { complaintOf, entriesOf, type GitResult, tryGit } from './git.js';
import { LIST_ALL, type Listing, parseListing, walk } from './listing.js';

/** Where a root lies in its repository. It is known before the scan, and without starting git. */
export interface Place {
  /** An absolute real path, like `top`. */
  root: string;
  /** Git's top level, or `root` outside git. Imports may lead anywhere below it. */
  top: string;
  /** The path from `top` to `root`: '' or 'packages/a/'. */
  prefix: string;
}

export function placeOf(given: string, source = '--root'): Place {
  let root: string;
  try {
    root = realpathSync.native(given);
    opendirSync(root).closeSync();
  } catch (error) {
    throw new InputError(`cannot scan the root ${given}: ${causeOf(error)}. Give ${source} a folder.`);
  }
  const top = nearestRepository(root) ?? root;
  return { root, top, prefix: root === top ? '' : `${pathBelow(top, root)}/` };
}

/** A path of a report, which is relative to the root, as the repository knows it. */
export function repoPath({ prefix }: Place, shown: string): string {
  return posix.join(prefix, shown);
}

/** Whether the repository has this settings file. The user did not name it, so it must not lead elsewhere. */
export function hasOwnFile({ top }: Place, path: string): boolean {
  if (!existsSync(path)) return false;
  if (pathBelow(top, realpathSync.native(path)) !== null && statSync(path).isFile()) return true;
  throw new InputError(`cannot read ${path}: it is not a regular file inside the repository.`);
}

/** A folder to scan. Every path in it is relative to `top`, with forward slashes. */
export interface Checkout extends Place, Omit<Listing, 'files'> {
  isGit: boolean;
  /** Null outside git and before the first commit. */
  commit: string | null;
  /** Sorted. Everything under `top` that exists: tracked, or untracked and not ignored. */
  files: ReadonlySet<string>;
  /** Folders under `root` that could not be walked. */
  problems: Problem[];
  /** One line for stderr when this is a repository that had to be read without git. */
  warning: string | null;
  /** File contents that replace those on disk, so that the checkout shows an earlier commit. */
  overlay?: ReadonlyMap<string, Buffer>;
}

export async function openCheckout(given: string): Promise<Checkout> {
  const { root } = placeOf(given);
  const top = nearestRepository(root);
  if (top === null) return withoutGit(root, null);

  const [head, listed] = await Promise.all([
    tryGit(root, ['rev-parse', '--show-toplevel', '--verify', '--quiet', 'HEAD']),
    tryGit(root, LIST_ALL),
  ]);
  // Before the first commit, rev-parse fails after it has printed the top level.
  const [, topLevel, commit = null] = /^(.+?)\n(?:([0-9a-f]{40,})\n)?$/s.exec(head.stdout) ?? [];
  if (topLevel === undefined) return withoutGit(root, warningFor(head));

  // `core.worktree` can put the top level anywhere, and with it the limit of what is read.
  if (relative(top, topLevel) !== '') return withoutGit(root, null);
  if (!listed.ok) throw new InputError(`git cannot list the files of ${root}: ${complaintOf(listed)}.`);

  const prefix = root === top ? '' : `${pathBelow(top, root)}/`;
  const listing = parseListing(top, entriesOf(listed), listed.stderr);
  const isIgnored = prefix !== '' && ![...listing.files, ...listing.sparse].some((file) => file.startsWith(prefix));
  if (isIgnored) return withoutGit(root, null);
  return assemble({ root, top, prefix, isGit: true, commit, warning: null }, listing);
}

/** A path as reports show it: relative to the root. */
export function shownPath({ prefix }: Checkout, path: string): string {
  return path.startsWith(prefix) ? path.slice(prefix.length) : posix.relative(`/${prefix}`, `/${path}`);
}

export function nearestRepository(folder: string): string | null {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? null : nearestRepository(dirname(folder));
}

function warningFor(failure: GitResult): string | null {
  const effect = 'so .gitignore and history are not used';
  if (/not a git repository \(or any/.test(failure.stderr)) return null;
  if (/spawn git ENOENT/.test(failure.stderr)) return `git is not installed, ${effect}.`;
  if (/safe\.directory/.test(failure.stderr)) {
    return `git refuses this repository because another user owns it, ${effect}. If you trust it, add it to git's safe.directory.`;
  }
  return `git cannot open this repository (${complaintOf(failure)}), ${effect}.`;
}

function withoutGit(root: string, warning: string | null): Checkout {
  return assemble({ root, top: root, prefix: '', isGit: false, commit: null, warning }, walk(root));
}

function assemble(place: Omit<Checkout, keyof Listing>, { files, problems, ...rest }: Listing): Checkout {
  return {
    ...place,
    ...rest,
    files: new Set(files.sort()),
    problems: problems.filter(({ file }) => file.startsWith(place.prefix)).sort((a, b) => (a.file < b.file ? -1 : 1)),
  };
}
