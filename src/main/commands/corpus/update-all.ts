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
import { type Outcome, recordFailure, updateRepo, type Workshop } from './update.js';

const CLONES_AT_ONCE = 4;

/** Asking git whether anything changed is mostly waiting for it to start. */
const CHECKS_AT_ONCE = 8;

/**
 * One being parsed, one linked and one loaded. A repository keeps its turn until the store has it,
 * so memory holds no more than these, however many there are.
 */
const ANALYSES_AT_ONCE = 3;

export interface Progress {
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
    const inTurn: Workshop['inTurn'] = (work) => analyses.add(work);
    const workshop: Workshop = { store, parse, churn, inTurn, onFile: () => advance('files', 1) };
    const take = async (entry: Entry) => {
      const outcome = await obtain(entry)
        .then(() => checks.add(() => updateRepo(entry, stored.get(entry.name), workshop)))
        .catch((error) => recordFailure(entry, store, error));
      progress.outcomes.push(outcome);
      onProgress?.(progress);
      return outcome;
    };
    try {
      return await Promise.all(entries.map(take));
    } finally {
      // When the store fails, as on a full disk, what still waits must not start.
      for (const queue of [clones, checks, analyses]) queue.pause();
    }
  });
}

/** Words the progress of a run over `total` repositories that starts now. */
export function corpusProgress(total: number, now = Date.now): (progress: Progress) => string {
  const start = now();
  let [seen, scanned] = [0, 0];
  return ({ outcomes, cloning, files }) => {
    // Repositories that are unchanged take no time, and say nothing of those to come.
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
