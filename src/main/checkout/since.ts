import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../shared/errors.js';
import { pathBelow } from '../system/paths.js';
import type { Checkout } from './checkout.js';
import { complaintOf, entriesOf, type GitResult, git, readBlobs, tryGit, withoutFilters } from './git.js';
import { isInstalled, isSymlink, LIST_UNTRACKED } from './listing.js';
import { languageOf } from './test-paths.js';

export interface Changes {
  /** Sorted. Files added, edited or deleted since the merge base, committed or not, and the symlinks to those. */
  paths: Set<string>;
  /** The checkout as it was at the merge base, as far as source and settings files go. */
  before: Checkout;
  /** Changed files whose earlier content a partial clone lacks. */
  unknown: string[];
  /** How the user can fetch the content of the `unknown` files. */
  remedy: string;
}

/** A changed file's mode and blob at the merge base. A mode of zeros means that it was not there. */
interface Earlier {
  mode: string;
  id: string;
}

const COMPARISON = ['-z', '--no-renames', '--ignore-submodules=all'];
const ADDED: Earlier = { mode: '000000', id: '' };
const SETTINGS_FILE = /(?<!lock)\.(?:jsonc?|ya?ml|toml|ini|cfg|opts|csproj|projitems)$|(?:^|\/)\.\w+rc$/i;

export const RAW_DIFF = ['--raw', '--no-abbrev', ...COMPARISON];
export const FETCH_HISTORY = 'Fetch the history: "fetch-depth: 0" for actions/checkout, or "git fetch --unshallow".';

export async function changedSince(checkout: Checkout, ref: string): Promise<Changes> {
  return changesFrom(checkout, await mergeBase(checkout, ref, '--since'), '--since');
}

/** `flag` is the option that named the base, for messages. */
export async function changesFrom(checkout: Checkout, base: string, flag: string): Promise<Changes> {
  return withEntries(checkout, await earlierEntries(checkout, base, flag), base);
}

function remedyFor(base: string): string {
  return `Run "git diff --stat ${base.slice(0, 12)} HEAD" once, which fetches what is missing, or clone without --filter.`;
}

/** Puts other versions of some files in place of those of the checkout. */
export async function withEntries(checkout: Checkout, earlier: Map<string, Earlier>, base: string): Promise<Changes> {
  const wanted = [...earlier].filter(
    ([path, { mode }]) => mode.startsWith('100') && (languageOf(path) || SETTINGS_FILE.test(path)),
  );
  const blobs = await readBlobs(
    checkout.top,
    wanted.map(([, { id }]) => id),
  );

  const files = new Set(checkout.files);
  const overlay = new Map(checkout.overlay);
  const unknown: string[] = [];
  const sparse = new Set(checkout.sparse);
  for (const [path, { mode }] of earlier) if (mode === ADDED.mode) files.delete(path);
  for (const [path, { id }] of wanted.filter(([path]) => !sparse.has(path) && !isInstalled(path))) {
    const content = blobs.get(id);
    if (content) {
      files.add(path);
      overlay.set(path, content);
    } else unknown.push(path);
  }

  const paths = new Set(earlier.keys());
  for (const link of checkout.links) {
    const target = targetsOf(checkout, link).find((path) => earlier.has(path));
    if (target === undefined) continue;
    paths.add(link);
    const content = overlay.get(target);
    if (content && !overlay.has(link)) overlay.set(link, content);
  }
  const before = { ...checkout, files: new Set([...files].sort()), overlay };
  return { paths: new Set([...paths].sort()), before, unknown, remedy: remedyFor(base) };
}

async function earlierEntries({ top }: Checkout, base: string, flag: string): Promise<Map<string, Earlier>> {
  const filtersOff = await withoutFilters(top);
  const [committed, uncommitted, untracked] = await Promise.all([
    tryGit(top, ['diff-tree', '-r', ...RAW_DIFF, base, 'HEAD', '--'], filtersOff),
    // Unlike `git diff`, status sees through a mere touch without writing the index or needing old content.
    git(top, ['status', '--porcelain=v2', '--untracked-files=no', ...COMPARISON], filtersOff),
    git(top, LIST_UNTRACKED),
  ]);
  if (!committed.ok) {
    const partial = await tryGit(top, [
      'config',
      '--get-regexp',
      '^remote\\..*\\.promisor$|^extensions\\.partialclone$',
    ]);
    throw new InputError(
      partial.ok
        ? `${flag}: this partial clone lacks the trees of the merge base, and the scan fetches nothing. ${remedyFor(base)}`
        : `git cannot read the repository at ${top}: ${complaintOf(committed)}.`,
    );
  }

  // Each source overrides the one before it, being nearer to the merge base.
  const earlier = new Map(entriesOf(untracked).map((path) => [path, ADDED]));
  for (const entry of entriesOf(uncommitted)) {
    // HEAD's mode and blob, which in an unmerged entry are those of stage 2.
    const [, mode = '', id = '', path] =
      /^1 \S+ \S+ (\S+) \S+ \S+ (\S+) \S+ (.*)$/s.exec(entry) ??
      /^u \S+ \S+ \S+ (\S+) \S+ \S+ \S+ (\S+) \S+ (.*)$/s.exec(entry) ??
      [];
    if (path !== undefined) earlier.set(path, { mode, id });
  }
  return new Map([...earlier, ...parseRawDiff(committed)]);
}

/** The old side of each file in the output of a diff with `RAW_DIFF`. */
export function parseRawDiff(diff: GitResult): Map<string, Earlier> {
  const earlier = new Map<string, Earlier>();
  const raw = entriesOf(diff);
  for (let index = 0; index < raw.length; index += 2) {
    const [mode = '', , id = ''] = (raw[index] as string).slice(':'.length).split(' ');
    earlier.set(raw[index + 1] as string, { mode, id });
  }
  return earlier;
}

/** Each step from a symlink to its file, while the steps stay in the repository. */
function targetsOf({ top }: Checkout, link: string): string[] {
  const steps: string[] = [];
  try {
    for (let path = join(top, link); isSymlink(path); ) {
      const target = resolve(dirname(path), readlinkSync(path));
      path = join(realpathSync.native(dirname(target)), basename(target));
      const step = pathBelow(top, path);
      if (step === null || steps.includes(step)) break;
      steps.push(step);
    }
  } catch {
    // A broken link is named when it is read.
  }
  return steps;
}

export async function mergeBase(
  { top, root, isGit, commit, warning }: Checkout,
  ref: string,
  flag: string,
): Promise<string> {
  const shown = JSON.stringify(ref);
  if (!/^[^-^]/.test(ref)) throw new InputError(`${flag} needs a branch, tag or commit, got ${shown}.`);
  if (!isGit) throw new InputError(`${flag} needs git history, but ${warning ?? `git does not track ${root}.`}`);
  if (commit === null) throw new InputError(`${flag} needs git history, but ${top} has no commit yet.`);

  const target = await tryGit(top, ['rev-parse', '--is-shallow-repository', '--verify', '--quiet', `${ref}^{commit}`]);
  const [isShallow, hash = ''] = target.stdout.split('\n');
  const base = target.ok ? await tryGit(top, ['merge-base', hash, commit]) : null;
  if (base?.ok) return base.stdout.trim();

  const fault = target.ok ? `${shown} and HEAD have no merge base` : `${shown} is not a known branch, tag or commit`;
  const next = target.ok ? 'Name a commit of the same history.' : 'Check its spelling, or run "git fetch".';
  throw new InputError(
    isShallow === 'true'
      ? `${flag}: ${fault} in this shallow clone. ${FETCH_HISTORY}`
      : `${flag}: ${fault} in ${top}. ${next}`,
  );
}
