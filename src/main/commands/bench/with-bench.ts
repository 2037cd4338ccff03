import { existsSync } from 'node:fs';
import { InputError } from '../../../shared/errors.js';
import type { Weighting } from '../../../shared/rows.js';
import { type BenchResult, type Store, type StoredCase, VERSIONS, withStore } from '../../../store/index.js';
import { departureFromPin } from '../../checkout/clones/existing-clone.js';
import { named } from '../corpus/manifest.js';
import type { FillOptions } from './fill.js';
import { DEFAULT_MANIFEST, readManifest } from './manifest.js';

export interface BenchOptions extends FillOptions {
  /** Names of cases; by default, all. */
  only?: string[];
  weights?: Partial<Weighting>;
  /** A database file that keeps the cases, so that a later run needs no checkout. */
  db?: string;
  /** Called with each warning about a case's data. */
  onWarning?: (message: string) => void;
}

/**
 * Fills the benchmark database and calls `query` with the names of the chosen cases; a database file may hold others
 * too. Without a path it uses the default manifest or, if there is none, the cases stored in `db`.
 */
export async function withBench<Result>(
  manifestPath: string | undefined,
  options: BenchOptions,
  query: (store: Store, names: string[]) => Promise<Result>,
): Promise<Result> {
  const { db, only, weights = {}, onWarning } = options;
  const isStoredOnly = manifestPath === undefined && !existsSync(DEFAULT_MANIFEST) && db && existsSync(db);
  const manifest = isStoredOnly ? undefined : chooseCases(manifestPath ?? DEFAULT_MANIFEST, only);
  return withStore(db, async (store) => {
    store.setWeights(weights);
    await store.bench.define();
    // Imported lazily: the library exports `runBench`, and most of its users never scan a benchmark.
    if (manifest) await (await import('./fill.js')).fillBench(store, manifest, options);
    const stored = await store.bench.cases();
    if (stored.length === 0) throw new InputError(`the database ${db} has no benchmark case. Name a --manifest.`);
    const names = (manifest?.cases ?? named(stored, only)).map(({ name }) => name);
    for (const found of stored.filter(({ name }) => names.includes(name))) {
      for (const caveat of caveatsOf(found)) onWarning?.(`${found.name}: ${caveat}`);
    }
    return query(store, names);
  });
}

function chooseCases(path: string, only: string[] | undefined) {
  const { cases } = readManifest(path);
  if (cases.length === 0) throw new InputError(`${path} has no cases. Add one with useless bench --add.`);
  return { path, cases: named(cases, only) };
}

function caveatsOf({ pin, commit, build, notes }: StoredCase): string[] {
  const caveats = [];
  const departure = departureFromPin(commit, pin);
  if (departure) caveats.push(`The checkout ${departure}, so its tests may differ from those of the report.`);
  if (build !== VERSIONS.build)
    caveats.push('Another build of useless scanned it, and its signals are used as stored.');
  return [...caveats, ...notes];
}

/** How well the rules predict each case's mutants, in the manifest's order. */
export function runBench(manifestPath?: string, options: BenchOptions = {}): Promise<BenchResult[]> {
  return withBench(manifestPath, options, (store, names) => store.bench.figures(names));
}
