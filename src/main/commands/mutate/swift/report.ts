/** The results in Stryker's format, with every field that its schema requires. */
import { groupBy } from '../../../../shared/collections.js';
import type { MutateOptions } from '../options.js';
import { lineAt, type Mutant, type Source } from './mutants.js';
import type { DeclaredTest } from './test-files.js';
import type { Verdict } from './verdict.js';

/** Stryker's defaults. They only colour its viewer. */
const THRESHOLDS = { high: 80, low: 60 };

/** Holds the mutants that have a verdict. */
export function buildReport(
  mutants: Mutant[],
  verdicts: ReadonlyMap<number, Verdict>,
  tests: DeclaredTest[],
  { root, coverage }: Pick<MutateOptions, 'root' | 'coverage'>,
) {
  // Every mutant lists the tests that cover it, so their ids are kept short.
  const shortIds = new Map(tests.map(({ id }, index) => [id, String(index)]));
  const shorten = (ids?: string[]) => ids?.flatMap((id) => shortIds.get(id) ?? []);

  const reported = (mutant: Mutant) => {
    const verdict = verdicts.get(mutant.id);
    if (!verdict) return [];
    return {
      id: String(mutant.id),
      mutatorName: mutant.operator,
      replacement: mutant.replacement,
      location: { start: positionOf(mutant.source, mutant.start), end: positionOf(mutant.source, mutant.end) },
      status: verdict.status,
      statusReason: verdict.reason,
      coveredBy: shorten(verdict.coveredBy),
      killedBy: shorten(verdict.killedBy),
    };
  };
  const files = [...groupBy(mutants, ({ source }) => source)]
    .map(
      ([{ file, text }, own]) => [file, { language: 'swift', source: text, mutants: own.flatMap(reported) }] as const,
    )
    .filter(([, file]) => file.mutants.length > 0);
  const testFiles = [...groupBy(tests, ({ file }) => file)].map(
    ([file, own]) => [file, { tests: own.map(({ id, name }) => ({ id: shortIds.get(id) ?? id, name })) }] as const,
  );

  return {
    schemaVersion: '2',
    thresholds: THRESHOLDS,
    projectRoot: root,
    framework: { name: 'useless' },
    // Not Stryker's "off", which tells a reader that the tests of each mutant are unknown.
    config: {
      testRunner: 'swift',
      coverageAnalysis: coverage === 'suite' ? 'perSuite' : 'everyTest',
      disableBail: true,
    },
    files: Object.fromEntries(files),
    testFiles: Object.fromEntries(testFiles),
  };
}

function positionOf(source: Source, offset: number): { line: number; column: number } {
  const { line, before } = lineAt(source, offset);
  return { line, column: before.length + 1 };
}
