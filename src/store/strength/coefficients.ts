import { readFileSync } from 'node:fs';
import { type Coefficients, FEATURE_NAMES, FEATURES } from '../../shared/strength.js';
import type { Database } from '../database.js';

/** What `useless calibrate` writes for the benchmark. */
export const COEFFICIENTS: Coefficients = JSON.parse(
  readFileSync(new URL('coefficients.json', import.meta.url), 'utf8'),
).strength;

export async function loadCoefficients(database: Database, coefficients: Coefficients): Promise<void> {
  await database.run('strength/unweigh');
  await database.append(
    'coefficients',
    FEATURE_NAMES.map((feature) => ({ feature, ...FEATURES[feature], ...coefficients[feature] })),
  );
}

/** The shipped ones, where the database has none. */
export async function storedCoefficients(database: Database): Promise<Coefficients> {
  const rows = await database.objects<{ feature: string; coefficient: number; mean: number }>('strength/coefficients');
  return { ...COEFFICIENTS, ...Object.fromEntries(rows.map(({ feature, ...fitted }) => [feature, fitted])) };
}
