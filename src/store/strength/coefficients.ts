import { readFileSync } from 'node:fs';
import type { Database } from '../database.js';
import { FEATURE_NAMES, FEATURES, type FeatureName } from './features.js';

/** A feature adds `coefficient * (value - mean)` to the log-odds that `strength` shows as a percentage. */
export type Coefficients = Record<FeatureName, { coefficient: number; mean: number }>;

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
