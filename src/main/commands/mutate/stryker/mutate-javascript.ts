/** Mutates a JavaScript or TypeScript package with its own Stryker. */

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { InputError } from '../../../../shared/errors.js';
import { warn } from '../../../output/print.js';
import { counted } from '../../../output/wording.js';
import { runProcess } from '../../../system/run-process.js';
import { parseFilter } from '../filter.js';
import type { MutateOptions } from '../options.js';
import { runAndSave } from '../save-report.js';
import type { WorkingCopy } from '../working-copy.js';
import { pluginEntry, type Setup, strykerConfig } from './config.js';
import { failureOf, NOTHING_REACHED } from './failure.js';
import { leavesTestsOut } from './files.js';
import { findStryker } from './install.js';
import { hookJestEnvironments } from './jest-environments.js';
import { prepareState } from './journal.js';
import { readOwnConfig } from './own-config.js';
import { type Census, JOB_VARIABLE, type Job, stateFiles } from './plugin/job.js';
import { foldersUp } from './project.js';
import { finishReport, type StrykerReport } from './report.js';
import { findRunner } from './runner.js';

const POLL_MS = 250;

export async function mutateJavaScript(options: MutateOptions): Promise<{ report: StrykerReport }> {
  if (options.coverage === 'none') {
    throw new InputError('--coverage none is for Swift. Stryker always records which tests cover a mutant.');
  }
  parseFilter(options.filter);
  options.show('Copying the repository');
  return runAndSave(options, async (copy) => {
    await runStryker(await setUp(copy, options), options);
    const files = stateFiles(copy.state);
    const census: Census = JSON.parse(readFileSync(files.census, 'utf8'));
    if (census.covered === 0) throw new InputError(NOTHING_REACHED);
    const filtered = leavesTestsOut(copy.checkout, options.filter);
    const report = finishReport(JSON.parse(readFileSync(files.report, 'utf8')), options.root, filtered);
    warnOfNamesakes(census);
    return { report };
  });
}

async function setUp(copy: WorkingCopy, options: MutateOptions): Promise<Setup> {
  const own = await readOwnConfig(copy, options.timeoutMs);
  const runner = findRunner(copy.checkout, own.testRunner);
  const stryker = findStryker(copy.checkout, runner.name);
  if (runner.name === 'jest') hookJestEnvironments(copy, stryker.plugin);
  return { copy, own, runner, stryker };
}

async function runStryker(setup: Setup, options: MutateOptions): Promise<void> {
  const { copy, stryker } = setup;
  const config = join(copy.state, 'stryker.json');
  writeFileSync(config, JSON.stringify(strykerConfig(setup, options), null, 2));
  prepareState(copy, options);

  const { progress, report } = stateFiles(copy.state);
  options.show('Running the tests without a mutant');
  const polling = setInterval(() => {
    const status = existsSync(progress) ? readFileSync(progress, 'utf8') : '';
    if (status) options.show(status);
  }, POLL_MS);
  const args = [join(stryker.core.folder, 'bin/stryker.js'), 'run', config];
  const running = runProcess(process.execPath, args, { cwd: copy.root, env: environment(setup, options) });
  const { output } = await running.finally(() => clearInterval(polling));
  if (!existsSync(report)) throw failureOf(copy, output, options.timeoutMs);
}

/** What a package manager would set for a script, and the job for our plugin. */
function environment({ copy, runner, stryker }: Setup, { max, seed, timeoutMs }: MutateOptions) {
  const job: Job = { state: copy.state, runnerPlugin: pluginEntry(stryker), max, seed, timeoutMs };
  const modules = foldersUp(copy.checkout).map((folder) => join(folder, 'node_modules'));
  const before = (folders: string[], list = '') =>
    [...folders.filter(existsSync), list].filter(Boolean).join(delimiter);
  const programs = modules.map((folder) => join(folder, '.bin'));
  // Stryker asks for packages that pnpm keeps out of sight, such as Jest's default environment.
  const hidden = modules.map((folder) => join(folder, '.pnpm/node_modules'));
  return {
    ...runner.env,
    PATH: before(programs, process.env.PATH),
    NODE_PATH: before(hidden, runner.env.NODE_PATH ?? process.env.NODE_PATH),
    PWD: copy.root,
    [JOB_VARIABLE]: JSON.stringify(job),
  };
}

function warnOfNamesakes({ namesakes }: Census): void {
  if (namesakes.length === 0) return;
  warn(
    `${counted(namesakes.length, 'file')}, such as ${namesakes[0]}, have tests with the same full name. Stryker counts those as one test.`,
  );
}
