/** What `strength` is estimated from. Each feature has a column in sql/strength/schema.sql and a coefficient. */

export interface Feature {
  /** A count enters the model as its logarithm. Any other feature is a share, from 0 to 1. */
  isCount: boolean;
  /** As a cause, a value below `cut` reads as `low` and any other as `high`. Without words it is not named. */
  cut: number;
  low?: string;
  high?: string;
}

export const FEATURES = {
  checks: { isCount: true, cut: 2, low: 'makes a single check', high: 'makes several checks' },
  expected: { isCount: true, cut: 12, low: 'expects little in particular', high: 'spells out what it expects' },
  exact: { isCount: false, cut: 0.5, low: 'seldom compares a whole value', high: 'compares whole values' },
  absence: { isCount: false, cut: 1, high: 'checks only that something is absent, empty or false' },
  errors: { isCount: false, cut: 1, high: 'checks only whether it throws' },
} as const satisfies Record<string, Feature>;

export type FeatureName = keyof typeof FEATURES;

export const FEATURE_NAMES = Object.keys(FEATURES) as FeatureName[];

/** Of one test. `checks` is 0 only if it cannot fail. */
export type Features = Record<FeatureName, number>;
