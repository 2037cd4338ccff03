/** The worker thread behind `spearman` and `measureKills`. */
import { runAsWorker } from 'synckit';
import type { Evidence } from '../shared/mutation.js';
import { Database } from './database.js';
import { measure } from './mutation/measure.js';

type Pairs = readonly (readonly [number, number])[];

const CORRELATION = `
  with given as (select 1 as series, unnest($xs::text[])::double as x, unnest($ys::text[])::double as y)
  select rho from spearman('given')`;

let database: Database | undefined;

async function correlate(pairs: Pairs): Promise<number | null> {
  if (!database) {
    database = await Database.start();
    await database.define('bench/spearman');
  }
  // Bound as text: the client infers a list's type from its first item, and would truncate [1, 1.5] to integers.
  const lists = { xs: pairs.map(([x]) => String(x)), ys: pairs.map(([, y]) => String(y)) };
  const [row] = await database.select<{ rho: number | null }>(CORRELATION, lists);
  return row?.rho ?? null;
}

export async function runTask(task: { pairs: Pairs } | { evidence: Evidence }) {
  return 'pairs' in task ? correlate(task.pairs) : measure(task.evidence);
}

runAsWorker(runTask);
