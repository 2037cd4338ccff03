/** Import this lazily: zod is slow to load. */
import { z } from 'zod';
import { readJsonInput } from '../../system/read-input.js';
import { MUTANT_STATUSES, type MutationReport } from './report.js';

/** Early versions of the format numbered their mutants and tests. */
const id = z.union([z.string(), z.number().transform(String)]);

/** These lists make up most of a large report, so valid ones are not copied. */
const testIds = z.union([
  z.custom<string[]>((ids) => Array.isArray(ids) && ids.every((one) => typeof one === 'string')),
  z.array(id),
]);

/** Some writers put null for what they do not know. */
function optional<T>(schema: z.ZodType<T>) {
  return z.preprocess((value) => value ?? undefined, schema.optional()).optional();
}

const position = z.object({ line: z.number(), column: optional(z.number()) });
const location = z.object({ start: position, end: optional(position) });

const mutant = z.looseObject({
  id,
  status: z.enum(MUTANT_STATUSES),
  statusReason: optional(z.string()),
  mutatorName: optional(z.string()),
  replacement: optional(z.string()),
  replacementHash: optional(z.string()),
  location: optional(location),
  coveredBy: optional(testIds),
  killedBy: optional(testIds),
  static: optional(z.boolean()),
});

const test = z.looseObject({ id, name: z.string(), location: optional(location) });

const report = z.looseObject({
  schemaVersion: optional(id.refine((version) => /^[12](?:\.|$)/.test(version), 'only versions 1 and 2 are known')),
  projectRoot: optional(z.string()),
  config: optional(
    z.looseObject({
      testRunner: optional(z.string()),
      coverageAnalysis: optional(z.string()),
      disableBail: optional(z.boolean()),
      ignoreStatic: optional(z.boolean()),
    }),
  ),
  sample: optional(z.union([z.literal(false), z.object({ covered: z.int().min(0), filtered: z.boolean() })])),
  files: z.record(z.string(), z.looseObject({ mutants: z.array(mutant) }), {
    error: "expected the mutated files, as Stryker's JSON reporter writes them",
  }),
  testFiles: optional(z.record(z.string(), z.looseObject({ tests: z.array(test) }))),
});

/** Reads a report in Stryker's format, gzipped if its name ends in `.gz`. Fields that the join ignores are kept. */
export function loadMutationReport(path: string): MutationReport {
  return readJsonInput(path, 'mutation report', report);
}
