/** Fits the strength model to benchmark cases, and tests each case with a fit that left it out. */
import { Matrix, solve } from 'ml-matrix';
import { groupBy } from '../../../shared/collections.js';
import { InputError } from '../../../shared/errors.js';
import { type Coefficients, FEATURE_NAMES } from '../../../shared/strength.js';
import type { Sample, Store, Trial } from '../../../store/index.js';

/** Every case has the same weight in the fit, and one with fewer tests than this would be mostly noise. */
export const LEAST_TESTS = 20;

export interface Calibration {
  language: string;
  /** The cases that `coefficients` were fitted to. */
  fitted: string[];
  coefficients: Coefficients;
  /** Leave-one-out results: each case evaluated with a fit to the other cases, if there are any. */
  trials: Trial[];
}

/** Fits to the cases of one language: by default, the one that has the most. */
export async function calibrate(store: Store, names: string[], chosen?: string): Promise<Calibration> {
  const usable = (await store.bench.samples(names)).filter(({ samples }) => samples.length >= LEAST_TESTS);
  const [commonest] = [...groupBy(usable, ({ language }) => language)].sort(([, a], [, b]) => b.length - a.length);
  const language = chosen ?? commonest?.[0];
  const cases = usable.filter((each) => each.language === language);
  if (!language || cases.length === 0) {
    throw new InputError(
      `no ${chosen ? `${chosen} ` : ''}case has ${LEAST_TESTS} tests that each have a check and cover five mutants. Add one with useless bench --add.`,
    );
  }
  const unseen = names.flatMap((name) => {
    const others = cases.filter(({ repo }) => repo !== name).map(({ samples }) => samples);
    return others.length > 0 ? [[name, fitCoefficients(others)] as const] : [];
  });
  return {
    language,
    fitted: cases.map(({ repo }) => repo),
    coefficients: fitCoefficients(cases.map(({ samples }) => samples)),
    trials: await store.bench.tryCoefficients(new Map(unseen)),
  };
}

/** The penalty on each coefficient, as a share of its feature's variance. */
const PENALTY = 0.2;
/** A logistic curve over log-odds with this standard deviation spreads tests about evenly from 0 to 100. */
const SPREAD = 1.7;
/** A variance below this is rounding error: the feature is constant. */
const LEAST_VARIANCE = 1e-12;

/**
 * Ridge regression over the tests of several repositories. Each is centred on its own means, since only the order
 * within a repository is to be learnt, and each counts the same however many tests it has.
 */
export function fitCoefficients(cases: Sample[][]): Coefficients {
  const moments = cases.map(momentsOf);
  const mean = (name: keyof Moments): Matrix =>
    Matrix.div(
      moments.map((each) => each[name]).reduce((sum, next) => Matrix.add(sum, next)),
      cases.length,
    );
  const covariance = mean('covariance');
  const penalties = covariance.diag().map((variance) => (variance > LEAST_VARIANCE ? PENALTY * variance : 1));
  const slopes = solve(Matrix.diag(penalties).add(covariance), mean('withTarget'));

  const variance = slopes.transpose().mmul(covariance).mmul(slopes).get(0, 0);
  const scale = variance > LEAST_VARIANCE ? SPREAD / Math.sqrt(variance) : 0;
  const means = mean('means');
  const fitted = FEATURE_NAMES.map((name, index) => [
    name,
    { coefficient: rounded(scale * slopes.get(index, 0)), mean: rounded(means.get(0, index)) },
  ]);
  return Object.fromEntries(fitted);
}

type Moments = Record<'means' | 'covariance' | 'withTarget', Matrix>;

function momentsOf(samples: Sample[]): Moments {
  const inputs = new Matrix(samples.map(({ inputs }) => inputs));
  const means = Matrix.rowVector(inputs.mean('column'));
  const weighted = inputs.subRowVector(means).transpose().div(samples.length);
  const targets = Matrix.columnVector(samples.map(({ target }) => target));
  return { means, covariance: weighted.mmul(inputs), withTarget: weighted.mmul(targets) };
}

/** Adding 0 turns -0 into 0. */
function rounded(value: number): number {
  return Number(value.toFixed(4)) + 0;
}
