/**
 * The fields of a scan's row that a read uses. Git history is excluded, so a new commit alone does not change a prompt.
 */
import { z } from 'zod';
import { worstFirst } from '../../../shared/rows.js';
import { readJsonInput } from '../../system/read-input.js';

const figure = z.number().nullish();

const judged = z.object({
  score: z.number(),
  finding: z.string(),
  reasons: z.array(z.string()),
  mutation: z
    .object({
      covered: z.number(),
      killed: figure,
      unique: figure,
      sampled: z.boolean().optional(),
      ownCovered: figure,
      ownKilled: figure,
      redundantWith: z.object({ test: z.string() }).nullish(),
    })
    .nullish(),
});

const unit = judged.extend({ fullName: z.string(), line: z.int().min(1), endLine: z.int().min(1) });

const row = judged.extend({
  file: z.string(),
  source: z.string().nullish(),
  tests: figure,
  expects: figure,
  weakExpects: figure,
  callExpects: figure,
  mocks: figure,
  moduleMocks: figure,
  skipped: figure,
  units: z.array(unit).optional(),
});

export type ReadRow = z.infer<typeof row>;
export type ReadUnit = z.infer<typeof unit>;

/** Reads what `scan --json` writes, worst first. */
export function loadScan(path: string): ReadRow[] {
  const rows = z.array(row, { error: 'expected the array of rows that useless --json writes' });
  return readJsonInput(path, 'scan', rows).sort(worstFirst);
}

export function flaggedUnits({ units = [] }: ReadRow): ReadUnit[] {
  return units.filter(({ finding }) => finding !== 'clean').sort(worstFirst);
}
