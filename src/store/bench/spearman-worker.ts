import { runAsWorker } from 'synckit';
import { Database } from '../database.js';
import type { Pair } from '../on-thread.js';

let opened: Promise<Database> | undefined;

async function open(): Promise<Database> {
  const database = await Database.start();
  await database.define('bench/spearman');
  return database;
}

export async function correlate(pairs: readonly Pair[]): Promise<number | null> {
  opened ??= open();
  // As text, because the client takes a list's type from its first item, and would cut [1, 1.5] to whole numbers.
  const lists = { xs: pairs.map(([x]) => String(x)), ys: pairs.map(([, y]) => String(y)) };
  const [row] = await (await opened).objects<{ rho: number | null }>('bench/lone-pairs', lists);
  return row?.rho ?? null;
}

runAsWorker(correlate);
