import { z } from 'zod';
import { InputError } from '../../shared/errors.js';
import type { Weighting } from '../../shared/rows.js';
import { FEATURE_NAMES } from '../../shared/strength.js';
import { resolveWeights } from '../../store/index.js';
import { checkInput, parseJsonInput, readInput, readJsonInput } from '../system/read-input.js';

/** The bounds are far beyond any fitted coefficient, and small enough that no sum overflows. */
const fitted = z.number().min(-1e6).max(1e6);

/** Coefficients are fitted together, so a file must give one for every feature. */
const coefficientsSchema = z.record(z.enum(FEATURE_NAMES), z.strictObject({ coefficient: fitted, mean: fitted }));

const weightsSchema = z.object({ strength: coefficientsSchema.optional() }).catchall(z.number());

/** Each mistake that is refused here would silently match nothing or everything. */
const pathspec = z
  .string()
  .regex(/^\S(.*\S)?$/, 'a pathspec cannot be empty, or start or end with a space')
  .regex(/^(?!!)/, 'a pathspec cannot be negated with "!"')
  .regex(/^(?!\/|\.\.(\/|$))/, 'a pathspec cannot start with "/" or "..". Write it like "test/legacy/"')
  .regex(/^(?!.*\\\w)/, 'separate folders with "/"')
  .regex(/^(?!:\([^)]*$)/, 'the magic lacks its closing ")"');

const assertionName = z
  .string()
  .regex(/^[^\s.()]+$/, 'give the name of the function or method alone, such as "seeText" for page.seeText()')
  .regex(/[^*]/, 'a name of only "*" would make every call an assertion');

const settings = {
  exclude: z.array(pathspec).optional(),
  assertionNames: z.array(assertionName).optional(),
  weights: weightsSchema.optional(),
};

const configSchema = z.strictObject(settings, {
  error: (issue) =>
    issue.code === 'unrecognized_keys'
      ? `unknown key ${JSON.stringify(issue.keys[0])}. The keys are ${Object.keys(settings).join(', ')}`
      : undefined,
});

export function readConfigFile(path: string, text = readInput(path, 'config file')) {
  const value = parseJsonInput(text, path, 'config file');
  const { weights, ...rest } = checkInput(value, path, 'config file', configSchema);
  return { ...rest, weights: weights && usableWeights(weights, `config file ${path}`) };
}

export function readWeightsFile(path: string): Weighting {
  return usableWeights(readJsonInput(path, 'weights file', weightsSchema), `weights file ${path}`);
}

function usableWeights(given: Partial<Weighting>, source: string): Weighting {
  try {
    return resolveWeights(given);
  } catch (error) {
    throw new InputError(`the ${source} cannot be used. ${(error as Error).message}`);
  }
}
