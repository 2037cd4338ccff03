/** What a checkout holds, learnt from git without reading the files that are as committed. */
import { hash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Checkout } from '../checkout/checkout.js';
import { entriesOf, git, withoutFilters } from '../checkout/git.js';
import { LIST_UNTRACKED } from '../checkout/listing.js';
import { readText } from '../checkout/text.js';

export interface CheckoutState {
  /** Null before the first commit. */
  commit: string | null;
  /** How many files are edited, deleted or untracked. */
  edits: number;
  isShallow: boolean;
  /** Of all the above, and of the content of each file that may differ from the commit. */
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

/** Null unless `root` is the top of a repository that git can read. */
export async function readState(root: string): Promise<CheckoutState | null> {
  if (!existsSync(join(root, '.git'))) return null;
  const outputs = await Promise.all([
    withoutFilters(root).then((filtersOff) => git(root, STATUS, filtersOff)),
    git(root, [...LIST_UNTRACKED, '--cached', '-v']),
  ]).catch(() => null);
  if (outputs === null) return null;

  const [status, listed] = [entriesOf(outputs[0]), entriesOf(outputs[1])];
  const tagged = (tag: RegExp) => listed.filter((entry) => tag.test(entry)).map((entry) => entry.slice(2));
  const commit = status.map((entry) => /^# branch\.oid ([0-9a-f]+)$/.exec(entry)?.[1]).find(Boolean) ?? null;
  const edited = [...status.flatMap(changedPath), ...tagged(/^\?/)];
  // Status does not look at files that are marked assume-unchanged or skip-worktree.
  const unwatched = tagged(/^[a-zS]/);
  const isShallow = existsSync(join(root, '.git', 'shallow'));

  const place = { top: realpathSync.native(root) } as Checkout;
  const contents = [...edited, ...unwatched].map((path) => {
    const content = readText(place, path);
    return [path, 'hash' in content ? content.hash : content.cause];
  });
  // The listing's stderr names the folders that cannot be opened.
  const digest = hash('sha256', JSON.stringify([commit, isShallow, contents, outputs[1].stderr]));
  return { commit, edits: edited.length, isShallow, digest };
}

/** Seven fields lie between an ordinary entry's mark and its path, and nine in an unmerged one. */
function changedPath(entry: string): string[] {
  return /^(?:1(?: \S+){7}|u(?: \S+){9}) (.*)$/s.exec(entry)?.slice(1) ?? [];
}
