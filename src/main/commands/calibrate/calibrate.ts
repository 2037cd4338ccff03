import { groupBy } from '../../../shared/collections.js';
import { InputError } from '../../../shared/errors.js';
import type { Coefficients } from '../../../shared/strength.js';
import type { Store, Trial } from '../../../store/index.js';
import { fitCoefficients } from './ridge.js';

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
