import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { withoutCredentials } from '../../../shared/clone-url.js';
import { InputError } from '../../../shared/errors.js';
import { causeOf } from '../../system/read-input.js';
import { type RemoteGit, remoteGit } from './remote-git.js';

export interface CloneOptions {
  /** Fetch every commit, as churn needs, and not only the one that is scanned. */
  history?: boolean;
  /** How long git may be silent before it counts as hung. */
  silenceMs?: number;
  /** The pause before each further try. */
  pausesMs?: number[];
}

export interface Source {
  root: string;
  url: string;
  commit?: string;
}

/** Errors that are not transient, so a retry is pointless. */
const LASTING =
  /not found|does not appear to be a git|authentication failed|could not read (Username|Password)|permission denied|host key|has no commit|remote ref|ENOENT|would be overwritten/i;

const SILENCE_MS = 120_000;

/** Where a fetch puts the commit that it asked for. */
const FETCHED = 'refs/useless/fetched';
const ALL_REFS = ['+refs/heads/*:refs/remotes/origin/*', '+refs/tags/*:refs/useless/tags/*'];

/** The keys of a clone's git config that say we made it: the pin that was asked for, or HEAD, and the commit it gave. */
export const MARK = { pin: 'useless.pin', commit: 'useless.commit' };

export function needsCloning(root: string): boolean {
  return !existsSync(root) || (statSync(root).isDirectory() && readdirSync(root).length === 0);
}

/** The checkout appears whole or not at all: it is made in a hidden folder beside `root`, and then moved. */
export function clone(source: Source, options: CloneOptions = {}): Promise<void> {
  return withRetries(`cannot clone ${withoutCredentials(source.url)}`, options, () =>
    tryCloning(source, options).catch((error) => {
      // Another run that shares the folder was quicker.
      if (!existsSync(join(source.root, '.git'))) throw error;
    }),
  );
}

/** Takes a clone to another URL or commit, in place. Git refuses if that would overwrite a file, even an ignored one. */
export function moveClone(source: Source, options: CloneOptions = {}): Promise<void> {
  const { history = false, silenceMs = SILENCE_MS } = options;
  return withRetries(`cannot move the clone to ${withoutCredentials(source.url)}`, options, async () => {
    const isShallow = existsSync(join(source.root, '.git', 'shallow'));
    const whole = isShallow ? ['--unshallow'] : [];
    const git = await remoteGit(source.root, source.url, silenceMs);
    await checkOut(git, source, { first: isShallow && !history ? ['--depth=1'] : whole, whole });
  });
}

/** Leaves `origin` without its secrets, and removes git's other copy of it. */
export async function removeSecrets(root: string, origin: string): Promise<void> {
  const git = await remoteGit(root, origin, SILENCE_MS);
  await rm(join(root, '.git', 'FETCH_HEAD'), { force: true });
  await git.run('config', '--replace-all', 'remote.origin.url', withoutCredentials(origin));
}

async function withRetries(what: string, { pausesMs = [2000, 10_000] }: CloneOptions, attempt: () => Promise<void>) {
  for (const pause of [...pausesMs, undefined]) {
    try {
      return await attempt();
    } catch (error) {
      const cause = causeOf(error);
      if (pause === undefined || LASTING.test(cause)) throw new InputError(`${what}: ${cause}.`);
      await setTimeout(pause);
    }
  }
}

async function tryCloning(source: Source, { history = false, silenceMs = SILENCE_MS }: CloneOptions): Promise<void> {
  const drafts = join(dirname(source.root), `.cloning-${basename(source.root)}`);
  await discard(drafts);
  await mkdir(drafts, { recursive: true });
  try {
    // A git that outlived a killed run may still be writing, so each try has a folder of its own.
    const draft = join(await mkdtemp(join(drafts, 'try-')), 'checkout');
    await mkdir(draft);
    const git = await remoteGit(draft, source.url, silenceMs);
    await git.run('init', '--quiet', ...(source.commit?.length === 64 ? ['--object-format=sha256'] : []));
    await git.run('remote', 'add', '--', 'origin', withoutCredentials(source.url));
    await checkOut(git, source, { first: history ? [] : ['--depth=1'], whole: [] });
    await rename(draft, source.root);
  } finally {
    await discard(drafts);
  }
}

/** `depth` holds the options of the first fetch, and those of one that gets the whole history. */
async function checkOut(git: RemoteGit, { url, commit }: Source, depth: { first: string[]; whole: string[] }) {
  let target = FETCHED;
  try {
    await git.fetch(depth.first, `+${commit ?? 'HEAD'}:${FETCHED}`);
  } catch (error) {
    // No server finds an abbreviated hash, some hand out only the tips of branches, and a few no shallow history.
    if (!/not our ref|unadvertised|remote ref (?!HEAD)|shallow/i.test(causeOf(error))) throw error;
    await git.fetch(depth.whole, ...(commit === undefined ? [`+HEAD:${FETCHED}`] : ALL_REFS));
    target = commit ?? FETCHED;
  }
  const found = await git.run('rev-parse', '--verify', `${target}^{commit}`).catch(() => {
    throw new Error(`it has no commit ${commit ?? 'HEAD'}`);
  });
  await git.run(
    'checkout',
    '--progress',
    '--no-overwrite-ignore',
    '--no-recurse-submodules',
    '--detach',
    found.trim(),
    '--',
  );
  await git.run('config', MARK.commit, found.trim());
  await git.run('config', MARK.pin, commit ?? 'HEAD');
  await git.run('config', '--replace-all', 'remote.origin.url', withoutCredentials(url));
}

/** What cannot be removed now goes with the next try. */
function discard(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true }).catch(() => {});
}
