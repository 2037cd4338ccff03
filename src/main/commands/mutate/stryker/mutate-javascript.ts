/** Mutates a JavaScript or TypeScript package with its own Stryker. */

import { hash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { InputError } from '../../../../shared/errors.js';
import { findRunner, foldersUp, type Installed } from '../../../checkout/runners/detect.js';
import { isProgram } from '../../../checkout/test-paths.js';
import { readText } from '../../../checkout/text.js';
import type { MutationReport } from '../../../evidence/mutation/report.js';
import { warn } from '../../../output/print.js';
import { counted } from '../../../output/wording.js';
import { Journal } from '../../../system/journal.js';
import { runProcess } from '../../../system/run-process.js';
import { runAndSave, startJournal } from '../lifecycle.js';
import { type MutateOptions, parseFilter, type RepoCopy } from '../options.js';
import { pluginEntry, readOwnConfig, type Setup, strykerConfig } from './config.js';
import { leavesTestsOut, testFilesOf } from './files.js';
import { findStryker } from './install.js';
import { JOB_VARIABLE, type Job, type PlanSummary, stateFiles } from './plugin/job.js';
import { failureOf, finishReport, NO_COVERING_TESTS } from './report.js';

const POLL_MS = 250;

export async function mutateJavaScript(options: MutateOptions): Promise<MutationReport> {
  if (options.coverage === 'none') {
    throw new InputError('--coverage none is for Swift. Stryker always records which tests cover a mutant.');
  }
  parseFilter(options.filter);
  return runAndSave(options, async (copy) => {
    await runStryker(await setUp(copy, options), options);
    const files = stateFiles(copy.state);
    const summary: PlanSummary = JSON.parse(readFileSync(files.summary, 'utf8'));
    if (summary.covered === 0) throw new InputError(NO_COVERING_TESTS);
    const filtered = leavesTestsOut(copy.checkout, options.filter);
    const report = finishReport(JSON.parse(readFileSync(files.report, 'utf8')), options.root, filtered);
    warnOfDuplicateNames(summary);
    return report;
  });
}

async function setUp(copy: RepoCopy, options: MutateOptions): Promise<Setup> {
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

/** The variables that a package manager sets for a script, plus the job for our plugin. */
function environment({ copy, runner, stryker }: Setup, { max, seed, timeoutMs }: MutateOptions) {
  const job: Job = { state: copy.state, runnerPlugin: pluginEntry(stryker), max, seed, timeoutMs };
  const modules = foldersUp(copy.checkout).map((folder) => join(folder, 'node_modules'));
  const before = (folders: string[], list = '') =>
    [...folders.filter(existsSync), list].filter(Boolean).join(delimiter);
  const programs = modules.map((folder) => join(folder, '.bin'));
  // Stryker requires packages that pnpm does not hoist, such as Jest's default environment.
  const hidden = modules.map((folder) => join(folder, '.pnpm/node_modules'));
  return {
    ...runner.env,
    PATH: before(programs, process.env.PATH),
    NODE_PATH: before(hidden, runner.env.NODE_PATH ?? process.env.NODE_PATH),
    PWD: copy.root,
    [JOB_VARIABLE]: JSON.stringify(job),
  };
}

function warnOfDuplicateNames({ filesWithDuplicateNames }: PlanSummary): void {
  if (filesWithDuplicateNames.length === 0) return;
  warn(
    `${counted(filesWithDuplicateNames.length, 'file')}, such as ${filesWithDuplicateNames[0]}, have tests with the same full name. Stryker counts those as one test.`,
  );
}

/** Deletes an earlier run's state except its journal, which is valid only for the same code and tests. */
function prepareState({ checkout, state }: RepoCopy, { resume, filter }: MutateOptions): void {
  const code = [...checkout.files].filter((file) => isProgram(file) || /\.(?:vue|svelte|snap)$/.test(file));
  const hashes = code.map((file) => {
    const read = readText(checkout, file);
    return [file, 'hash' in read ? read.hash : null];
  });
  const fingerprint = hash('sha256', JSON.stringify([filter, hashes]));
  startJournal(new Journal(state), { 'the code or --filter': fingerprint }, resume);
  for (const path of Object.values(stateFiles(state))) rmSync(path, { force: true });
}

const PRAGMA = /(@jest-environment[ \t]+)(?!@stryker-mutator)([^\s*]+)/;

/**
 * Stryker learns which Jest test is running through the test environment. A file that names its own environment in a
 * docblock escapes that, and stops the run, so in the copy it is given the same one with Stryker's hooks mixed in.
 */
function hookJestEnvironments(copy: RepoCopy, plugin: Installed): void {
  const mixin = createRequire(join(plugin.folder, 'package.json')).resolve('@stryker-mutator/jest-runner');
  for (const file of testFilesOf(copy.checkout)) {
    const text = readFileSync(join(copy.checkout.root, file), 'utf8');
    const environment = PRAGMA.exec(text)?.[2];
    if (!environment) continue;
    const hooked = join(copy.state, `environment-${hash('sha256', environment).slice(0, 12)}.cjs`);
    writeFileSync(hooked, hookedEnvironment(environment, mixin, copy.root));
    copy.write(
      file,
      text.replace(PRAGMA, (_, pragma) => pragma + hooked),
    );
  }
}

/** The source of a wrapper environment. Like Jest, it tries `jest-environment-<name>` before `<name>`. */
function hookedEnvironment(name: string, mixin: string, root: string): string {
  return `const [name, mixin, root] = ${JSON.stringify([name, mixin, root])};
const find = (request) => require.resolve(request, { paths: [root] });
let path;
try { path = find('jest-environment-' + name); } catch { path = find(name); }
const loaded = require(path);
module.exports = require(mixin).mixinJestEnvironment(loaded.default ?? loaded);
`;
}
