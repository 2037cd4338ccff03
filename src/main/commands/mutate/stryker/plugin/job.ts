/**
 * The protocol between the command and its plugin in Stryker's processes: one environment variable in, and files out.
 */
import { join, relative, sep } from 'node:path';

export interface Job {
  state: string;
  /** The entry point of Stryker's plugin for the test runner. */
  runnerPlugin: string;
  /** Null runs every covered mutant. */
  max: number | null;
  seed: number;
  timeoutMs: number;
}

/** Why the initial test run failed. */
export type DryRunFailure = { failing: string[] } | { cause: string };

export interface PlanSummary {
  /** Mutants that some test covers, which the sample is drawn from. */
  covered: number;
  /** Test files, relative to the root, with a test whose full name is also in another file. */
  filesWithDuplicateNames: string[];
}

export const JOB_VARIABLE = 'USELESS_STRYKER_JOB';
export const REPORTER_NAME = 'useless';
/** The `statusReason` of a mutant outside the sample. */
export const NOT_SAMPLED = 'Not in the sample';

export function stateFiles(state: string) {
  return {
    progress: join(state, 'progress.txt'),
    summary: join(state, 'summary.json'),
    failure: join(state, 'failure.json'),
    report: join(state, 'report.json'),
  };
}

/** Stryker's processes run in the copy of the root. */
export function fromRoot(path: string): string {
  return relative('.', path).replaceAll(sep, '/');
}
