/** The coefficients of the strength model: the shipped ones, the stored ones, and the data for fitting new ones. */

import { readFileSync } from 'node:fs';
import { type Coefficients, FEATURE_NAMES, FEATURES } from '../../shared/strength.js';
import { type BenchResult, readFigures } from '../bench/figures.js';
import type { Database } from '../database.js';

/** What `useless calibrate` writes for the benchmark. */
export const COEFFICIENTS: Coefficients = JSON.parse(
  readFileSync(new URL('coefficients.json', import.meta.url), 'utf8'),
).strength;

export async function loadCoefficients(database: Database, coefficients: Coefficients): Promise<void> {
  await database.execute('delete from coefficients');
  await database.append(
    'coefficients',
    FEATURE_NAMES.map((feature) => ({ feature, ...FEATURES[feature], ...coefficients[feature] })),
  );
}

/** Falls back to the shipped coefficients where the database has none. */
export async function storedCoefficients(database: Database): Promise<Coefficients> {
  const rows = await database.select<{ feature: string; coefficient: number; mean: number }>(
    'select feature, coefficient, mean from coefficients',
  );
  return { ...COEFFICIENTS, ...Object.fromEntries(rows.map(({ feature, ...fitted }) => [feature, fitted])) };
}

export interface Sample {
  /** In the order of `FEATURE_NAMES`, as the model takes them. */
  inputs: number[];
  /** The test's percentile in its repository by kills, from 0 to 1. */
  target: number;
}

export interface CaseSamples {
  repo: string;
  language: string;
  samples: Sample[];
}

/** Mean kill rates; null where there is no such test. */
interface Tail {
  weakestTenth: number | null;
  rest: number | null;
}

export type Trial = Pick<BenchResult, 'name' | 'strength' | 'baselines'> & Tail;

/** In the order of `names`. */
export async function readSamples(database: Database, names: string[]): Promise<CaseSamples[]> {
  const cases = await database.objects<CaseSamples>('strength/samples', names);
  // The query lists a test's inputs by the name of the feature.
  const places = FEATURE_NAMES.map((name) => FEATURE_NAMES.toSorted().indexOf(name));
  for (const sample of cases.flatMap(({ samples }) => samples)) {
    sample.inputs = places.map((place) => sample.inputs[place] as number);
  }
  return cases.sort((a, b) => names.indexOf(a.repo) - names.indexOf(b.repo));
}

/** Evaluates each case with its own coefficients, using the same SQL as a scan, and then restores the stored ones. */
export async function tryCoefficients(database: Database, byCase: Map<string, Coefficients>): Promise<Trial[]> {
  const names = [...byCase.keys()];
  const stored = await storedCoefficients(database);
  const apply = async (coefficients: Coefficients, repos: string[]): Promise<void> => {
    await loadCoefficients(database, coefficients);
    await database.run('strength/strengths', repos);
  };
  return database.transaction(async () => {
    for (const [name, coefficients] of byCase) await apply(coefficients, [name]);
    const figures = await readFigures(database, names);
    const tails = await database.objects<Tail & { repo: string }>('strength/tails', names);
    await apply(stored, names);
    return figures.map(({ name, strength, baselines }) => {
      const { weakestTenth = null, rest = null } = tails.find(({ repo }) => repo === name) ?? {};
      return { name, strength, baselines, weakestTenth, rest };
    });
  });
}
