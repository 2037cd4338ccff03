import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { InputError } from '../../errors.js';
import { causeOf } from '../read-input.js';
import { withoutCredentials } from './manifest.js';
import { type RemoteGit, remoteGit } from './remote-git.js';

export interface CloneOptions {
  /** Fetch every commit, as churn needs, and not only the one that is scanned. */
  history?: boolean;
  /** How long git may be silent before it counts as hung. */
  silenceMs?: number;
  /** The pause before each further try. */
  pausesMs?: number[];
}

interface Source {
  root: string;
  url: string;
  commit?: string;
}

/** Causes that another try would only meet again. */
const LASTING =
  /not found|does not appear to be a git|authentication failed|could not read (Username|Password)|permission denied|host key|has no commit|remote ref|ENOENT/i;

export function needsCloning(root: string): boolean {
  return !existsSync(root) || (statSync(root).isDirectory() && readdirSync(root).length === 0);
}

/** The checkout appears whole or not at all: it is made in a hidden folder beside `root`, and then moved. */
export async function clone(source: Source, options: CloneOptions = {}): Promise<void> {
  const { pausesMs: [pause, ...later] = [2000, 10_000] } = options;
  try {
    await tryCloning(source, options);
  } catch (error) {
    // Another run that shares the folder was quicker.
    if (existsSync(join(source.root, '.git'))) return;
    const cause = causeOf(error);
    if (pause === undefined || LASTING.test(cause)) {
      throw new InputError(withoutCredentials(`cannot clone ${source.url}: ${cause}.`));
    }
    await setTimeout(pause);
    await clone(source, { ...options, pausesMs: later });
  }
}

async function tryCloning(source: Source, { history = false, silenceMs = 120_000 }: CloneOptions): Promise<void> {
  const drafts = join(dirname(source.root), `.cloning-${basename(source.root)}`);
  await discard(drafts);
  await mkdir(drafts, { recursive: true });
  try {
    // A git that outlived a killed run may still be writing, so each try has a folder of its own.
    const draft = join(await mkdtemp(join(drafts, 'try-')), 'checkout');
    await mkdir(draft);
    await checkOut(await remoteGit(draft, silenceMs), source, history);
    await rename(draft, source.root);
  } finally {
    await discard(drafts);
  }
}

async function checkOut(git: RemoteGit, { url, commit }: Source, history: boolean): Promise<void> {
  await git('init', '--quiet', ...(commit?.length === 64 ? ['--object-format=sha256'] : []));
  await git('remote', 'add', '--', 'origin', url);
  const fetch = (...args: string[]) => git('fetch', '--progress', '--no-recurse-submodules', ...args);
  try {
    await fetch('--no-tags', ...(history ? [] : ['--depth=1']), 'origin', commit ?? 'HEAD');
  } catch (error) {
    // No server finds an abbreviated hash, some hand out only the tips of branches, and a few no shallow history.
    if (!/not our ref|unadvertised|remote ref (?!HEAD)|shallow/i.test(causeOf(error))) throw error;
    await fetch('--tags', 'origin');
    if (commit === undefined) await fetch('origin', 'HEAD');
  }
  const target = commit ?? 'FETCH_HEAD';
  await git('rev-parse', '--verify', `${target}^{commit}`).catch(() => {
    throw new Error(`it has no commit ${target}`);
  });
  await git('checkout', '--progress', '--detach', target, '--');
}

/** What cannot be removed now goes with the next try. */
function discard(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true }).catch(() => {});
}
