/** What a checkout holds, learnt from git without reading the files that are as committed. */
import { hash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, git, readSettings, withoutFilters } from '../git.js';
import { isInstalled, isSymlink, parseListing, walk } from '../listing.js';
import { readText, summaryOf } from '../text.js';

export interface CheckoutState {
  /** Null before the first commit. */
  commit: string | null;
  /** How many files are edited, deleted or untracked. */
  edits: number;
  isShallow: boolean;
  /** A hash of the fields above, and of the content of each file that may differ from the commit, or that git does not follow. */
  digest: string;
  /** Git's own, from every scope. They may hold secrets. */
  settings: Map<string, string>;
}

const STATUS = [
  'status',
  '--porcelain=v2',
  '--branch',
  '--no-ahead-behind',
  '-z',
  '--untracked-files=all',
  // A folder that is ignored as a whole is one entry, so this lists only the ignored files among the project's own.
  '--ignored=matching',
  '--no-renames',
  '--ignore-submodules=all',
];

/** Code and settings, which may configure a runner or take over an import. What is read in an ignored folder is a lookup. */
const MAY_MATTER = /\.(?:[cmg]?[jt]sx?|py|json[c5]?|ya?ml|toml|ini|cfg|opts|csproj|props|targets)$|(?:^|\/)\.\w+rc$/;

/** A regular file that git watches. Only the marker of a virtual environment bears on other entries. */
const ORDINARY_ENTRY = /^H 100(?!.*\/pyvenv\.cfg$)/s;

/** Null unless `root` is the top of a repository that git can read. */
export async function readState(root: string): Promise<CheckoutState | null> {
  if (!existsSync(join(root, '.git'))) return null;
  const reading = readSettings(root);
  const outputs = await Promise.all([
    reading,
    reading.then(async (settings) => git(root, STATUS, await withoutFilters(root, settings))),
    git(root, ['ls-files', '-z', '--stage', '-v']),
  ]).catch(() => null);
  if (outputs === null) return null;

  const [settings, { stderr }] = outputs;
  const status = entriesOf(outputs[1]);
  const marked = (mark: string) => status.filter((entry) => entry.startsWith(mark) && !isInstalled(entry.slice(2)));
  const untracked = marked('?');
  const special = entriesOf(outputs[2]).filter((entry) => !ORDINARY_ENTRY.test(entry));
  const commit = status.map((entry) => /^# branch\.oid ([0-9a-f]+)$/.exec(entry)?.[1]).find(Boolean) ?? null;
  const edited = [...status.flatMap(changedPath), ...untracked.map((entry) => entry.slice(2))];
  // Status does not look at files that are marked assume-unchanged or skip-worktree.
  const unwatched = special
    .filter((entry) => /^[a-zS]/.test(entry))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));
  const isShallow = existsSync(join(root, '.git', 'shallow'));

  const top = realpathSync.native(root);
  const { links, submodules, nestedRepositories } = parseListing(top, [...untracked, ...special], stderr);
  const ignored = marked('!').map((entry) => entry.slice(2));
  const contents = [...edited, ...unwatched, ...links, ...ignored.filter((path) => MAY_MATTER.test(path))].map(
    (path) => [path, summaryOf(readText({ top }, path))],
  );
  // Their test files are counted as left out.
  const inside = [...submodules, ...nestedRepositories].map((path) =>
    isSymlink(join(top, path)) ? [] : walk(join(top, path)).files.sort(),
  );
  // Git's stderr names the folders that cannot be opened.
  const digest = hash('sha256', JSON.stringify([commit, isShallow, contents, inside, stderr]));
  return { commit, edits: edited.length, isShallow, digest, settings };
}

/** Seven fields lie between an ordinary entry's mark and its path, and nine in an unmerged one. */
function changedPath(entry: string): string[] {
  return /^(?:1(?: \S+){7}|u(?: \S+){9}) (.*)$/s.exec(entry)?.slice(1) ?? [];
}
