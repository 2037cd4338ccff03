/** The module that Stryker loads, in its main process and in each worker. */
import { pathToFileURL } from 'node:url';
import { guardRunner } from './guard-runner.js';
import { JOB_VARIABLE, type Job, REPORTER_NAME } from './job.js';
import { Planner } from './planner.js';
import type { RunnerPlugin } from './stryker-api.js';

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
