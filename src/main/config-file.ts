import { z } from 'zod';
import { InputError } from '../errors.js';
import type { Weights } from '../store/verdict.js';
import { resolveWeights } from '../store/weights.js';
import { readJsonInput } from './read-input.js';

const weightsSchema = z.record(z.string(), z.number());

/** Each of these slips would otherwise match nothing, or everything, without a word. */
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

export function readConfigFile(path: string) {
  const { weights, ...rest } = readJsonInput(path, 'config file', configSchema);
  return { ...rest, weights: weights && usableWeights(weights, `config file ${path}`) };
}

export function readWeightsFile(path: string): Weights {
  return usableWeights(readJsonInput(path, 'weights file', weightsSchema), `weights file ${path}`);
}

function usableWeights(given: Record<string, number>, source: string): Weights {
  try {
    return resolveWeights(given);
  } catch (error) {
    throw new InputError(`the ${source} cannot be used. ${(error as Error).message}`);
  }
}
