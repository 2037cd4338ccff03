/** The two sides of a review: the merge base, and the working tree or the index. Both are read without touching the tree. */
import { existsSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../../shared/errors.js';
import { type Checkout, openCheckout } from './checkout.js';
import { entriesOf, git, tryGit, withoutFilters } from './git.js';
import { isInstalled } from './listing.js';
import { type Changes, changesFrom, FETCH_HISTORY, mergeBase, parseRawDiff, RAW_DIFF, withEntries } from './since.js';

export interface RevisionOptions {
  root: string;
  base?: string;
  /** Review the index in place of the working tree. The base is then HEAD, unless one is given. */
  staged?: boolean;
}

export interface Revisions extends Changes {
  after: Checkout;
  /** The base as the user would name it, and the commit that is compared. Before the first commit, the empty tree. */
  ref: string;
  commit: string;
  /** With `staged`, the settings with which git reads the right index. */
  index: { env: Record<string, string> } | null;
}

/** A merge whose conflicts are settled. A hook lets its commit pass, since it is made of changes that were reviewed. */
export class MergeInProgress extends InputError {}

/** Where CI services name the target of a pull request: GitHub, GitLab, Azure, Bitbucket and Jenkins. */
const TARGET_VARIABLES = [
  'GITHUB_BASE_REF',
  'CI_MERGE_REQUEST_TARGET_BRANCH_NAME',
  'SYSTEM_PULLREQUEST_TARGETBRANCH',
  'BITBUCKET_PR_DESTINATION_BRANCH',
  'CHANGE_TARGET',
];
const USUAL_BRANCHES = ['main', 'master', 'trunk', 'develop'];

export async function openRevisions({ root, base, staged }: RevisionOptions): Promise<Revisions> {
  const checkout = await openCheckout(root);
  const { top, isGit, warning } = checkout;
  if (!isGit) {
    throw new InputError(
      `review needs git history, but ${warning ?? `git does not track ${root}. Run it in a clone.`}`,
    );
  }
  if (checkout.commit === null && (!staged || base !== undefined)) {
    throw new InputError(
      `${top} has no commit yet, so there is nothing to compare with. Commit first, or run useless audit.`,
    );
  }
  const gitFolder = (await git(top, ['rev-parse', '--absolute-git-dir'])).stdout.replace(/\n$/, '');
  if (existsSync(resolve(gitFolder, 'MERGE_HEAD'))) {
    throw new MergeInProgress('a merge is in progress. Review after "git commit" or "git merge --abort".');
  }

  const ref = base ?? (staged ? 'HEAD' : await defaultBase(checkout));
  const commit = checkout.commit === null ? await emptyTree(top) : await mergeBase(checkout, ref, '--base');
  if (!staged) return { ...(await changesFrom(checkout, commit, '--base')), after: checkout, ref, commit, index: null };
  const index = { env: indexOfHook(top, gitFolder) };
  return { ...(await stagedChanges(checkout, commit, index.env)), ref, commit, index };
}

async function emptyTree(top: string): Promise<string> {
  return (await git(top, ['hash-object', '-t', 'tree', '--no-filters', '/dev/null'])).stdout.trim();
}

/** The pull request's target, or else the default branch. */
async function defaultBase({ top }: Checkout): Promise<string> {
  const listed = await git(top, ['for-each-ref', '--format=%(refname) %(symref)', 'refs/heads', 'refs/remotes']);
  const short = (name = '') => name.replace(/^refs\/(?:heads|remotes)\//, '');
  const refs = listed.stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '));
  const known = new Map(refs.map(([name, target]) => [short(name), short(target || name)]));

  const target = short(TARGET_VARIABLES.map((name) => process.env[name]).find(Boolean));
  const remoteHeads = [...known.keys()].filter((name) => name.endsWith('/HEAD'));
  const wanted = target
    ? [`origin/${target}`, target]
    : ['origin/HEAD', ...remoteHeads, ...USUAL_BRANCHES.flatMap((name) => [`origin/${name}`, name])];
  const found = wanted.map((name) => known.get(name)).find(Boolean);
  if (found) return found;

  const isShallow = (await tryGit(top, ['rev-parse', '--is-shallow-repository'])).stdout.startsWith('true');
  const [only] = known.size === 1 && !target && !isShallow ? known.values() : [];
  if (only) return only;
  const fault = target ? `the pull request's base ${JSON.stringify(target)} is not` : 'the default branch is not';
  throw new InputError(
    isShallow
      ? `${fault} in this shallow clone. ${FETCH_HISTORY}`
      : `${fault} known in ${top}. Fetch it, or name a branch or commit with --base.`,
  );
}

/** `git commit -a` and `git commit FILE` stage into a temporary index, which they name to their hooks. */
function indexOfHook(top: string, gitFolder: string): Record<string, string> {
  const { GIT_INDEX_FILE } = process.env;
  const path = GIT_INDEX_FILE && resolve(top, GIT_INDEX_FILE);
  // The hook may be that of another repository.
  const isOurs = path && existsSync(path) && realpathSync.native(dirname(path)) === realpathSync.native(gitFolder);
  return isOurs ? { GIT_INDEX_FILE: path } : {};
}

async function stagedChanges(checkout: Checkout, base: string, env: Record<string, string>) {
  const { top } = checkout;
  const filtersOff = await withoutFilters(top);
  const [tracked, unstaged, staged] = await Promise.all([
    git(top, ['ls-files', '-z'], [], env),
    git(top, ['diff-files', ...RAW_DIFF], filtersOff, env),
    git(top, ['diff-index', '--cached', '--ita-invisible-in-index', ...RAW_DIFF, base, '--'], filtersOff, env),
  ]);
  const inIndex = new Set(entriesOf(tracked).filter((path) => !isInstalled(path)));
  const files = new Set([...checkout.files].filter((path) => inIndex.has(path)));
  const after = (await withEntries({ ...checkout, files }, parseRawDiff(unstaged), base)).before;
  return { ...(await withEntries(after, parseRawDiff(staged), base)), after };
}
