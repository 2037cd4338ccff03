import { InputError } from '../../errors.js';
import type { Checkout } from './checkout.js';
import { entriesOf, git, tryGit, withoutFilters } from './git.js';
import { LIST_UNTRACKED } from './listing.js';

const COMPARISON = ['-z', '--no-renames', '--ignore-submodules=all'];

/** Files added, edited or deleted since the merge base of `ref` and HEAD, committed or not. */
export async function changedSince(checkout: Checkout, ref: string): Promise<Set<string>> {
  const { top } = checkout;
  const [base, filtersOff] = [await mergeBase(checkout, ref), await withoutFilters(top)];
  const [committed, uncommitted, untracked] = await Promise.all([
    git(top, ['diff-tree', '-r', '--name-only', ...COMPARISON, base, 'HEAD', '--'], filtersOff),
    // Unlike `git diff`, status sees through a mere touch without writing the index or needing old content.
    git(top, ['status', '--porcelain', '--untracked-files=no', ...COMPARISON], filtersOff),
    git(top, LIST_UNTRACKED),
  ]);
  const edited = entriesOf(uncommitted).map((entry) => entry.slice('XY '.length));
  return new Set([...entriesOf(committed), ...edited, ...entriesOf(untracked)].sort());
}

async function mergeBase({ top, root, isGit, commit, warning }: Checkout, ref: string): Promise<string> {
  const shown = JSON.stringify(ref);
  if (!/^[^-^]/.test(ref)) throw new InputError(`--since needs a branch, tag or commit, got ${shown}.`);
  if (!isGit) throw new InputError(`--since needs git history, but ${warning ?? `git does not track ${root}.`}`);
  if (commit === null) throw new InputError(`--since needs git history, but ${top} has no commit yet.`);

  const target = await tryGit(top, ['rev-parse', '--is-shallow-repository', '--verify', '--quiet', `${ref}^{commit}`]);
  const [isShallow, hash = ''] = target.stdout.split('\n');
  const base = target.ok ? await tryGit(top, ['merge-base', hash, commit]) : null;
  if (base?.ok) return base.stdout.trim();

  const fault = target.ok ? `${shown} and HEAD have no merge base` : `${shown} is not a known branch, tag or commit`;
  throw new InputError(
    isShallow === 'true'
      ? `--since: ${fault} in this shallow clone. Fetch the history: "fetch-depth: 0" for actions/checkout, or "git fetch --unshallow".`
      : `--since: ${fault} in ${top}.`,
  );
}
