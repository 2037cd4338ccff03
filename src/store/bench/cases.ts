/** The benchmark's part of a database: what each case's report and reads say of the rows of its scan. */

import type { Evidence, MutantTotals } from '../../shared/mutation.js';
import type { Database } from '../database.js';
import { loadEvidence } from '../mutation/measure.js';

interface CaseIdentity {
  name: string;
  /** A digest of all that the manifest gave the case. */
  inputs: string;
  build: string;
  pin: string | null;
  /** What limits its evidence, in sentences. */
  notes: string[];
}

export interface CaseRecord extends CaseIdentity {
  evidence: Evidence;
  /** As many as the report lists. */
  tests: number;
  reads: { file: string; rating: number }[];
}

export interface StoredCase extends CaseIdentity {
  /** Where the checkout was when it was scanned. */
  commit: string | null;
}

/** Adds the tables, the views `bench_tests` and `bench_files`, and the macros `spearman` and `spearman_interval`. */
export async function defineBench(database: Database): Promise<void> {
  // Even a small case is resampled into many rows.
  await database.expect(Number.POSITIVE_INFINITY);
  await database.define('bench/schema', 'bench/views', 'bench/spearman');
}

/** The repository of this name must just have been loaded. */
export async function loadCase(database: Database, record: CaseRecord): Promise<void> {
  const repo = () => record.name;
  await database.transaction(async () => {
    await loadEvidence(database, record.evidence);
    const [totals] = await database.select<MutantTotals>('from mutation.totals');
    await database.append('bench_cases', [{ ...record, ...totals }], { repo });
    await database.run('bench/keep-kills', record.name);
    await database.append('bench_reads', record.reads, { repo });
  });
  await database.execute('drop schema mutation cascade');
}

export function readCases(database: Database): Promise<StoredCase[]> {
  return database.select(
    'select repo as name, inputs, build, pin, commit, notes from bench_cases join repos using (repo) order by repo',
  );
}
