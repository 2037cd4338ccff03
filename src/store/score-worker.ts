import { runAsWorker } from 'synckit';
import { Database } from './database.js';
import { judge, loadRules, loadWeights } from './judge.js';
import { loadLoneFile } from './load.js';
import { readRows } from './read.js';
import type { Signals } from './signals.js';
import type { Scored } from './verdict.js';
import { WEIGHTS } from './weights.js';

const REPO = 'score';

let opened: Promise<Database> | undefined;

async function open(): Promise<Database> {
  const database = await Database.open();
  await loadRules(database);
  await loadWeights(database, WEIGHTS);
  return database;
}

export async function scoreFile(signals: Signals): Promise<Scored> {
  opened ??= open();
  const database = await opened;
  return database.transaction(async () => {
    await database.run('forget', REPO);
    await loadLoneFile(database, REPO, signals);
    await judge(database, REPO);
    const [row] = await readRows(database, REPO);
    return row as Scored;
  });
}

runAsWorker(scoreFile);
