/** Judges the outcomes of `useless prove`, in a temporary in-memory database. */
import type { Outcome, ProvedTest } from '../../shared/proof.js';
import { Database } from '../database.js';

/** The rows of `schema.sql`, which explains them. */
export interface Outcomes {
  sites: {
    site: number;
    skipped: boolean;
    spared: boolean;
    runsNoProduction: boolean;
    checksTypes: boolean;
    readsSource: boolean;
    checksResources: boolean;
    usesOpaqueCode: boolean;
    outOfTime: boolean;
  }[];
  cases: {
    site: number;
    status: string;
    reached: number;
    passedOver: number;
    spawned: boolean;
    confirmation: string | null;
  }[];
  attempts: { site: number; fault: number; outcome: Outcome; hit: boolean; sampled: boolean }[];
}

export type SiteVerdict = Pick<ProvedTest, 'verdict' | 'cause' | 'gates' | 'tried' | 'caught' | 'lift'>;

/** In the order of the sites' numbers. */
export async function judge(outcomes: Outcomes): Promise<SiteVerdict[]> {
  const database = await Database.start();
  try {
    await database.define('prove/schema');
    for (const [table, rows] of Object.entries(outcomes)) await database.append<object>(`prove.${table}`, rows);
    return await database.objects<SiteVerdict>('prove/verdicts');
  } finally {
    database.close();
  }
}
