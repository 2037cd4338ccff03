import { Matrix, solve } from 'ml-matrix';
import type { Coefficients } from '../../../shared/strength.js';
import { FEATURE_NAMES } from '../../../shared/strength.js';
import type { Sample } from '../../../store/index.js';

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
