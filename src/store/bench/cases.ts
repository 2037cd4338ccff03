/** Stores benchmark cases: the kill rates and review ratings that belong to a scanned repository. */

import type { Evidence, MutantTotals } from '../../shared/mutation.js';
import type { Database } from '../database.js';
import { loadEvidence } from '../mutation/measure.js';

interface CaseIdentity {
  name: string;
  /** A hash of the case's inputs in the manifest, to detect changes. */
  inputs: string;
  build: string;
  pin: string | null;
  /** Warnings about the case's data. */
  notes: string[];
}

export interface CaseRecord extends CaseIdentity {
  evidence: Evidence;
  /** The number of tests that the mutation report lists. */
  tests: number;
  reads: { file: string; rating: number }[];
  proofs?: { file: string; unit: number; lift: number | null }[];
}

export interface StoredCase extends CaseIdentity {
  /** The commit that was scanned. */
  commit: string | null;
}

/** Adds the tables, the views `bench_tests` and `bench_files`, and the macros `spearman` and `spearman_interval`. */
export async function defineBench(database: Database): Promise<void> {
  // Turns the optimiser on: resampling makes many rows of even a small case.
  await database.expect(Number.POSITIVE_INFINITY);
  await database.define('bench/schema', 'bench/views', 'bench/spearman');
}

/** Call this right after loading the repository of the same name. */
export async function loadCase(database: Database, record: CaseRecord): Promise<void> {
  const repo = () => record.name;
  await database.transaction(async () => {
    await loadEvidence(database, record.evidence);
    const [totals] = await database.select<MutantTotals>('from mutation.totals');
    await database.append('bench_cases', [{ ...record, ...totals }], { repo });
    await database.run('bench/keep-kills', record.name);
    await database.append('bench_reads', record.reads, { repo });
    await database.append('bench_proofs', record.proofs ?? [], { repo });
  });
  await database.execute('drop schema mutation cascade');
}

export function readCases(database: Database): Promise<StoredCase[]> {
  return database.select(
    'select repo as name, inputs, build, pin, commit, notes from bench_cases join repos using (repo) order by repo',
  );
}
