import type { Weighting } from '../../shared/rows.js';
import type { Database } from '../database.js';
import { readRepos } from '../repos.js';
import { loadCoefficients } from '../strength/coefficients.js';
import { RATE_ROWS } from './rates.js';
import { storedWeights } from './read.js';
import { THRESHOLDS } from './thresholds.js';

/** How many files and tests one pass judges. Planning a pass takes time, and running a large one takes memory. */
const SUBJECTS_PER_PASS = 50_000;

/** Replaces the rates and thresholds. Weights that the database has stay. */
export async function loadRules(database: Database): Promise<void> {
  await database.run('score/unrule');
  await database.append('rates', RATE_ROWS);
  await database.append(
    'thresholds',
    Object.entries(THRESHOLDS).map(([name, value]) => ({ name, value })),
  );
  await loadWeights(database, await storedWeights(database));
}

export async function loadWeights(database: Database, { strength, ...weights }: Weighting): Promise<void> {
  await loadCoefficients(database, strength);
  await database.run('score/unweigh');
  await database.append(
    'weights',
    Object.entries(weights).map(([component, weight]) => ({ component, weight })),
  );
}

/** Fills `terms`, `verdicts` and `strengths` for some repositories, in one pass. */
export async function judge(database: Database, repos: string[]): Promise<void> {
  if (repos.length === 0) return;
  for (const layer of ['score/unjudge', 'score/terms', 'score/verdicts', 'strength/strengths'])
    await database.run(layer, repos);
}

/** Judges any number of repositories; by default, all. */
export async function judgeMany(database: Database, only?: ReadonlySet<string>): Promise<void> {
  let pass: string[] = [];
  let size = 0;
  for (const { repo, subjects } of await readRepos(database)) {
    if (only && !only.has(repo)) continue;
    pass.push(repo);
    size += subjects;
    if (size < SUBJECTS_PER_PASS) continue;
    await judge(database, pass);
    [pass, size] = [[], 0];
  }
  await judge(database, pass);
}
