import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import type { Evidence, FileMutation, MutantTotals, Subset, UnitMutation } from './evidence.js';
import { indexKills } from './kill-index.js';
import { type Partner, partnerFinder } from './partners.js';
import { keepEveryKill } from './subset.js';
import { loadEvidence } from './tables.js';

interface SiteKills extends Omit<UnitMutation, 'redundantWith' | 'inSubset'> {
  test: number;
  file: string;
  unit: number;
}

export interface Measures {
  files: (FileMutation & { file: string })[];
  sites: (SiteKills & { partner: Partner | null; inSubset: boolean | null })[];
  totals: MutantTotals;
  subset: Subset | null;
}

/** Everything that the evidence says, worked out in a database of its own. */
export async function measure(evidence: Evidence): Promise<Measures> {
  const { files, sites, totals } = await count(evidence);
  const index = indexKills(evidence);
  const covering = sites.filter(({ covered, killed }) => covered > 0 && killed !== null);
  const candidates = new Set(covering.map(({ test }) => test));
  const { kept, subset } = keepEveryKill(evidence.tests, [...candidates], index);
  const findPartner = partnerFinder(evidence.tests, index);
  const spare = new Set(covering.filter(({ unique }) => unique === 0).map(({ test }) => test));
  const partners = new Map([...spare].map((test) => [test, findPartner(test)]));
  return {
    files,
    sites: sites.map((site) => ({
      ...site,
      partner: partners.get(site.test) ?? null,
      inSubset: candidates.has(site.test) ? kept.has(site.test) : null,
    })),
    totals,
    subset: subset.kills > 0 ? subset : null,
  };
}

async function count(evidence: Evidence) {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    // By default a large query spills into the working directory, which is the user's repository.
    temp_directory: '',
  });
  const connection = await instance.connect();
  try {
    await loadEvidence(connection, evidence);
    const files = await read<Measures['files'][number]>(connection, 'from mutation.file_kills');
    const sites = await read<SiteKills>(connection, 'from mutation.test_kills order by file, unit');
    const [totals] = await read<MutantTotals>(connection, 'from mutation.totals');
    return { files, sites, totals: totals as MutantTotals };
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

async function read<Row>(connection: DuckDBConnection, query: string): Promise<Row[]> {
  const result = await connection.runAndReadAll(query);
  const fields = result.columnNames().map(fieldOf);
  return result.getRowsJS().map((values) => Object.fromEntries(fields.map((field, i) => [field, values[i]])) as Row);
}

/** `unique` is a reserved word in SQL. */
function fieldOf(column: string): string {
  return column === 'unique_kills' ? 'unique' : column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}
