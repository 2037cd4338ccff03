/** The file that `useless prove --out` writes. */
import { z } from 'zod';
import { InputError } from '../../shared/errors.js';
import { PROOF_VERDICTS, type Proof, type SavedTest } from '../../shared/proof.js';
import { checkInput, parseJsonInput, readInputBytes } from '../system/read-input.js';

const VERSION = 1;
const WHAT = 'result of prove';

const fault = z.object({
  file: z.string(),
  line: z.number(),
  change: z.string(),
  before: z.array(z.string()),
  after: z.array(z.string()),
});

const test = z.object({
  file: z.string(),
  line: z.number(),
  test: z.string(),
  verdict: z.enum(PROOF_VERDICTS),
  reason: z.string(),
  gates: z.boolean(),
  tried: z.number(),
  caught: z.number(),
  lift: z.number().min(-1).max(1).nullable(),
  survivors: z.array(fault),
  killer: fault.nullable(),
  hash: z.string(),
});

export function proofDocument({ summary, tests }: Proof) {
  return { version: VERSION, summary, tests };
}

export function readProof(path: string): SavedTest[] {
  const document = parseJsonInput(readInputBytes(path, WHAT).toString('utf8'), path, WHAT);
  const { version } = checkInput(document, path, WHAT, z.object({ version: z.number() }));
  if (version > VERSION) throw new InputError(`${path} was written by a newer useless. Update, or run prove again.`);
  return checkInput(document, path, WHAT, z.object({ tests: z.array(test) })).tests;
}
