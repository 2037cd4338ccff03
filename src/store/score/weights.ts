import { InputError } from '../../shared/errors.js';
import type { SignalName, Weighting, Weights } from '../../shared/rows.js';
import { COEFFICIENTS } from '../strength/coefficients.js';

/** The most points that each component can add to a score. */
export const WEIGHTS: Readonly<Weights> = Object.freeze({
  tautology: 40,
  weak: 12,
  mockBurden: 10,
  cost: 18,
  mirror: 8,
  environment: 7,
  skipped: 5,
});

/** What each component is about, in the order of reports. */
export const COMPONENT_MEANINGS: Record<SignalName, string> = {
  tautology: 'checks that restate the code',
  weak: 'assertions that nearly any value passes',
  mockBurden: 'mocks to keep in step with the code',
  cost: 'size, runtime and copied lines',
  mirror: 'snapshots and pasted values',
  environment: 'needs the clock, a tool or one machine',
  skipped: 'tests that never run',
};

/** The default weights, overridden by `given`. The scorer scales them to a total of 100. */
export function resolveWeights({ strength = COEFFICIENTS, ...given }: Partial<Weighting>): Weighting {
  const overrides = Object.entries(given).filter(([, weight]) => weight !== undefined);
  for (const [component, weight] of overrides) {
    if (!Object.hasOwn(WEIGHTS, component)) {
      const known = Object.keys(WEIGHTS).join(', ');
      throw new InputError(`${JSON.stringify(component)} is not a component. Weights can be given for ${known}.`);
    }
    if (!Number.isFinite(weight) || weight < 0) {
      throw new InputError(`The weight of ${component} must be a number, 0 or more.`);
    }
  }
  const weights = { ...WEIGHTS, ...Object.fromEntries(overrides) };
  if (Object.values(weights).every((weight) => weight === 0)) {
    throw new InputError('Every weight is 0. Give at least one component a weight above 0.');
  }
  return { ...weights, strength };
}
