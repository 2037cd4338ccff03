/** Runs the tests: first unmutated, since a test that already fails would be credited with every kill, then for each mutant. */
import { basename } from 'node:path';
import { groupBy } from '../../../../shared/collections.js';
import { InputError } from '../../../../shared/errors.js';
import type { MutantStatus } from '../../../evidence/mutation/report.js';
import { someOf } from '../../../output/wording.js';
import type { MutateOptions, RepoCopy } from '../options.js';
import type { Mutant } from './mutants.js';
import { applyEdit } from './operators.js';
import { errorLineIn, type SwiftPackage, type TestRun } from './swiftpm.js';
import { moduleOf, suiteOf } from './test-ids.js';
import { idsThat, type TestResult } from './test-results.js';

export interface Suite {
  name: string;
  /** The ids of the passing tests. A skipped test covers nothing. */
  tests: string[];
}

const MAX_NAMED = 10;

/**
 * Builds the package and runs the selected tests. Throws if any fails. `filtered` is true if `--filter` left some out.
 */
export async function runBaseline(
  swift: SwiftPackage,
  filter: RegExp,
  show: MutateOptions['show'],
): Promise<{ passed: TestResult[]; filtered: boolean }> {
  show('Building the package');
  await swift.buildUnchanged();
  const listed = await swift.listTests();
  if (listed.length === 0) throw new InputError('the package has no tests.');
  const selected = listed.filter((id) => filter.test(id));
  if (selected.length === 0) throw new InputError(`--filter matches no test. Their ids look like ${listed[0]}.`);

  show('Running the tests without a mutant');
  const results = await runPassing(swift, selected, 'before any mutant');
  const passed = results.filter(({ outcome }) => outcome === 'passed');
  if (passed.length === 0) throw new InputError('every selected test is skipped, so none could kill a mutant.');
  return { passed, filtered: selected.length < listed.length };
}

export async function runPassing(swift: SwiftPackage, ids: string[], when: string): Promise<TestResult[]> {
  const run = await swift.test(ids);
  if (run.end === 'green') return run.results;
  const advice = run.end === 'timed-out' ? 'Raise --timeout' : 'Fix them';
  throw new InputError(`the tests fail ${when}: ${describeFailure(run)}. ${advice}, or leave them out with --filter.`);
}

/** Describes a failed run, naming the tests involved. */
export function describeFailure({ results, end, output }: TestRun): string {
  const [failed, unfinished] = [idsThat('failed', results), idsThat('unfinished', results)];
  const during = unfinished.length > 0 ? ` during ${someOf(unfinished, MAX_NAMED)}` : '';
  const faults = [
    failed.length > 0 && `${someOf(failed, MAX_NAMED)} failed`,
    end === 'timed-out' && `time ran out${during}`,
    end === 'crashed' && `they crashed${during} (${errorLineIn(output)})`,
  ];
  return faults.filter(Boolean).join('; ') || errorLineIn(output);
}

/** Groups tests into suites: one for each type, and one for each file's top-level test functions. */
export function suitesOf(passed: TestResult[]): Suite[] {
  const nameOf = ({ id, file = '' }: TestResult) =>
    suiteOf(id) === moduleOf(id) ? `${moduleOf(id)}/${basename(file)}` : suiteOf(id);
  return [...groupBy(passed, nameOf)].map(([name, results]) => ({ name, tests: results.map(({ id }) => id) }));
}

export interface Verdict {
  status: Exclude<MutantStatus, 'Pending'>;
  reason?: string;
  /** SwiftPM's ids, like `killedBy`. */
  coveredBy?: string[];
  killedBy?: string[];
}

/** Matches a compile error or a compiler crash. A full disk or a killed compiler is not caused by the mutant. */
const REJECTED = /\.swift:\d+:\d+: error: |failed due to signal (?:4|5|6|11)\b/;

export async function tryMutant(
  swift: SwiftPackage,
  copy: RepoCopy,
  mutant: Mutant,
  tests: string[],
): Promise<Verdict> {
  const { file, text } = mutant.source;
  copy.write(file, applyEdit(text, mutant));
  try {
    const { exitCode, output } = await swift.build();
    if (exitCode === 0) return { ...verdictOf(await swift.test(tests)), coveredBy: tests };
    if (REJECTED.test(output)) return { status: 'CompileError', reason: errorLineIn(output), coveredBy: tests };
    throw new InputError(`swift cannot build a mutant of ${file}: ${errorLineIn(output)}. Go on with --resume.`);
  } finally {
    copy.write(file, text);
  }
}

/**
 * A crash or timeout credits no test with a kill: later tests never ran, and would appear to have missed the mutant.
 */
function verdictOf(run: TestRun): Verdict {
  if (run.end === 'green') return { status: 'Survived' };
  if (run.end === 'timed-out') return { status: 'Timeout', reason: describeFailure(run) };
  const killedBy = idsThat('failed', run.results);
  if (run.end === 'red' && killedBy.length > 0) return { status: 'Killed', killedBy };
  return { status: 'RuntimeError', reason: describeFailure(run) };
}
