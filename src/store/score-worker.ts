import { runAsWorker } from 'synckit';
import type { Database } from './database.js';
import { judge } from './judge.js';
import { loadLoneFile } from './load.js';
import { openInMemory } from './open.js';
import { readRows } from './read.js';
import { forget } from './repo-tables.js';
import type { Signals } from './signals.js';
import type { Scored } from './verdict.js';

const REPO = 'score';

let opened: Promise<Database> | undefined;

export async function scoreFile(signals: Signals): Promise<Scored> {
  opened ??= openInMemory();
  const database = await opened;
  return database.transaction(async () => {
    await forget(database, [REPO]);
    await loadLoneFile(database, REPO, signals);
    await judge(database, [REPO]);
    const [row] = await readRows(database, REPO);
    return row as Scored;
  });
}

runAsWorker(scoreFile);
