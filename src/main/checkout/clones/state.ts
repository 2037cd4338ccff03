/** What a checkout holds, learnt from git without reading the files that are as committed. */
import { hash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, git, withoutFilters } from '../git.js';
import { isSymlink, LIST_UNTRACKED, parseListing, walk } from '../listing.js';
import { readText, summaryOf } from '../text.js';

export interface CheckoutState {
  /** Null before the first commit. */
  commit: string | null;
  /** How many files are edited, deleted or untracked. */
  edits: number;
  isShallow: boolean;
  /** A hash of the fields above, and of the content of each file that may differ from the commit, or that git does not follow. */
  digest: string;
}

const STATUS = [
  'status',
  '--porcelain=v2',
  '--branch',
  '--no-ahead-behind',
  '-z',
  '--untracked-files=no',
  '--no-renames',
  '--ignore-submodules=all',
];

/** A folder that is ignored as a whole is one entry, so this lists only the ignored files that lie among the project's own. */
const LIST_IGNORED = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];

/** Code and settings, which may configure a runner. What is read in an ignored folder is a lookup. */
const MAY_CONFIGURE = /\.(?:[cm]?[jt]sx?|py|json[c5]?|ya?ml|toml|ini|cfg|opts|csproj|props|targets)$|(?:^|\/)\.\w+rc$/;

/** Null unless `root` is the top of a repository that git can read. */
export async function readState(root: string): Promise<CheckoutState | null> {
  if (!existsSync(join(root, '.git'))) return null;
  const outputs = await Promise.all([
    withoutFilters(root).then((filtersOff) => git(root, STATUS, filtersOff)),
    git(root, [...LIST_UNTRACKED, '--cached', '--stage', '-v']),
    git(root, LIST_IGNORED),
  ]).catch(() => null);
  if (outputs === null) return null;

  const [status, listed] = [entriesOf(outputs[0]), entriesOf(outputs[1])];
  const tagged = (tag: RegExp) =>
    listed
      .filter((entry) => tag.test(entry))
      .map((entry) => entry.slice(entry.startsWith('?') ? 2 : entry.indexOf('\t') + 1));
  const commit = status.map((entry) => /^# branch\.oid ([0-9a-f]+)$/.exec(entry)?.[1]).find(Boolean) ?? null;
  const edited = [...status.flatMap(changedPath), ...tagged(/^\?/)];
  // Status does not look at files that are marked assume-unchanged or skip-worktree.
  const unwatched = tagged(/^[a-zS]/);
  const isShallow = existsSync(join(root, '.git', 'shallow'));

  const top = realpathSync.native(root);
  const { links, submodules, nestedRepositories } = parseListing(top, outputs[1]);
  const ignored = entriesOf(outputs[2]).filter((path) => MAY_CONFIGURE.test(path));
  const contents = [...edited, ...unwatched, ...links, ...ignored].map((path) => [
    path,
    summaryOf(readText({ top }, path)),
  ]);
  // Their test files are counted as left out.
  const inside = [...submodules, ...nestedRepositories].map((path) =>
    isSymlink(join(top, path)) ? [] : walk(join(top, path)).files.sort(),
  );
  // The listing's stderr names the folders that cannot be opened.
  const digest = hash('sha256', JSON.stringify([commit, isShallow, contents, inside, outputs[1].stderr]));
  return { commit, edits: edited.length, isShallow, digest };
}

/** Seven fields lie between an ordinary entry's mark and its path, and nine in an unmerged one. */
function changedPath(entry: string): string[] {
  return /^(?:1(?: \S+){7}|u(?: \S+){9}) (.*)$/s.exec(entry)?.slice(1) ?? [];
}
