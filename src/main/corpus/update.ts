/** Brings one repository of the store up to date with its checkout. */
import { hash } from 'node:crypto';
import { opendirSync } from 'node:fs';
import { InputError } from '../../errors.js';
import type { StoredRepo } from '../../store/read.js';
import type { RepoRecord } from '../../store/records.js';
import type { Store } from '../../store/store.js';
import { VERSIONS } from '../../versions.js';
import { withCache } from '../pipeline/cache.js';
import type { Extract } from '../pipeline/pool.js';
import { causeOf } from '../read-input.js';
import { counted } from '../report/text.js';
import { type Entry, withoutCredentials } from './manifest.js';
import { type CheckoutState, readState } from './state.js';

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

export async function updateRepo(entry: Entry, stored: StoredRepo | undefined, workshop: Workshop): Promise<Outcome> {
  const { name, root } = entry;
  const { store, churn } = workshop;
  try {
    opendirSync(root).closeSync();
  } catch (error) {
    return recordFailure(entry, store, new InputError(`cannot read ${root}: ${causeOf(error)}.`));
  }
  const state = await readState(root);
  const fingerprint = state && hash('sha256', JSON.stringify([state.digest, root, entry.url, churn, VERSIONS.build]));
  if (fingerprint && stored?.fingerprint === fingerprint) {
    return { name, status: 'unchanged', parsed: 0, warnings: departures(entry, state.commit, state, churn) };
  }

  return workshop.inTurn(async () => {
    const { extract, used } = withCache(workshop.parse, await store.facts(name));
    // A run that finds nothing changed never pays for the linker's modules.
    const { examineRepo } = await import('../pipeline/examine.js');
    const examined = await examineRepo(extract, { root, churn, audit: {}, onProgress: workshop.onFile }).catch(
      (error: Error) => error,
    );
    if (examined instanceof Error) return recordFailure(entry, store, examined);
    const { record, warnings } = examined;
    const lasting = fingerprint && isRepeatable(record, state) ? { fingerprint } : {};
    await store.load({ ...record, ...identityOf(entry), ...lasting }, used);
    warnings.push(...departures(entry, record.commit, state, churn));
    return { name, status: 'scanned', parsed: used.added.size, warnings };
  });
}

/** Even a fault of our own costs one repository, and not the thousands after it. */
export async function recordFailure(entry: Entry, store: Store, error: Error): Promise<Outcome> {
  const failure = error instanceof InputError ? error.message : `its analysis failed: ${causeOf(error)}.`;
  await store.loadFailure({ ...identityOf(entry), root: entry.root, failure });
  return { name: entry.name, status: 'failed', parsed: 0, warnings: [] };
}

function identityOf({ name, url }: Entry) {
  return { name, url: url && withoutCredentials(url) };
}

/** A file may be unread for a passing cause, such as a thread that ran out of memory, so it is tried again next time. */
function isRepeatable({ commit, problems }: RepoRecord, state: CheckoutState): boolean {
  return commit === state.commit && problems.every(({ kind }) => kind !== 'unread');
}

/** The ways in which the checkout is not what the manifest asks for. None of them is ever put right. */
function departures({ commit: pin }: Entry, commit: string | null, state: CheckoutState | null, churn: boolean) {
  const found: string[] = [];
  if (pin && !commit?.startsWith(pin)) {
    found.push(`is at ${commit?.slice(0, 12) ?? 'no commit'}, not at the pinned commit ${pin.slice(0, 12)}`);
  }
  if (state?.edits) found.push(`has local edits (${counted(state.edits, 'file')})`);
  if (churn && state?.isShallow) found.push('is shallow, so churn counts only the commits that it has');
  return found.length > 0 ? [`the checkout ${found.join(', and ')}. It is scanned as it is.`] : [];
}
