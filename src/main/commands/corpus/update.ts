/** Brings stored repositories up to date. Some are cloned while others are parsed, linked or loaded. */

import { hash } from 'node:crypto';
import { readdirSync, realpathSync } from 'node:fs';
import PQueue from 'p-queue';
import { withoutCredentials } from '../../../shared/clone-url.js';
import { InputError } from '../../../shared/errors.js';
import type { Lookup, RepoRecord } from '../../../shared/records.js';
import { type Store, type StoredRepo, VERSIONS } from '../../../store/index.js';
import { placeOf } from '../../checkout/checkout.js';
import { type CloneOptions, clone, moveClone, needsCloning, type Source } from '../../checkout/clones/clone.js';
import { departureFromPin, isAsAsked, standingOf } from '../../checkout/clones/existing-clone.js';
import { type CheckoutState, readState } from '../../checkout/clones/state.js';
import { loadConfig } from '../../checkout/config.js';
import { type Answers, answersOf, digestOf, keyOf, lookupsIn } from '../../checkout/lookups.js';
import { readText, summaryOf } from '../../checkout/text.js';
import { timeLeft } from '../../output/print.js';
import { counted, repositories } from '../../output/wording.js';
import type { ExamineOptions } from '../../pipeline/examine.js';
import { withCache } from '../../pipeline/facts.js';
import { type Extract, type PoolOptions, withPool } from '../../pipeline/pool.js';
import { identityOf } from '../../pipeline/repo-names.js';
import { causeOf } from '../../system/read-input.js';
import type { Entry } from './manifest.js';

const CLONES_AT_ONCE = 4;

/** Checking a repository for changes mostly waits for git to start, so many checks can overlap. */
const CHECKS_AT_ONCE = 8;

/** One being parsed, one linked and one loaded. Each holds its slot until it is stored, which bounds memory. */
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
  await store.useHalfTheCores();
  const stored = new Map((await store.repos.list()).map((repo) => [repo.repo, repo]));
  const clones = new PQueue({ concurrency: CLONES_AT_ONCE });
  const checks = new PQueue({ concurrency: CHECKS_AT_ONCE });
  const analyses = new PQueue({ concurrency: ANALYSES_AT_ONCE });
  const progress: Progress = { outcomes: [], cloning: 0, files: 0 };
  const advance = (counter: 'cloning' | 'files', by: number) => {
    progress[counter] += by;
    onProgress?.(progress);
  };

  const obtain = async (source: Source) => {
    const standing = needsCloning(source.root) ? undefined : await checks.add(() => standingOf(source));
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
    const obtainAndUpdate = async (entry: Entry) => {
      const { name, url, root, commit } = entry;
      const update = (state: CheckoutState | null) => updateRepo(entry, state, stored.get(name), context);
      const updateAsItIs = () => checks.add(() => readState(root).then(update));
      if (url === undefined) return updateAsItIs();
      const source = { url, root, commit };
      const updateIfAsAsked = async () => {
        const state = await readState(root);
        return state && isAsAsked(state, source) ? update(state) : undefined;
      };
      const outcome = needsCloning(root) ? undefined : await checks.add(updateIfAsAsked);
      return outcome ?? obtain(source).then(updateAsItIs);
    };
    const updateEntry = async (entry: Entry) => {
      const outcome = await obtainAndUpdate(entry).catch((error) => recordFailure(entry, store, error));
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
    // Unchanged repositories take no time, so they are left out of the estimate.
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

/** Reasons for an unread file that will recur until the file changes. */
const PERMANENT_CAUSE =
  /larger than|UTF-8|outside the repository|not a regular file|no such file|call stack|levels deep/;

export interface Outcome {
  name: string;
  status: 'scanned' | 'unchanged' | 'failed';
  /** Files whose facts were not in the cache. */
  parsed: number;
  warnings: string[];
}

interface UpdateContext {
  store: Store;
  parse: Extract;
  churn: boolean;
  /** Limits how many repositories are analysed at once. */
  throttle<T>(work: () => Promise<T>): Promise<T>;
  onFile(): void;
}

/** Rejects with the cause when the repository cannot be read. */
async function updateRepo(
  entry: Entry,
  state: CheckoutState | null,
  stored: StoredRepo | undefined,
  context: UpdateContext,
): Promise<Outcome> {
  const { name, root } = entry;
  const { store, churn } = context;
  const options = await optionsFor(root, churn);
  if (stored?.subjects && readdirSync(root).length === 0) {
    throw new InputError(`cannot scan the root ${root}: it is empty, as when its volume is not mounted.`);
  }
  // The fingerprint has two parts, so that the slower lookups are repeated only if the first part is unchanged.
  const basis = state && hash('sha256', JSON.stringify([state.digest, options, namingOf(entry).url, VERSIONS.build]));
  const [storedBasis, storedAnswers] = stored?.fingerprint?.split('.') ?? [];
  if (
    state &&
    basis === storedBasis &&
    digestOf(await repeatLookups(root, await store.repos.lookups(name))) === storedAnswers
  ) {
    return { name, status: 'unchanged', parsed: 0, warnings: checkoutWarnings(entry, state.commit, state, churn) };
  }

  return context.throttle(async () => {
    const { extract, used } = withCache(context.parse, await store.repos.facts(name));
    // Imported lazily: a run that finds no change does not need the linker.
    const { discover, examineRepo } = await import('../../pipeline/examine.js');
    const found = await discover(options);
    const [{ record, warnings }, identity] = await Promise.all([
      examineRepo(extract, { ...options, onProgress: context.onFile }, found),
      identityOf(found.checkout),
    ]);
    const answers = answersOf(found.checkout);
    const cacheKey =
      state && canSkipNextTime(record, state)
        ? { fingerprint: `${basis}.${digestOf(answers)}`, lookups: lookupsIn(answers) }
        : {};
    await store.load({ ...record, ...namingOf(entry), ...identity, ...cacheKey, namedBy: 'manifest' }, used);
    warnings.push(...checkoutWarnings(entry, record.commit, state, churn));
    return { name, status: 'scanned', parsed: used.added.size, warnings };
  });
}

async function repeatLookups(root: string, lookups: Lookup[]): Promise<Answers> {
  const top = realpathSync.native(root);
  const resolve = (await import('../../pipeline/link/javascript.js')).diskResolver(top);
  const answer = (lookup: Lookup) =>
    lookup.kind === 'text' ? summaryOf(readText({ top }, lookup.file)) : resolve(lookup);
  return new Map(lookups.map((lookup) => [keyOf(lookup), answer(lookup)]));
}

/** A repository's config applies as in a scan, except for its weights: a corpus needs one scale. */
export async function optionsFor(root: string, churn: boolean): Promise<ExamineOptions> {
  const { exclusions, assertionNames } = await loadConfig(placeOf(root, 'the manifest'));
  return { root, churn, patterns: exclusions, assertionNames };
}

/** Any error, even a bug in useless, fails only this repository and lets the run go on. */
async function recordFailure(entry: Entry, store: Store, error: Error): Promise<Outcome> {
  const failure = error instanceof InputError ? error.message : `its analysis failed: ${causeOf(error)}.`;
  await store.repos.markFailed({ ...namingOf(entry), root: entry.root, failure });
  return { name: entry.name, status: 'failed', parsed: 0, warnings: [] };
}

function namingOf({ name, url }: Entry) {
  return { name, url: url && withoutCredentials(url) };
}

/** False after a transient error, such as a thread running out of memory, so that the next run tries the file again. */
function canSkipNextTime({ commit, problems }: RepoRecord, state: CheckoutState): boolean {
  return (
    commit === state.commit && problems.every(({ kind, cause }) => kind !== 'unread' || PERMANENT_CAUSE.test(cause))
  );
}

/** Warns of differences between the checkout and the manifest. Only a `path` entry can be at the wrong commit here. */
function checkoutWarnings({ commit: pin }: Entry, commit: string | null, state: CheckoutState | null, churn: boolean) {
  const found: string[] = [];
  const departure = departureFromPin(commit, pin);
  if (departure) found.push(departure);
  if (state?.edits) found.push(`has local edits (${counted(state.edits, 'file')})`);
  if (churn && state?.isShallow) found.push('is shallow, so churn counts only the commits that it has');
  return found.length > 0 ? [`the checkout ${found.join(', and ')}. It is scanned as it is.`] : [];
}
