/** The results in Stryker's format, with every field that its schema requires. */
import { groupBy } from '../../../../shared/collections.js';
import { extractFacts } from '../../../../worker/extract.js';
import type { Checkout } from '../../../checkout/checkout.js';
import { readText } from '../../../checkout/text.js';
import { pathBelow } from '../../../system/paths.js';
import type { MutateOptions, RepoCopy } from '../options.js';
import { lineAt, type Mutant, type Source } from './mutants.js';
import type { Target } from './swiftpm.js';
import { moduleOf, nameOf, suiteOf } from './test-ids.js';
import type { TestResult } from './test-results.js';
import type { Verdict } from './test-runs.js';

/** Stryker's defaults. They only colour its viewer. */
const THRESHOLDS = { high: 80, low: 60 };

/** Includes only the mutants that have a verdict. */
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

export interface DeclaredTest {
  id: string;
  name: string;
  /** Relative to the root. For a test that no file declares under its name, such as an inherited one, its suite. */
  file: string;
}

/** Finds the file that declares each test, which XCTest does not report. */
export function declaredTests({ checkout, root }: RepoCopy, targets: Target[], tests: TestResult[]): DeclaredTest[] {
  const files = new Map<string, string>();
  for (const target of targets.filter(({ isTest }) => isTest)) {
    for (const file of target.files) {
      for (const name of testNamesIn(checkout, file)) files.set(`${target.module}.${name}`, file);
    }
  }
  return tests.map(({ id, file }) => {
    const name = nameOf(id);
    const told = file === undefined ? null : pathBelow(root, file);
    return { id, name, file: told ?? files.get(`${moduleOf(id)}.${name}`) ?? suiteOf(id) };
  });
}

function testNamesIn(checkout: Checkout, file: string): string[] {
  const read = readText(checkout, checkout.prefix + file);
  if ('cause' in read) return [];
  const { blocks } = extractFacts(file, read.text);
  return blocks
    .filter(({ kind }) => kind === 'test')
    .map((test) => {
      const suites = blocks.filter(
        ({ kind, start, end }) => kind === 'suite' && start <= test.start && test.end <= end,
      );
      return [...suites, test].map(({ title }) => title).join('.');
    });
}
