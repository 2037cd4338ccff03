/**
 * Builds Stryker's configuration. In rising precedence: the test script's flags, the repository's own Stryker
 * configuration, and the settings needed to attribute kills to tests.
 */

import { existsSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { InputError } from '../../../../shared/errors.js';
import type { Runner } from '../../../checkout/runners/detect.js';
import { mochaArguments } from '../../../checkout/runners/package-scripts.js';
import { oneLine, readJsonInput } from '../../../system/read-input.js';
import { LONGEST_TIMER_MS, runProcess } from '../../../system/run-process.js';
import type { MutateOptions, RepoCopy } from '../options.js';
import { sourcePatterns, testPatterns } from './files.js';
import type { Stryker } from './install.js';
import { REPORTER_NAME, stateFiles } from './plugin/job.js';

export interface Setup {
  copy: RepoCopy;
  own: OwnConfig;
  runner: Runner;
  stryker: Stryker;
}

const OUR_PLUGIN = fileURLToPath(new URL('./plugin/index.js', import.meta.url));

/** Every test that covers a mutant runs against it, and every one that fails is recorded. */
const FULL_ATTRIBUTION = { coverageAnalysis: 'perTest', disableBail: true, ignoreStatic: true, incremental: false };

export function strykerConfig({ copy, own, runner, stryker }: Setup, options: MutateOptions): Settings {
  return {
    ...mergeSettings(runnerSettings(runner, copy.root), own),
    ...FULL_ATTRIBUTION,
    testRunner: runner.name,
    mutate: sourcePatterns(copy.checkout, options, own),
    ...(options.filter && { testFiles: testPatterns(copy.checkout, options.filter, stryker.core) }),
    // Our plugin comes first, because Stryker uses the first runner with a given name.
    plugins: [OUR_PLUGIN, ...(own.plugins ?? ['@stryker-mutator/*'])],
    reporters: [REPORTER_NAME, 'json'],
    jsonReporter: { fileName: stateFiles(copy.state).report },
    // The working copy is the sandbox. Stryker's own would contain only this package, without its workspace siblings.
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
function mergeSettings(base: Settings, over: Settings): Settings {
  const sections = Object.entries(base).filter(([, value]) => typeof value === 'object');
  const merged = sections.map(([key, value]) => [key, { ...asSettings(value), ...asSettings(over[key]) }]);
  return { ...base, ...over, ...Object.fromEntries(merged) };
}

function asSettings(value: unknown): Settings {
  return typeof value === 'object' ? { ...value } : {};
}

export type Settings = Record<string, unknown>;

/** Mutated code does not type-check, which matters where ts-jest or ts-node compiles it. */
const TYPESCRIPT = '**/*.{ts,tsx,mts,cts}';

/** Stryker never runs the test script, so the script's flags are translated into Stryker settings. */
export function runnerSettings(runner: Runner, root: string): Settings {
  if (runner.name === 'mocha') return { disableTypeChecks: TYPESCRIPT, mochaOptions: mochaOptions(runner.args, root) };
  const options = { config: { type: 'string', short: 'c' }, dir: { type: 'string' } } as const;
  const { values } = parseArgs({ args: runner.args, options, strict: false });
  if (runner.name === 'vitest') {
    return { disableTypeChecks: false, vitest: { configFile: values.config, dir: values.dir } };
  }
  const projectType = runner.args[0] === 'react-scripts' ? 'create-react-app' : 'custom';
  return { disableTypeChecks: TYPESCRIPT, jest: { projectType, configFile: values.config } };
}

function mochaOptions(args: string[], root: string): Settings {
  const { config, ui, grep, require, file, ignore, extension, recursive, spec: given } = mochaArguments(args);
  // Stryker has no `recursive`, so folders become globs.
  const glob = `**/*.@(${(extension.length > 0 ? extension : ['js', 'cjs', 'mjs']).join('|').replaceAll('.', '')})`;
  const deepened = (given.length > 0 ? given : ['test']).map((path) =>
    statSync(join(root, path), { throwIfNoEntry: false })?.isDirectory() ? posix.join(path, glob) : path,
  );
  const spec = recursive ? deepened : given;
  const unlessEmpty = (list: string[]) => (list.length > 0 ? list : undefined);
  return {
    ...{ config, ui, grep },
    require: unlessEmpty(require),
    file: unlessEmpty(file),
    ignore: unlessEmpty(ignore),
    extension: unlessEmpty(extension),
    spec: unlessEmpty(spec),
  };
}

const WHAT = 'Stryker configuration';

/** In the order that Stryker searches them. */
const FILE_NAMES = ['stryker.conf', 'stryker.config', '.stryker.conf', '.stryker.config'].flatMap((name) =>
  ['json', 'js', 'mjs', 'cjs'].map((extension) => `${name}.${extension}`),
);

const schema = z.looseObject({
  testRunner: z.string().optional(),
  mutate: z.array(z.string()).optional(),
  plugins: z.array(z.string()).optional(),
});

type OwnConfig = z.infer<typeof schema>;

const SAVE_AS_JSON = `
  const [config, json] = process.argv.slice(1);
  import(url.pathToFileURL(config))
    .then((loaded) => fs.writeFileSync(json, JSON.stringify(loaded.default) ?? 'null'))
    .catch((error) => { console.error(String(error)); process.exitCode = 1; });`;

export async function readOwnConfig(copy: RepoCopy, timeoutMs: number): Promise<OwnConfig> {
  const name = FILE_NAMES.find((candidate) => existsSync(join(copy.root, candidate)));
  if (!name) return {};
  const original = join(copy.checkout.root, name);
  if (name.endsWith('.json')) return readJsonInput(original, WHAT, schema);

  // The config runs in the copy, so that any paths it computes point there.
  const json = join(copy.state, `${name}.json`);
  const args = ['--eval', SAVE_AS_JSON, join(copy.root, name), json];
  const { exitCode, output } = await runProcess(process.execPath, args, { cwd: copy.root, timeoutMs });
  if (exitCode !== 0) throw new InputError(`cannot load the ${WHAT} ${original}: ${oneLine(output) || 'it hangs'}.`);
  return readJsonInput(json, WHAT, schema);
}
