import type { Evidence, FileMutation, MutantTotals, Subset, UnitMutation } from '../../shared/mutation.js';
import { Database } from '../database.js';
import { indexKills, keepEveryKill, type Partner, partnerFinder } from './redundancy.js';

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

/** Computes kill counts and redundancy, in a temporary in-memory database. */
export async function measure(evidence: Evidence): Promise<Measures> {
  const { files, sites, totals } = await count(evidence);
  const index = indexKills(evidence);
  const covering = sites.filter(({ covered, killed }) => covered > 0 && killed !== null);
  const candidates = new Set(covering.map(({ test }) => test));
  // No set of tests is known to keep the kills of mutants that were never run.
  const isSample = evidence.tests.some(({ sampled }) => sampled);
  const picked = isSample ? null : keepEveryKill(evidence.tests, [...candidates], index);
  const findPartner = partnerFinder(evidence.tests, index);
  const spare = new Set(covering.filter(({ unique }) => unique === 0).map(({ test }) => test));
  const partners = new Map([...spare].map((test) => [test, findPartner(test)]));
  return {
    files,
    sites: sites.map((site) => ({
      ...site,
      partner: partners.get(site.test) ?? null,
      inSubset: picked && candidates.has(site.test) ? picked.kept.has(site.test) : null,
    })),
    totals,
    subset: picked && picked.subset.kills > 0 ? picked.subset : null,
  };
}

const WITH_JSON_NAMES = 'select * rename (unique_kills as "unique")';

async function count(evidence: Evidence) {
  const database = await Database.start();
  try {
    await loadEvidence(database, evidence);
    const files = await database.select<Measures['files'][number]>(`${WITH_JSON_NAMES} from mutation.file_kills`);
    const sites = await database.select<SiteKills>(`${WITH_JSON_NAMES} from mutation.test_kills order by file, unit`);
    const [totals] = await database.select<MutantTotals>('from mutation.totals');
    return { files, sites, totals: totals as MutantTotals };
  } finally {
    database.close();
  }
}

/**
 * Fills the `mutation` schema of any database. Its views `test_kills`, by file and unit, and `file_kills` can then be
 * joined to scores.
 */
export async function loadEvidence(database: Database, { tests, mutants }: Evidence): Promise<void> {
  await database.define('mutation/schema', 'mutation/test-kills', 'mutation/file-kills');
  const places = tests.flatMap(({ places, attributed, sampled }, test) =>
    (places.length > 0 ? places : [{}]).map((place) => ({ test, attributed, sampled, ...place })),
  );
  await database.append('mutation.places', places);
  const appender = await database.connection.createAppender('mutants', 'mutation');
  try {
    for (const [mutant, { source, status, attributed, coveredBy, killedBy }] of mutants.entries()) {
      // DuckDB parses a list from text far faster than its client converts one item by item.
      for (const value of [mutant, source, status, attributed, `[${coveredBy}]`, `[${killedBy}]`]) {
        appender.appendVarchar(String(value));
      }
      appender.endRow();
    }
  } finally {
    appender.closeSync();
  }
}
