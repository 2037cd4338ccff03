/** Keeps two repositories whose folders have one name apart in a database, and finds a repository's own rows again. */
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { remoteKey } from '../../shared/clone-url.js';
import type { Identity, RepoRow, Store } from '../../store/index.js';
import { type Checkout, openCheckout } from '../checkout/checkout.js';
import { entriesOf, tryGit } from '../checkout/git.js';
import { readText } from '../checkout/text.js';

/** A repository as a row, an entry of a manifest or a checkout describes it. */
type Described = Pick<RepoRow, 'root'> & Partial<Pick<RepoRow, 'commit' | 'url' | 'remote' | 'prefix'>>;

export interface Naming {
  stored: Identity & { name: string; url?: string };
  /** The name of its earlier rows, if its folder has been renamed since. */
  formerName?: string;
  warnings: string[];
}

export async function identityOf({ root, top, prefix, isGit }: Checkout): Promise<Omit<Identity, 'namedBy'>> {
  const listed = isGit ? entriesOf(await tryGit(root, ['config', '-z', '--get-regexp', '^remote\\..*\\.url$'])) : [];
  const url = (listed.find((entry) => entry.startsWith('remote.origin.url\n')) ?? listed[0])?.replace(/^.*\n/, '');
  return { remote: url ? remoteHash(url.startsWith('.') ? resolve(top, url) : url) : null, prefix };
}

/** The name under which a scan or an audit stores a checkout: that of its own earlier rows, or else a free one. */
export async function nameCheckout(store: Store, checkout: Checkout): Promise<Naming> {
  const [rows, identity] = await Promise.all([store.repos.list(), identityOf(checkout)]);
  const { root } = checkout;
  const folder = folderOf(root);
  const firstSame = async (candidates: RepoRow[]) => {
    for (const row of candidates.toSorted((a, b) => Number(b.root === root) - Number(a.root === root))) {
      if (await isSameCheckout(row, checkout, identity, store)) return row;
    }
    return undefined;
  };

  const isNamesake = (row: RepoRow) =>
    row.repo === folder || row.root === root || (row.namedBy === 'folder' && folderOf(row.root) === folder);
  const own = await firstSame(rows.filter(isNamesake));
  // Two worktrees of one repository stay apart, as long as both exist.
  const renamed = own
    ? undefined
    : await firstSame(rows.filter((row) => row.namedBy === 'folder' && !existsSync(row.root)));
  const name = own?.repo ?? freeName(root, new Set(rows.filter((row) => row !== renamed).map(({ repo }) => repo)));
  const other = own || name === folder ? undefined : rows.find(({ repo }) => repo === folder);
  return {
    stored: { name, url: own?.url ?? undefined, namedBy: own?.namedBy ?? 'folder', ...identity },
    formerName: renamed?.repo === name ? undefined : renamed?.repo,
    warnings: other
      ? [`the database has another repository named ${folder}, from ${other.root}, so this one is stored as ${name}.`]
      : [],
  };
}

/** Renames each repository that a scan stored under a name that the manifest gives to another. Gives a warning for each. */
export function clearEntryNames(
  store: Store,
  entries: { name: string; root: string; url?: string }[],
): Promise<string[]> {
  const claimants = entries.map(({ name, ...entry }) => ({ repo: name, ...entry }));
  return clearNames(store, claimants, async (row, { root, url }) => {
    const checkout = url ? null : await openCheckout(root).catch(() => null);
    return checkout ? isSameCheckout(row, checkout, await identityOf(checkout), store) : undefined;
  });
}

/** Renames each stored repository whose name an incoming one takes. `isSame` overrides the comparison of records. */
export async function clearNames(
  store: Store,
  incoming: (Described & { repo: string })[],
  isSame?: (row: RepoRow, claimant: Described) => Promise<boolean | undefined>,
): Promise<string[]> {
  const rows = await store.repos.list();
  const claimants = new Map(incoming.map((each) => [each.repo, each]));
  const taken = new Set([...rows, ...incoming].map(({ repo }) => repo));
  const warnings: string[] = [];
  for (const row of rows) {
    const claimant = claimants.get(row.repo);
    if (!claimant || row.namedBy === 'manifest') continue;
    if ((await isSame?.(row, claimant)) ?? isSameByRecord(row, claimant) ?? row.root === claimant.root) continue;
    const name = freeName(row.root, taken);
    taken.add(name);
    await store.repos.rename(row.repo, name);
    warnings.push(`the database has another repository named ${row.repo}, from ${row.root}. It is kept as ${name}.`);
  }
  return warnings;
}

/** Undefined where neither a remote nor a commit tells. */
function isSameByRecord(a: Described, b: Described): boolean | undefined {
  if (!isSamePart(a, b)) return false;
  const [first, second] = [remoteOf(a), remoteOf(b)];
  if (first && first === second) return true;
  if (first === remoteHash(b.root) || second === remoteHash(a.root)) return true;
  const isSameCommit = Boolean(a.commit) && a.commit === b.commit;
  // A fork shares its commits with another repository.
  if (first && second) return isSameCommit && a.root === b.root;
  return isSameCommit || undefined;
}

async function isSameCheckout(row: RepoRow, checkout: Checkout, identity: Omit<Identity, 'namedBy'>, store: Store) {
  const { root, commit, top, prefix } = checkout;
  const here = { root, commit, ...identity };
  const byRecord = isSameByRecord(row, here);
  const isSameRoot = row.root === root;
  // In one folder, another remote may be a new address of the same repository.
  if (byRecord || !isSamePart(row, here) || (byRecord === false && !isSameRoot)) return Boolean(byRecord);

  if (row.commit && commit) {
    if ((await tryGit(root, ['cat-file', '-e', '--end-of-options', row.commit])).ok) return true;
    const isShallow = (await tryGit(top, ['rev-parse', '--is-shallow-repository'])).stdout.trim() === 'true';
    if (byRecord === false || !isShallow) return false;
  } else if (byRecord === false) return false;
  else if (isSameRoot) return true;

  // Without history, only the files can tell.
  if (!isSameRoot && existsSync(row.root)) return false;
  const files = await store.repos.contentHashes(row.repo);
  const unchanged = files.filter(({ file, contentHash }) => {
    const content = readText(checkout, prefix + file);
    return 'hash' in content && content.hash === contentHash;
  });
  return unchanged.length > 0 && 2 * unchanged.length >= files.length;
}

/** Two packages of one monorepo share its remote and commits. Where a prefix is not recorded, the root ends with it. */
function isSamePart(a: Described, b: Described): boolean {
  if (typeof a.prefix === 'string' && typeof b.prefix === 'string') return a.prefix === b.prefix;
  const prefix = a.prefix ?? b.prefix ?? '';
  return [a, b].every(({ root }) => `${stepsOf(root).join('/')}/`.endsWith(prefix));
}

function remoteOf({ remote, url }: Described): string | null {
  return remote ?? (url ? remoteHash(url) : null);
}

/** A scan never needs a remote's address, so the database does not get it. */
function remoteHash(url: string): string {
  return hash('sha256', remoteKey(url)).slice(0, 32);
}

/** `app`, else `parent+app`, else `app+2` and so on. */
function freeName(root: string, taken: Set<string>): string {
  const folder = folderOf(root);
  let name = taken.has(folder) ? stepsOf(root).slice(-2).join('+') : folder;
  for (let number = 2; taken.has(name); number++) name = `${folder}+${number}`;
  return name;
}

function folderOf(root: string): string {
  return stepsOf(root).at(-1) ?? '';
}

/** A stored root may come from another system. */
function stepsOf(root: string): string[] {
  return root.split(root.startsWith('/') ? '/' : /[\\/]/).filter(Boolean);
}
