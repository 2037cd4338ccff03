import { hash } from 'node:crypto';
import type { MutationReport, ReportedLocation, ReportedMutant, ReportedTest } from './report.js';

const SETTINGS = ['testRunner', 'coverageAnalysis', 'disableBail', 'ignoreStatic'] as const;
const MUTANT_FIELDS = ['id', 'mutatorName', 'status', 'static', 'coveredBy', 'killedBy'] as const;
/** Enough to tell apart the few mutants of one place and operator, and too few to recover an expression from. */
const HASH_DIGITS = 4;

/**
 * Shrinks a report for storage by dropping source text, failure messages and unused settings. The figures stay the
 * same.
 */
export function reduceReport(report: MutationReport): MutationReport {
  const { config, files, testFiles } = report;
  return {
    ...pick(report, ['schemaVersion', 'projectRoot', 'sample']),
    ...(config && { config: pick(config, SETTINGS) }),
    files: mapValues(files, ({ mutants }) => ({ mutants: mutants.map(reduceMutant) })),
    ...(testFiles && { testFiles: mapValues(testFiles, ({ tests }) => ({ tests: tests.map(reduceTest) })) }),
  };
}

/** Gives the same hash for a mutant in a full report and in its reduced form. */
export function replacementHashOf({ replacement, replacementHash }: ReportedMutant): string | undefined {
  return typeof replacement === 'string' ? hash('sha256', replacement).slice(0, HASH_DIGITS) : replacementHash;
}

/** A replacement quotes the expression that it changes, so only its hash is kept. */
function reduceMutant(mutant: ReportedMutant): ReportedMutant {
  const replacementHash = replacementHashOf(mutant);
  return { ...pick(mutant, MUTANT_FIELDS), ...(replacementHash && { replacementHash }), ...placeOf(mutant.location) };
}

function reduceTest({ id, name, location }: ReportedTest): ReportedTest {
  return { id, name, ...placeOf(location) };
}

function placeOf(location: ReportedLocation | undefined): { location?: ReportedLocation } {
  if (!location) return {};
  const { start, end } = location;
  return { location: { start: pick(start, ['line', 'column']), ...(end && { end: pick(end, ['line', 'column']) }) } };
}

function pick<Whole, Key extends keyof Whole>(whole: Whole, keys: readonly Key[]): Pick<Whole, Key> {
  const present = keys.filter((key) => whole[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, whole[key]])) as Pick<Whole, Key>;
}

function mapValues<From, To>(record: Record<string, From>, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));
}
