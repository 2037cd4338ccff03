/** Detects a JavaScript package's test runner, how its script starts it, and which packages are installed. */
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../../shared/errors.js';
import { readJsonInput } from '../../system/read-input.js';
import type { Checkout } from '../checkout.js';
import { type RunnerCommand, runnerCommands } from './package-scripts.js';

const RUNNERS = ['vitest', 'jest', 'mocha'] as const;

export type RunnerName = (typeof RUNNERS)[number];

export interface Runner {
  name: RunnerName;
  /** What the script passes to the runner. */
  args: string[];
  /** What the script sets before it, as in `TZ=UTC jest`. */
  env: Record<string, string>;
}

const CONFIG_FILES: Record<RunnerName, RegExp> = {
  vitest: /^vitest\.(?:config|workspace)\./,
  jest: /^jest\.config\./,
  mocha: /^\.mocharc\./,
};

/** `configured` is the `testRunner` of the repository's Stryker configuration, which wins if it is one of ours. */
export function findRunner(checkout: Pick<Checkout, 'root' | 'top'>, configured?: string): Runner {
  const scripted = scriptedRunners(checkout.root);
  const name = RUNNERS.find((known) => known === configured) ?? scripted[0]?.name ?? nearestRunner(checkout);
  if (!name) {
    throw new InputError(
      `found no Vitest, Jest or mocha in ${checkout.root}. Give --root the package whose tests use one of them.`,
    );
  }
  return scripted.find((runner) => runner.name === name) ?? { name, args: [], env: {} };
}

/** `test` first, then the scripts for unit tests, then any other for tests. */
function scriptedRunners(root: string): Runner[] {
  const rank = (name: string) => [/^test$/, /unit/, /./].findIndex((pattern) => pattern.test(name));
  return Object.entries(readPackageJson(root).scripts ?? {})
    .filter(([name]) => /^(?:test|unit)/.test(name) && !/e2e|browser|type|bench|watch/.test(name))
    .sort(([a], [b]) => rank(a) - rank(b))
    .flatMap(([, script]) => runnerCommands(String(script), RUNNERS))
    .map(runnerOf);
}

function runnerOf({ name, program, before, args }: RunnerCommand<RunnerName>): Runner {
  const env: Runner['env'] = {};
  for (const word of before) {
    const [, variable, value = ''] = /^([A-Za-z_]\w*)=(.*)$/s.exec(word) ?? [];
    // Values that reference another variable need a shell to expand, so they are skipped.
    if (variable && !value.includes('$')) env[variable] = value;
  }
  // As in `node --experimental-vm-modules node_modules/jest/bin/jest.js`.
  const nodeFlags = before.filter((word) => word.startsWith('--experimental-'));
  if (nodeFlags.length > 0) env.NODE_OPTIONS = [env.NODE_OPTIONS ?? '', ...nodeFlags].join(' ').trim();
  return { name, args: [...(program === 'react-scripts' ? [program] : []), ...args], env };
}

function nearestRunner(checkout: Pick<Checkout, 'root' | 'top'>): RunnerName | undefined {
  return foldersUp(checkout).flatMap((folder) => [...configuredRunners(folder), ...declaredRunners(folder)])[0];
}

function configuredRunners(folder: string): RunnerName[] {
  const files = readdirSync(folder);
  return RUNNERS.filter((name) => files.some((file) => CONFIG_FILES[name].test(file)));
}

function declaredRunners(folder: string): RunnerName[] {
  const declared = declaredIn(folder);
  return RUNNERS.filter((name) => name in declared);
}

/**
 * The folder in which the runner starts for the tests of `folder`. That is the root if it has a test script or a
 * runner's configuration. A monorepo's root often has neither, and leaves each package to run its own tests.
 */
export function runnerFolderOf(checkout: Pick<Checkout, 'root' | 'top'>, folder: string): string {
  const { root } = checkout;
  const packages = foldersUp({ root: folder, top: root }).filter((each) => existsSync(join(each, 'package.json')));
  const startsRunner = (each: string) => scriptedRunners(each).length + configuredRunners(each).length > 0;
  const found = [root, ...packages].find(startsRunner);
  return found ?? (nearestRunner(checkout) ? root : packages.find((each) => declaredRunners(each).length > 0)) ?? root;
}

const names = z.record(z.string(), z.unknown()).optional();

const ranges = z.record(z.string(), z.string()).optional().catch(undefined);

const manifestSchema = z.object({
  version: z.string().optional(),
  packageManager: z.string().optional(),
  workspaces: z.unknown().optional(),
  scripts: names,
  dependencies: names,
  devDependencies: names,
  peerDependencies: ranges,
  engines: ranges,
});

type PackageJson = z.infer<typeof manifestSchema>;

export interface Installed extends Pick<PackageJson, 'peerDependencies' | 'engines'> {
  /** A real path. */
  folder: string;
  version: string | undefined;
}

/** Empty when the folder has no package.json. */
export function readPackageJson(folder: string): PackageJson {
  const path = join(folder, 'package.json');
  return existsSync(path) ? readJsonInput(path, 'package manifest', manifestSchema) : {};
}

/** The root, then each folder above it as far as the top of the repository. */
export function foldersUp({ root, top }: Pick<Checkout, 'root' | 'top'>): string[] {
  return root === top || root === dirname(root) ? [root] : [root, ...foldersUp({ root: dirname(root), top })];
}

/** Searches only inside the repository, since packages above it cannot be resolved from the working copy. */
export function findInstalled(checkout: Checkout, name: string): Installed | null {
  const places = foldersUp(checkout).map((folder) => join(folder, 'node_modules', name));
  const folder = places.find((place) => existsSync(join(place, 'package.json')));
  if (!folder) return null;
  const { version, peerDependencies, engines } = readPackageJson(folder);
  return { folder: realpathSync(folder), version, peerDependencies, engines };
}

/** The dependencies of a folder's package, with their ranges. */
export function declaredIn(folder: string): Record<string, unknown> {
  const { dependencies, devDependencies } = readPackageJson(folder);
  return { ...dependencies, ...devDependencies };
}
