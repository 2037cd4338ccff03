/**
 * Works around two limits of Stryker's Jest runner, by changing its Jest config before each run. It cannot run
 * `projects`, so they run one after another. And for each mutant it loads every test file that imports the source, even
 * indirectly, so files without a covering test are excluded.
 */

import { resolve, sep } from 'node:path';
import { escapePattern } from '../../../../../shared/title-pattern.js';
import type { DryRunResult, MutantRunResult, TestResult, TestRunner } from './stryker-api.js';

interface JestConfig {
  rootDir?: string;
  globals?: object;
  projects?: (string | JestConfig)[];
  [setting: string]: unknown;
}

/** The only settings that a project inherits from the top level. */
const GLOBAL_SETTINGS = [
  'bail',
  'collectCoverage',
  'globalSetup',
  'globalTeardown',
  'notify',
  'reporters',
  'testTimeout',
  'verbose',
];

export function adaptJest(runner: TestRunner & { jestConfig?: JestConfig }): void {
  const dryRun = runner.dryRun.bind(runner);
  const mutantRun = runner.mutantRun.bind(runner);
  // Read lazily: the runner loads its Jest config after construction.
  let original: JestConfig | undefined;
  const settings = () => {
    original ??= runner.jestConfig ?? {};
    return original;
  };

  runner.dryRun = async (options) => {
    if (settings().projects?.some((project) => typeof project === 'string')) {
      return { status: 'error', errorMessage: "Jest's projects are given by path. Mutate each with --root" };
    }
    const tests: TestResult[] = [];
    let last: DryRunResult = { status: 'complete' };
    for (const [project, config] of projectsOf(settings()).entries()) {
      runner.jestConfig = config;
      last = await dryRun(options);
      if (last.status !== 'complete') return last;
      tests.push(...(last.tests ?? []).map((test) => ({ ...test, project })));
    }
    // Coverage adds up across runs, so the last one holds it all.
    return { ...last, tests };
  };

  runner.mutantRun = async (options) => {
    const results: MutantRunResult[] = [];
    for (const [project, config] of projectsOf(settings()).entries()) {
      const files = options.places?.flatMap((place) => (place.project === project ? (place.fileName ?? []) : []));
      if (files?.length === 0) continue;
      runner.jestConfig = files ? { ...config, testPathIgnorePatterns: [allBut(files)] } : config;
      results.push(await mutantRun(options));
    }
    return combine(results);
  };
}

function projectsOf(config: JestConfig): JestConfig[] {
  const inline = config.projects?.filter((project) => typeof project !== 'string') ?? [];
  if (inline.length === 0) return [{ ...config, passWithNoTests: true }];
  const top = config.rootDir ?? process.cwd();
  return inline.map((project) => ({
    ...Object.fromEntries(GLOBAL_SETTINGS.map((name) => [name, config[name]])),
    ...project,
    rootDir: resolve(project.rootDir?.replace('<rootDir>', top) ?? top),
    globals: { ...config.globals, ...project.globals },
    passWithNoTests: true,
  }));
}

/** A pattern that matches every other path. Jest converts its slashes to the platform's separator. */
function allBut(files: string[]): string {
  const quoted = files.map((file) => escapePattern(file.replaceAll(sep, '/')));
  return `^(?!(?:${quoted.join('|')})$)`;
}

function combine(results: MutantRunResult[]): MutantRunResult {
  const unfinished = results.find(({ status }) => status === 'timeout' || status === 'error');
  if (unfinished) return unfinished;
  const nrOfTests = results.reduce((sum, result) => sum + (result.nrOfTests ?? 0), 0);
  const killed = results.find(({ status }) => status === 'killed');
  if (!killed) return { status: 'survived', nrOfTests };
  return { ...killed, nrOfTests, killedBy: [...new Set(results.flatMap(({ killedBy = [] }) => killedBy))] };
}
