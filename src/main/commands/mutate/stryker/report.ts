/** Rewrites Stryker's report to refer to the user's tree, or explains in one line why there is none. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../../../../shared/errors.js';
import { mutantsOf, sampleRecord } from '../../../evidence/mutation/attribution.js';
import type { MutationReport, ReportedMutant } from '../../../evidence/mutation/report.js';
import { counted } from '../../../output/wording.js';
import { oneLine } from '../../../system/read-input.js';
import type { RepoCopy } from '../options.js';
import { type DryRunFailure, NOT_SAMPLED, stateFiles } from './plugin/job.js';

type Mutant = ReportedMutant & { testsCompleted?: number };

export interface StrykerReport extends MutationReport {
  files: Record<string, { mutants: Mutant[] }>;
  testFiles?: Record<string, NonNullable<MutationReport['testFiles']>[string] & { source?: string }>;
}

/** `filtered` says that `--filter` left tests out. */
export function finishReport(report: StrykerReport, root: string, filtered = false): StrykerReport {
  const unsampled = mutantsOf(report).filter(isUnsampled).length;
  const sampled = mutantsOf(report).filter(({ coveredBy = [] }) => coveredBy.length > 0).length;
  // A sampled report drops the uncovered mutants: keeping all of them would distort the mutation score.
  const belongs = ({ coveredBy = [] }: Mutant) => unsampled === 0 || coveredBy.length > 0;
  const files = Object.entries(report.files)
    .map(([path, file]) => [path, { ...file, mutants: file.mutants.filter(belongs).map(checked).sort(byId) }] as const)
    .filter(([, { mutants }]) => mutants.length > 0)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  // Restores the source of Jest files whose `@jest-environment` docblock was rewritten in the copy.
  const testFiles = Object.entries(report.testFiles ?? {}).map(([path, file]) => [
    path,
    file.source?.includes('@jest-environment') ? { ...file, source: readFileSync(join(root, path), 'utf8') } : file,
  ]);
  const { testRunner, coverageAnalysis, disableBail, ignoreStatic } = report.config ?? {};
  return {
    ...report,
    projectRoot: root,
    config: { testRunner, coverageAnalysis, disableBail, ignoreStatic },
    sample: sampleRecord(sampled, sampled + unsampled, filtered),
    files: Object.fromEntries(files),
    testFiles: Object.fromEntries(testFiles),
  };
}

function isUnsampled({ statusReason }: Mutant): boolean {
  return statusReason === NOT_SAMPLED;
}

function byId(a: Mutant, b: Mutant): number {
  return Number(a.id) - Number(b.id);
}

/**
 * A failed hook or a dying worker can end a run early. Stryker still says Killed or Survived, and each covering test
 * that never ran would be blamed for missing the mutant.
 */
function checked(mutant: Mutant): Mutant {
  const { status, testsCompleted, coveredBy = [] } = mutant;
  const isVerdict = status === 'Killed' || status === 'Survived';
  if (!isVerdict || testsCompleted === undefined || testsCompleted >= coveredBy.length) return mutant;
  const statusReason = `The run ended after ${testsCompleted} of ${coveredBy.length} covering tests.`;
  return { ...mutant, status: 'RuntimeError', statusReason, killedBy: undefined };
}

const MAX_NAMED = 20;
const MAX_QUOTED = 400;
/** An entry of Stryker's log continues until the next line that starts with a timestamp. */
const LOGGED_ERROR = /\b(?:ERROR|FATAL) \S+ (.*(?:\n(?!\d\d:).*)*)/;
const UNLOADED_PLUGIN = /\bWARN PluginLoader (?:Error during loading ".*" plugin:)?(.*(?:\n(?!\d\d:).*)*)/;
/** The classes that Stryker was building when a plugin threw. */
const INJECTION_CHAIN = /^.*Could not inject .*?\. Cause: /;

export const NO_COVERING_TESTS =
  'no test runs the sources to mutate. Check --mutate and --filter, and that the tests import the sources rather than a build.';

export function failureOf(copy: RepoCopy, output: string, timeoutMs: number): InputError {
  const path = stateFiles(copy.state).failure;
  const failure: DryRunFailure | null = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : null;
  const withOriginalPaths = (text: string) => stripVTControlCharacters(text).replaceAll(copy.root, copy.checkout.root);
  if (failure && 'failing' in failure) return new InputError(withOriginalPaths(failingTestsMessage(failure.failing)));
  if (output.includes('No tests were executed')) return new InputError(NO_COVERING_TESTS);
  if (output.includes('Initial test run timed out')) {
    return new InputError(
      `the tests take over ${timeoutMs / 1000} s without a mutant. Raise --timeout, or use --filter.`,
    );
  }

  const log = join(copy.state, 'stryker.log');
  writeFileSync(log, `${failure?.cause ?? ''}\n${output}`);
  const [what, cause] = failure
    ? ['the tests do not run, even without a mutant', failure.cause]
    : stopReason(stripVTControlCharacters(output));
  const brief = oneLine(
    withOriginalPaths(cause)
      .trim()
      .replace(/\n(?:\s+at |Require stack:).*/s, ''),
  ).slice(0, MAX_QUOTED);
  return new InputError(`${what}: ${brief.replace(/\.$/, '') || 'it gave no cause'}. The full output is in ${log}.`);
}

/**
 * Stryker only warns when a plugin fails to load, and stops later with "Cannot find … plugin". The warning has the
 * cause.
 */
function stopReason(output: string): [what: string, cause: string] {
  const error = LOGGED_ERROR.exec(output)?.[1] ?? output;
  const unloaded = /Cannot find \w+ plugin/.test(error) ? UNLOADED_PLUGIN.exec(output)?.[1] : undefined;
  if (unloaded) return ['a plugin of Stryker does not load', unloaded];
  return ['Stryker stopped', error.replace(INJECTION_CHAIN, '')];
}

function failingTestsMessage(failing: string[]): string {
  const more = failing.length > MAX_NAMED ? [`and ${failing.length - MAX_NAMED} more`] : [];
  const names = [...failing.slice(0, MAX_NAMED), ...more].join('; ');
  return `${counted(failing.length, 'failure')} before any mutant: ${names}. Fix the tests, or leave them out with --filter.`;
}
