import type { Weighting } from '../../shared/rows.js';
import type { Database } from '../database.js';
import { readRepos } from '../repos.js';
import { loadCoefficients } from '../strength/coefficients.js';
import { TERMS } from './rates.js';
import { THRESHOLDS } from './thresholds.js';

/** How many files and tests one pass judges. Planning a pass takes time, and running a large one takes memory. */
const SUBJECTS_PER_PASS = 50_000;

const LAYERS = ['score/terms', 'score/triggers', 'score/verdicts', 'strength/strengths'];

/** Fills the empty tables of rates and thresholds, and replaces the weights. */
export async function loadRules(database: Database, weights: Weighting): Promise<void> {
  await database.append(
    'rates',
    Object.entries(TERMS).map(([term, record]) => ({ term, most: 1, free: 0, ...record })),
  );
  await database.append(
    'thresholds',
    Object.entries(THRESHOLDS).map(([name, value]) => ({ name, value })),
  );
  await loadWeights(database, weights);
}

export async function loadWeights(database: Database, { strength, ...weights }: Weighting): Promise<void> {
  await loadCoefficients(database, strength);
  await database.execute('delete from weights');
  await database.append(
    'weights',
    Object.entries(weights).map(([component, weight]) => ({ component, weight })),
  );
}

/** Fills `terms`, `triggers`, `verdicts` and `strengths` for some repositories, in one pass. */
export async function judge(database: Database, repos: string[]): Promise<void> {
  if (repos.length === 0) return;
  for (const layer of LAYERS) await database.run(layer, repos);
}

/** Parsing the queries is a noticeable part of a small scan, and can be done while the files are read. */
export function prepareRanking(database: Database): Promise<void> {
  return database.prepare(['audit/findings', 'score/likeness', ...LAYERS, 'score/rows', 'score/summary']);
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
