/** The format of a baseline, which the audit applies and the review compares. */
import { z } from 'zod';
import { InputError } from '../../shared/errors.js';
import { checkInput, parseJsonInput } from '../system/read-input.js';

export const BASELINE_VERSION = 1;

const entrySchema = z.strictObject({
  /** Relative to git's top level, so that one baseline serves every root. */
  file: z.string().min(1),
  test: z.string().nullable(),
  rule: z.string().min(1),
  /** Set for a dead assertion in a test that also has a live one. Losing the live one is then a new finding. */
  advisory: z.boolean().optional(),
  count: z.int().positive(),
});

const baselineSchema = z.strictObject({ version: z.literal(BASELINE_VERSION), findings: z.array(entrySchema) });

export type BaselineEntry = z.infer<typeof entrySchema>;

/** `path` is for messages. */
export function parseBaseline(text: string, path: string): BaselineEntry[] {
  const value = parseJsonInput(text, path, 'baseline');
  const { data } = z.object({ version: z.int().gt(BASELINE_VERSION) }).safeParse(value);
  if (data) throw new InputError(`the baseline ${path} has version ${data.version}, which needs a newer useless.`);
  return checkInput(value, path, 'baseline', baselineSchema).findings;
}
