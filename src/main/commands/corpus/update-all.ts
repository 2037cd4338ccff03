/** Takes many repositories through the pipeline at once: some are cloned while others are parsed, linked or loaded. */

import PQueue from 'p-queue';
import { InputError } from '../../../shared/errors.js';
import type { Store } from '../../../store/index.js';
import { type CloneOptions, clone, moveClone, needsCloning } from '../../checkout/clones/clone.js';
import { standingOf } from '../../checkout/clones/existing-clone.js';
import { timeLeft } from '../../output/print.js';
import { counted, repositories } from '../../output/wording.js';
import { type PoolOptions, withPool } from '../../pipeline/pool.js';
import type { Entry } from './manifest.js';
import { type Outcome, recordFailure, type UpdateContext, updateRepo } from './update.js';

const CLONES_AT_ONCE = 4;

/** Checking a repository for changes mostly waits for git to start, so many checks can overlap. */
const CHECKS_AT_ONCE = 8;

/**
 * One repository being parsed, one linked and one loaded. Each holds its slot until it is stored, which bounds memory.
 */
const ANALYSES_AT_ONCE = 3;

interface Progress {
  outcomes: Outcome[];
  cloning: number;
  files: number;
}

interface CorpusOptions {
  churn?: boolean;
  pool?: PoolOptions;
  cloning?: Omit<CloneOptions, 'history'>;
  onProgress?: (progress: Progress) => void;
}

/** The outcomes are in the order of `entries`. Only a failure of the store itself rejects. */
export async function updateCorpus(store: Store, entries: Entry[], options: CorpusOptions = {}): Promise<Outcome[]> {
  const { churn = false, onProgress } = options;
  const stored = new Map((await store.repos.list()).map((repo) => [repo.repo, repo]));
  const clones = new PQueue({ concurrency: CLONES_AT_ONCE });
  const checks = new PQueue({ concurrency: CHECKS_AT_ONCE });
  const analyses = new PQueue({ concurrency: ANALYSES_AT_ONCE });
  const progress: Progress = { outcomes: [], cloning: 0, files: 0 };
  const advance = (counter: 'cloning' | 'files', by: number) => {
    progress[counter] += by;
    onProgress?.(progress);
  };

  const obtain = async ({ url, root, commit }: Entry) => {
    if (url === undefined) return;
    const source = { url, root, commit };
    const standing = needsCloning(root) ? undefined : await checks.add(() => standingOf(source));
    if (standing?.action === 'refuse') throw new InputError(standing.obstacle);
    if (standing?.action === 'scan') return;
    await clones.add(() => {
      advance('cloning', 1);
      const fetching = (standing ? moveClone : clone)(source, { ...options.cloning, history: churn });
      return fetching.finally(() => advance('cloning', -1));
    });
  };

  return withPool({ ...options.pool, lazy: true }, async (parse) => {
    const throttle: UpdateContext['throttle'] = (work) => analyses.add(work);
    const context: UpdateContext = { store, parse, churn, throttle, onFile: () => advance('files', 1) };
    const updateEntry = async (entry: Entry) => {
      const outcome = await obtain(entry)
        .then(() => checks.add(() => updateRepo(entry, stored.get(entry.name), context)))
        .catch((error) => recordFailure(entry, store, error));
      progress.outcomes.push(outcome);
      onProgress?.(progress);
      return outcome;
    };
    try {
      return await Promise.all(entries.map(updateEntry));
    } finally {
      // When the store fails, as on a full disk, queued work must not start.
      for (const queue of [clones, checks, analyses]) queue.pause();
    }
  });
}

/** Returns a function that formats the progress line of a run over `total` repositories, starting now. */
export function corpusProgress(total: number, now = Date.now): (progress: Progress) => string {
  const start = now();
  let [seen, scanned] = [0, 0];
  return ({ outcomes, cloning, files }) => {
    // Unchanged repositories updateEntry no time, so they are left out of the estimate.
    for (; seen < outcomes.length; seen++) if (outcomes[seen]?.status === 'scanned') scanned++;
    const msLeft = scanned > 0 ? ((now() - start) / scanned) * (total - seen) : 0;
    return [
      `${seen} of ${repositories(total)}`,
      cloning > 0 && `cloning ${cloning}`,
      `${counted(files, 'file')} read`,
      msLeft > 0 && timeLeft(msLeft),
    ]
      .filter(Boolean)
      .join(' · ');
  };
}
