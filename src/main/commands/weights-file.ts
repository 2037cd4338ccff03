import { z } from 'zod';
import { InputError } from '../../errors.js';
import type { Weights } from '../../store/verdict.js';
import { resolveWeights } from '../../store/weights.js';
import { readJsonInput } from '../read-input.js';

export function readWeights(path: string): Weights {
  const given = readJsonInput(path, 'weights file', z.record(z.string(), z.number()));
  try {
    return resolveWeights(given);
  } catch (error) {
    throw new InputError(`the weights file ${path} cannot be used. ${(error as Error).message}`);
  }
}
