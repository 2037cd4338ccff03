/** Importing this loads zod, so import it only when there is a report to read. */
import { readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { InputError } from '../../errors.js';
import { causeOf, checkInput, parseJsonInput, readInput } from '../read-input.js';
import { MUTANT_STATUSES, type MutationReport } from './report.js';

const WHAT = 'mutation report';

/** The limit of `readInput`, applied to what an archive unpacks to. */
const MAX_UNPACKED_MB = 500;

/** Early versions of the format numbered their mutants and tests. */
const id = z.union([z.string(), z.number().transform(String)]);

/** These lists are most of a large report, so those that are already right are not copied. */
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
  mutatorName: optional(z.string()),
  replacement: optional(z.string()),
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
  files: z.record(z.string(), z.looseObject({ mutants: z.array(mutant) }), {
    error: "expected the mutated files, as Stryker's JSON reporter writes them",
  }),
  testFiles: optional(z.record(z.string(), z.looseObject({ tests: z.array(test) }))),
});

/** Reads a report in Stryker's format, gzipped if its name ends in `.gz`. Fields that the join ignores are kept. */
export function loadMutationReport(path: string): MutationReport {
  const text = /\.gz$/i.test(path) ? unpack(path) : readInput(path, WHAT);
  return checkInput(parseJsonInput(text, path, WHAT), path, WHAT, report);
}

function unpack(path: string): string {
  const maxOutputLength = MAX_UNPACKED_MB * 2 ** 20;
  try {
    if (statSync(path).size > maxOutputLength) throw new Error(`it is larger than ${MAX_UNPACKED_MB} MB`);
    return new TextDecoder().decode(gunzipSync(readFileSync(path), { maxOutputLength }));
  } catch (error) {
    throw new InputError(`cannot read the ${WHAT} ${path}: ${whyNotUnpacked(error as NodeJS.ErrnoException)}.`);
  }
}

function whyNotUnpacked(error: NodeJS.ErrnoException): string {
  if (error.code === 'ERR_BUFFER_TOO_LARGE') return `unpacked, it is larger than ${MAX_UNPACKED_MB} MB`;
  return error.code?.startsWith('Z_') ? `it is not a whole gzip file (${error.message})` : causeOf(error);
}
