/** Brings one repository of the store up to date with its checkout. */

import { hash } from 'node:crypto';
import { readdirSync, realpathSync } from 'node:fs';
import { withoutCredentials } from '../../../shared/clone-url.js';
import { InputError } from '../../../shared/errors.js';
import type { Lookup, RepoRecord } from '../../../shared/records.js';
import { type Store, type StoredRepo, VERSIONS } from '../../../store/index.js';
import { placeOf } from '../../checkout/checkout.js';
import { departureFromPin } from '../../checkout/clones/existing-clone.js';
import { type CheckoutState, readState } from '../../checkout/clones/state.js';
import { loadConfig } from '../../checkout/config.js';
import { type Answers, answersOf, digestOf, keyOf, lookupsIn } from '../../checkout/lookups.js';
import { readText, summaryOf } from '../../checkout/text.js';
import { counted } from '../../output/wording.js';
import type { ExamineOptions } from '../../pipeline/examine.js';
import { withCache } from '../../pipeline/facts.js';
import type { Extract } from '../../pipeline/pool.js';
import { identityOf } from '../../pipeline/repo-names.js';
import { causeOf } from '../../system/read-input.js';
import type { Entry } from './manifest.js';

/** Causes for which a file stays unread for as long as it stays the same. */
const LASTING = /larger than|UTF-8|outside the repository|not a regular file|no such file|call stack|levels deep/;

export interface Outcome {
  name: string;
  status: 'scanned' | 'unchanged' | 'failed';
  /** Files whose facts were not in the cache. */
  parsed: number;
  warnings: string[];
}

export interface Workshop {
  store: Store;
  parse: Extract;
  churn: boolean;
  /** Makes the costly part wait for its turn. */
  inTurn<T>(work: () => Promise<T>): Promise<T>;
  onFile(): void;
}

/** Rejects with the cause when the repository cannot be read. */
export async function updateRepo(entry: Entry, stored: StoredRepo | undefined, workshop: Workshop): Promise<Outcome> {
  const { name, root } = entry;
  const { store, churn } = workshop;
  const options = await optionsFor(root, churn);
  if (stored?.subjects && readdirSync(root).length === 0) {
    throw new InputError(`cannot scan the root ${root}: it is empty, as when its volume is not mounted.`);
  }
  const state = await readState(root);
  // The fingerprint has two parts, so that the lookups are repeated only if all else is as it was.
  const basis = state && hash('sha256', JSON.stringify([state.digest, options, namingOf(entry).url, VERSIONS.build]));
  const [storedBasis, storedAnswers] = stored?.fingerprint?.split('.') ?? [];
  if (
    state &&
    basis === storedBasis &&
    digestOf(await askAgain(root, await store.repos.lookups(name))) === storedAnswers
  ) {
    return { name, status: 'unchanged', parsed: 0, warnings: departures(entry, state.commit, state, churn) };
  }

  return workshop.inTurn(async () => {
    const { extract, used } = withCache(workshop.parse, await store.repos.facts(name));
    // A run that finds nothing changed never pays for the linker's modules.
    const { discover, examineRepo } = await import('../../pipeline/examine.js');
    const found = await discover(options);
    const [{ record, warnings }, identity] = await Promise.all([
      examineRepo(extract, { ...options, onProgress: workshop.onFile }, found),
      identityOf(found.checkout),
    ]);
    const answers = answersOf(found.checkout);
    const lasting =
      state && isRepeatable(record, state)
        ? { fingerprint: `${basis}.${digestOf(answers)}`, lookups: lookupsIn(answers) }
        : {};
    await store.load({ ...record, ...namingOf(entry), ...identity, ...lasting, namedBy: 'manifest' }, used);
    warnings.push(...departures(entry, record.commit, state, churn));
    return { name, status: 'scanned', parsed: used.added.size, warnings };
  });
}

async function askAgain(root: string, lookups: Lookup[]): Promise<Answers> {
  const top = realpathSync.native(root);
  const resolve = (await import('../../pipeline/link/javascript.js')).diskResolver(top);
  const answer = (lookup: Lookup) =>
    lookup.kind === 'text' ? summaryOf(readText({ top }, lookup.file)) : resolve(lookup);
  return new Map(lookups.map((lookup) => [keyOf(lookup), answer(lookup)]));
}

/** A repository's own settings hold as in a scan, but for its weights: a corpus needs one scale. */
export async function optionsFor(root: string, churn: boolean): Promise<ExamineOptions> {
  const { exclusions, assertionNames } = await loadConfig(placeOf(root, 'the manifest'));
  return { root, churn, patterns: exclusions, audit: { assertionNames } };
}

/** Even a fault of our own costs one repository, and not the thousands after it. */
export async function recordFailure(entry: Entry, store: Store, error: Error): Promise<Outcome> {
  const failure = error instanceof InputError ? error.message : `its analysis failed: ${causeOf(error)}.`;
  await store.repos.markFailed({ ...namingOf(entry), root: entry.root, failure });
  return { name: entry.name, status: 'failed', parsed: 0, warnings: [] };
}

function namingOf({ name, url }: Entry) {
  return { name, url: url && withoutCredentials(url) };
}

/** A file may be unread for a passing cause, such as a thread that ran out of memory, so it is tried again next time. */
function isRepeatable({ commit, problems }: RepoRecord, state: CheckoutState): boolean {
  return commit === state.commit && problems.every(({ kind, cause }) => kind !== 'unread' || LASTING.test(cause));
}

/** The ways in which the checkout is not what the manifest asks for. Only a `path` can be off its pin here. */
function departures({ commit: pin }: Entry, commit: string | null, state: CheckoutState | null, churn: boolean) {
  const found: string[] = [];
  const departure = departureFromPin(commit, pin);
  if (departure) found.push(departure);
  if (state?.edits) found.push(`has local edits (${counted(state.edits, 'file')})`);
  if (churn && state?.isShallow) found.push('is shallow, so churn counts only the commits that it has');
  return found.length > 0 ? [`the checkout ${found.join(', and ')}. It is scanned as it is.`] : [];
}
