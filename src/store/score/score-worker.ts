import { runAsWorker } from 'synckit';
import type { Scored } from '../../shared/rows.js';
import type { Signals } from '../../shared/signals.js';
import type { Database } from '../database.js';
import { openInMemory } from '../file/open.js';
import { loadLoneFile } from '../load.js';
import { forget } from '../repos.js';
import { judge } from './judge.js';
import { readRows } from './read.js';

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
