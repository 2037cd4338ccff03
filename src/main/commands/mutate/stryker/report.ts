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
import { NOT_DRAWN, type Obstacle, stateFiles } from './plugin/job.js';

type Mutant = ReportedMutant & { testsCompleted?: number };

export interface StrykerReport extends MutationReport {
  files: Record<string, { mutants: Mutant[] }>;
  testFiles?: Record<string, NonNullable<MutationReport['testFiles']>[string] & { source?: string }>;
}

/** `filtered` says that `--filter` left tests out. */
export function finishReport(report: StrykerReport, root: string, filtered = false): StrykerReport {
  const undrawn = mutantsOf(report).filter(isUndrawn).length;
  const drawn = mutantsOf(report).filter(({ coveredBy = [] }) => coveredBy.length > 0).length;
  // Beside a sample of the covered mutants, all the uncovered ones would distort any score.
  const belongs = ({ coveredBy = [] }: Mutant) => undrawn === 0 || coveredBy.length > 0;
  const files = Object.entries(report.files)
    .map(([path, file]) => [path, { ...file, mutants: file.mutants.filter(belongs).map(checked).sort(byId) }] as const)
    .filter(([, { mutants }]) => mutants.length > 0)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  // The copy of a Jest file can have another docblock.
  const testFiles = Object.entries(report.testFiles ?? {}).map(([path, file]) => [
    path,
    file.source?.includes('@jest-environment') ? { ...file, source: readFileSync(join(root, path), 'utf8') } : file,
  ]);
  const { testRunner, coverageAnalysis, disableBail, ignoreStatic } = report.config ?? {};
  return {
    ...report,
    projectRoot: root,
    config: { testRunner, coverageAnalysis, disableBail, ignoreStatic },
    sample: sampleRecord(drawn, drawn + undrawn, filtered),
    files: Object.fromEntries(files),
    testFiles: Object.fromEntries(testFiles),
  };
}

function isUndrawn({ statusReason }: Mutant): boolean {
  return statusReason === NOT_DRAWN;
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

const MOST_NAMED = 20;
const MOST_QUOTED = 400;
/** An entry of Stryker's log lasts until the next line that starts with a time. */
const LOGGED_ERROR = /\b(?:ERROR|FATAL) \S+ (.*(?:\n(?!\d\d:).*)*)/;
const UNLOADED_PLUGIN = /\bWARN PluginLoader (?:Error during loading ".*" plugin:)?(.*(?:\n(?!\d\d:).*)*)/;
/** The classes that Stryker was building when a plugin threw. */
const INJECTION_CHAIN = /^.*Could not inject .*?\. Cause: /;

export const NOTHING_REACHED =
  'no test runs the sources to mutate. Check --mutate and --filter, and that the tests import the sources rather than a build.';

export function failureOf(copy: RepoCopy, output: string, timeoutMs: number): InputError {
  const path = stateFiles(copy.state).obstacle;
  const obstacle: Obstacle | null = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : null;
  const inUsersTerms = (text: string) => stripVTControlCharacters(text).replaceAll(copy.root, copy.checkout.root);
  if (obstacle && 'failing' in obstacle) return new InputError(inUsersTerms(redSuite(obstacle.failing)));
  if (output.includes('No tests were executed')) return new InputError(NOTHING_REACHED);
  if (output.includes('Initial test run timed out')) {
    return new InputError(
      `the tests take over ${timeoutMs / 1000} s without a mutant. Raise --timeout, or use --filter.`,
    );
  }

  const log = join(copy.state, 'stryker.log');
  writeFileSync(log, `${obstacle?.cause ?? ''}\n${output}`);
  const [what, cause] = obstacle
    ? ['the tests do not run, even without a mutant', obstacle.cause]
    : stopIn(stripVTControlCharacters(output));
  const brief = oneLine(
    inUsersTerms(cause)
      .trim()
      .replace(/\n(?:\s+at |Require stack:).*/s, ''),
  ).slice(0, MOST_QUOTED);
  return new InputError(`${what}: ${brief.replace(/\.$/, '') || 'it gave no cause'}. The full output is in ${log}.`);
}

/** Stryker only warns of a plugin that does not load, and later stops because it cannot find what that declares. */
function stopIn(output: string): [what: string, cause: string] {
  const error = LOGGED_ERROR.exec(output)?.[1] ?? output;
  const unloaded = /Cannot find \w+ plugin/.test(error) ? UNLOADED_PLUGIN.exec(output)?.[1] : undefined;
  if (unloaded) return ['a plugin of Stryker does not load', unloaded];
  return ['Stryker stopped', error.replace(INJECTION_CHAIN, '')];
}

function redSuite(failing: string[]): string {
  const more = failing.length > MOST_NAMED ? [`and ${failing.length - MOST_NAMED} more`] : [];
  const names = [...failing.slice(0, MOST_NAMED), ...more].join('; ');
  return `${counted(failing.length, 'failure')} before any mutant: ${names}. Fix the tests, or leave them out with --filter.`;
}
