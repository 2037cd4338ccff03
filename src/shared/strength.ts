/** What `strength` is estimated from. Each feature has a column in strength/schema.sql and a coefficient. */

interface Feature {
  /** A count enters the model as its logarithm. Any other feature is a share, from 0 to 1. */
  isCount: boolean;
  /** As a cause, a value below `cut` reads as `low` and any other as `high`. Without words it is not named. */
  cut: number;
  low?: string;
  high?: string;
}

/** docs/reference/strength.md defines them. */
export const FEATURES = {
  expected: { isCount: true, cut: 3, low: 'expects little in particular', high: 'spells out what it expects' },
  exact: { isCount: false, cut: 0.5, low: 'seldom compares a whole value', high: 'compares whole values' },
  subjects: { isCount: true, cut: 2, low: 'checks one value at most', high: 'checks several values' },
  standing: {
    isCount: false,
    cut: 0.6,
    high: 'checks more values than is usual in its file',
  },
  direct: { isCount: false, cut: 0.5, high: 'checks what a call returns' },
  vague: { isCount: false, cut: 1, high: 'checks only that something is there, is empty or false, or throws' },
  failure: { isCount: false, cut: 1, high: 'expects a failure, and no message of it' },
  negative: { isCount: false, cut: 1, high: 'is about an error, a default or something that does not happen' },
  variety: { isCount: true, cut: 8, low: 'uses few different values', high: 'uses many different values' },
  waits: { isCount: false, cut: 1, low: 'gets its result at once', high: 'gets its result through asynchronous code' },
  focus: { isCount: false, cut: 1, high: 'uses the module that it is named after' },
  spread: { isCount: true, cut: 5, high: 'runs a module that depends on many others' },
} as const satisfies Record<string, Feature>;

export type FeatureName = keyof typeof FEATURES;

export const FEATURE_NAMES = Object.keys(FEATURES) as FeatureName[];

/** Of one test. */
export interface Features extends Record<FeatureName, number> {
  /** Without a check that can fail, a test still fails when the code throws, unless it runs none. */
  fails: 'on-check' | 'on-throw' | 'never';
}

/** A feature adds `coefficient * (value - mean)` to the log-odds that `strength` shows as a percentage. */
export type Coefficients = Record<FeatureName, { coefficient: number; mean: number }>;
