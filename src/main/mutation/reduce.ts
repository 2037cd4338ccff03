import type { MutationReport, ReportedMutant, ReportedTest } from './report.js';

const SETTINGS = ['testRunner', 'coverageAnalysis', 'disableBail', 'ignoreStatic'] as const;
const TEST_FIELDS: (keyof ReportedTest)[] = ['id', 'name', 'location'];
const MUTANT_FIELDS: (keyof ReportedMutant)[] = [
  'id',
  'mutatorName',
  'replacement',
  'status',
  'location',
  'static',
  'coveredBy',
  'killedBy',
];

/** A report to store: it joins as the whole one does, without the sources, failure messages and other settings. */
export function reduceReport(report: MutationReport): MutationReport {
  const { config, files, testFiles } = report;
  return {
    ...pick(report, ['schemaVersion', 'projectRoot']),
    ...(config && { config: pick(config, SETTINGS) }),
    files: mapValues(files, ({ mutants }) => ({ mutants: mutants.map((mutant) => pick(mutant, MUTANT_FIELDS)) })),
    ...(testFiles && {
      testFiles: mapValues(testFiles, ({ tests }) => ({ tests: tests.map((test) => pick(test, TEST_FIELDS)) })),
    }),
  };
}

function pick<Whole, Key extends keyof Whole>(whole: Whole, keys: readonly Key[]): Pick<Whole, Key> {
  const present = keys.filter((key) => whole[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, whole[key]])) as Pick<Whole, Key>;
}

function mapValues<From, To>(record: Record<string, From>, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));
}
