import type { Database } from './database.js';
import { RATE_ROWS } from './rates.js';
import { THRESHOLDS } from './thresholds.js';
import type { Weights } from './verdict.js';

export async function loadRules(database: Database): Promise<void> {
  await database.append('rates', RATE_ROWS);
  await database.append(
    'thresholds',
    Object.entries(THRESHOLDS).map(([name, value]) => ({ name, value })),
  );
}

export async function loadWeights(database: Database, weights: Weights): Promise<void> {
  await database.run('unweigh');
  await database.append(
    'weights',
    Object.entries(weights).map(([component, weight]) => ({ component, weight })),
  );
}

/** Fills `terms` and `verdicts` for one repository. */
export async function judge(database: Database, repo: string): Promise<void> {
  for (const layer of ['unjudge', 'terms', 'verdicts']) await database.run(layer, repo);
}
