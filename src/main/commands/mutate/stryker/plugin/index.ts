/** The module that Stryker loads, in its main process and in each worker. */

import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { adaptJest } from './jest.js';
import { type DryRunFailure, fromRoot, JOB_VARIABLE, type Job, REPORTER_NAME, stateFiles } from './job.js';
import { Planner } from './planner.js';
import { type DryRunResult, type RunnerPlugin, TEST_FAILED, type TestRunner } from './stryker-api.js';

const job: Job = JSON.parse(process.env[JOB_VARIABLE] ?? '');

// Loaded by path, because under pnpm Stryker does not find its plugins by itself.
const original: { strykerPlugins: RunnerPlugin[]; strykerValidationSchema: unknown } = await import(
  pathToFileURL(job.runnerPlugin).href
);

function guarded({ kind, name, factory }: RunnerPlugin): RunnerPlugin {
  const create = (...injected: unknown[]) => guardRunner(factory(...injected), name, job);
  return { kind, name, factory: Object.assign(create, { inject: factory.inject }) };
}

export const strykerValidationSchema = original.strykerValidationSchema;

export const strykerPlugins = [
  ...original.strykerPlugins.map(guarded),
  { kind: 'Reporter', name: REPORTER_NAME, factory: () => new Planner(job) },
];

interface VitestFile {
  filepath: string;
  tasks: unknown[];
  result?: { state: string; errors?: { message: string }[] };
}

type AnyRunner = TestRunner & { ctx?: { state?: { getFiles(): VitestFile[] } } };

/** Wraps the test runner to record why the initial run failed, which Stryker only logs. */
function guardRunner(runner: AnyRunner, name: string, job: Job): TestRunner {
  if (name === 'jest') adaptJest(runner);
  const dryRun = runner.dryRun.bind(runner);
  runner.dryRun = async (options) => {
    const result = await dryRun(options);
    const failure = dryRunFailure(result, runner);
    if (!failure) return result;
    writeFileSync(stateFiles(job.state).failure, JSON.stringify(failure));
    return { status: 'error', errorMessage: 'The tests do not pass.' };
  };
  return runner;
}

function dryRunFailure({ status, tests = [], errorMessage }: DryRunResult, runner: AnyRunner): DryRunFailure | null {
  if (status === 'error') return { cause: String(errorMessage) };
  const failed = tests.filter((test) => test.status === TEST_FAILED);
  const failing = [
    ...failed.map(({ fileName, name }) => (fileName ? `${fromRoot(fileName)}: ${name}` : name)),
    ...unloadedVitestFiles(runner),
  ];
  return failing.length > 0 ? { failing } : null;
}

/** A file that throws while loading has no tests, so Stryker would treat it as passing. */
function unloadedVitestFiles({ ctx }: AnyRunner): string[] {
  const unloaded = (ctx?.state?.getFiles() ?? []).filter(({ result, tasks }) => result?.state === 'fail' && !tasks[0]);
  return unloaded.map(
    ({ filepath, result }) => `${fromRoot(filepath)} does not load (${result?.errors?.[0]?.message.split('\n')[0]})`,
  );
}
