import type { Evidence, FileMutation, MutantTotals, Subset, UnitMutation } from '../../shared/mutation.js';
import { Database } from '../database.js';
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

async function count(evidence: Evidence) {
  const database = await Database.start();
  try {
    await loadEvidence(database, evidence);
    const files = await database.objects<Measures['files'][number]>('mutation/read-files');
    const sites = await database.objects<SiteKills>('mutation/read-tests');
    const [totals] = await database.objects<MutantTotals>('mutation/read-totals');
    return { files, sites, totals: totals as MutantTotals };
  } finally {
    database.close();
  }
}
