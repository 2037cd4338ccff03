/** Stryker's settings, in rising precedence: the test script's, the repository's own, and those that attribution needs. */

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LONGEST_TIMER_MS } from '../../../system/run-process.js';
import type { MutateOptions } from '../options.js';
import type { WorkingCopy } from '../working-copy.js';
import { sourcePatterns, testPatterns } from './files.js';
import type { Stryker } from './install.js';
import type { OwnConfig } from './own-config.js';
import { REPORTER_NAME, stateFiles } from './plugin/job.js';
import type { Runner } from './runner.js';
import { runnerSettings, type Settings } from './runner-settings.js';

export interface Setup {
  copy: WorkingCopy;
  own: OwnConfig;
  runner: Runner;
  stryker: Stryker;
}

const OUR_PLUGIN = fileURLToPath(new URL('./plugin/index.js', import.meta.url));

/** Every test that covers a mutant runs against it, and every one that fails is recorded. */
const FULL_ATTRIBUTION = { coverageAnalysis: 'perTest', disableBail: true, ignoreStatic: true, incremental: false };

export function strykerConfig({ copy, own, runner, stryker }: Setup, options: MutateOptions): Settings {
  return {
    ...layered(runnerSettings(runner, copy.root), own),
    ...FULL_ATTRIBUTION,
    testRunner: runner.name,
    mutate: sourcePatterns(copy.checkout, options, own),
    ...(options.filter && { testFiles: testPatterns(copy.checkout, options.filter, stryker.core) }),
    // Of two runners with one name, Stryker takes the first.
    plugins: [OUR_PLUGIN, ...(own.plugins ?? ['@stryker-mutator/*'])],
    reporters: [REPORTER_NAME, 'json'],
    jsonReporter: { fileName: stateFiles(copy.state).report },
    // The copy is the sandbox. Stryker's own would hold this package alone, and lose its siblings.
    inPlace: true,
    tempDirName: '.stryker-tmp',
    dryRunTimeoutMinutes: Math.min(options.timeoutMs, LONGEST_TIMER_MS) / 60_000,
    dryRunOnly: false,
    allowEmpty: false,
    thresholds: { ...asSettings(own.thresholds), break: null },
    logLevel: 'warn',
    fileLogLevel: 'off',
    allowConsoleColors: false,
  };
}

export function pluginEntry({ plugin }: Stryker): string {
  return join(plugin.folder, 'dist/src/index.js');
}

/** A runner's section is merged key by key; anything else is replaced. */
function layered(base: Settings, over: Settings): Settings {
  const sections = Object.entries(base).filter(([, value]) => typeof value === 'object');
  const merged = sections.map(([key, value]) => [key, { ...asSettings(value), ...asSettings(over[key]) }]);
  return { ...base, ...over, ...Object.fromEntries(merged) };
}

function asSettings(value: unknown): Settings {
  return typeof value === 'object' ? { ...value } : {};
}
