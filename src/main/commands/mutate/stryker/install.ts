/** Finds the repository's own Stryker, checks that it can run there, or says exactly how to get one that can. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import semver from 'semver';
import { InputError } from '../../../../shared/errors.js';
import type { Checkout } from '../../../checkout/checkout.js';
import {
  declaredIn,
  findInstalled,
  foldersUp,
  type Installed,
  type RunnerName,
  readPackageJson,
} from '../../../checkout/runners/detect.js';

export interface Stryker {
  core: Installed;
  plugin: Installed;
}

const SCOPE = '@stryker-mutator/';
const CORE = `${SCOPE}core`;
const VERSIONED_WITH_CORE = /^@stryker-mutator\/(?:api|typescript-checker|\w+-runner)$/;
const LABELS: Record<RunnerName, string> = { vitest: 'Vitest', jest: 'Jest', mocha: 'mocha' };

const ADD = { npm: 'npm install -D', pnpm: 'pnpm add -D', yarn: 'yarn add -D', bun: 'bun add -d' };
const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
} as const;

export function findStryker(checkout: Checkout, name: RunnerName, node = process.versions.node): Stryker {
  if (foldersUp(checkout).some((folder) => existsSync(join(folder, '.pnp.cjs')))) {
    throw new InputError("cannot copy a Yarn Plug'n'Play install. Set nodeLinker: node-modules, and install again.");
  }
  const pluginName = `${SCOPE}${name}-runner`;
  const core = findInstalled(checkout, CORE);
  const plugin = findInstalled(checkout, pluginName);
  const runner = { name, version: runnerVersion(checkout, name) };
  const install = (cause: string, packages: string[], version: string | undefined) => {
    const wanted = packages.map((each) => (version ? `${each}@${version}` : each));
    return new InputError(`${cause}. In ${checkout.root}, run: ${addCommand(checkout)} ${wanted.join(' ')}`);
  };
  const installAll = (cause: string) => {
    // Stryker's packages each require their exact version of the core, so they are upgraded together.
    const others = Object.keys(declaredIn(checkout.root)).filter((each) => VERSIONED_WITH_CORE.test(each));
    return install(cause, [...new Set([CORE, pluginName, ...others])], releaseFor(runner, node));
  };

  if (!core) throw installAll('Stryker is not installed');
  if (!fits(core.version, SUPPORTED_STRYKER)) throw installAll(`Stryker ${core.version} is too old`);
  const oldestNode = RELEASES.find(({ version }) => majorOf(version) <= majorOf(core.version))?.node;
  if (!fits(node, core.engines?.node ?? `>=${oldestNode}`)) {
    throw installAll(`Stryker ${core.version} does not run on Node ${node}`);
  }
  const ownPlugin = plugin && majorOf(plugin.version) === majorOf(core.version) ? plugin : null;
  const version = ownPlugin?.version ?? core.version;
  if (!worksWith(version, runner, ownPlugin?.peerDependencies?.[name])) {
    throw installAll(`Stryker ${version} does not work with ${LABELS[name]} ${runner.version}`);
  }
  if (ownPlugin) return { core, plugin: ownPlugin };
  const fault = plugin ? `${plugin.version} does not go with Stryker ${core.version}` : 'is not installed';
  throw install(`Stryker's ${name} plugin ${fault}`, [pluginName], core.version);
}

/**
 * The newest Stryker that supports this runner and Node. If there is none, throws an error that says what to change.
 */
function releaseFor(runner: { name: RunnerName; version: string | undefined }, node: string): string {
  const releases = RELEASES.filter(({ version }) => worksWith(version, runner));
  const release = releases.find((each) => each.node <= majorOf(node));
  if (release) return release.version;
  const subject = `${LABELS[runner.name]} ${runner.version}`;
  const usable = USABLE[runner.name];
  const oldestNode = releases.at(-1)?.node;
  throw new InputError(
    oldestNode
      ? `${subject} needs a Stryker that does not run on Node ${node}. Use Node ${oldestNode} or later, or ${usable}.`
      : `no known version of Stryker can record per-test coverage with ${subject}. Use ${usable}.`,
  );
}

/** The installed version, or else the one that an install would bring, where the range stays in one major version. */
function runnerVersion(checkout: Checkout, name: RunnerName): string | undefined {
  const range = foldersUp(checkout).flatMap((folder) => declaredIn(folder)[name] ?? [])[0];
  return findInstalled(checkout, name)?.version ?? /^[~^]?(\d[\w.-]*)$/.exec(String(range))?.[1];
}

function majorOf(version = ''): number {
  return Number.parseInt(version, 10);
}

function addCommand(checkout: Checkout): string {
  const manager = foldersUp(checkout).flatMap(managersOf)[0] ?? 'npm';
  const has = (file: string) => existsSync(join(checkout.root, file));
  // pnpm and Yarn 1 need a flag to add a dependency to a workspace root.
  if (manager === 'pnpm' && has('pnpm-workspace.yaml')) return `${ADD.pnpm} -w`;
  if (manager === 'yarn' && readPackageJson(checkout.root).workspaces && !has('.yarnrc.yml')) return `${ADD.yarn} -W`;
  return ADD[manager];
}

function managersOf(folder: string): (keyof typeof ADD)[] {
  const declared = readPackageJson(folder).packageManager?.split('@')[0];
  const locked = Object.entries(LOCKFILES).filter(([file]) => existsSync(join(folder, file)));
  return [
    ...Object.values(LOCKFILES).filter((manager) => manager === declared),
    ...locked.map(([, manager]) => manager),
  ];
}

/** The last release of each major version of Stryker, newest first, with the oldest Node that it supports. */
const RELEASES = [
  { version: '10.1.1', node: 22 },
  { version: '9.6.1', node: 20 },
  { version: '8.7.1', node: 18 },
];

const SUPPORTED_STRYKER = '>=8';

interface Requirement {
  /** Versions of the runner. */
  runner: string;
  /** The versions of Stryker that work with them; null if none does. */
  stryker: string | null;
}

/** The peer ranges of Stryker's plugins, used when the plugin is not installed. */
const DECLARED: Record<RunnerName, Requirement[]> = {
  vitest: [
    { runner: '<0.31.2', stryker: null },
    { runner: '<2', stryker: '<9' },
  ],
  jest: [],
  mocha: [
    { runner: '<7.2 || >=13', stryker: null },
    { runner: '12', stryker: '>=10' },
    { runner: '11', stryker: '>=8.7' },
  ],
};

/** Combinations that the peer ranges allow, but that do not work. */
const UNDECLARED: Record<RunnerName, Requirement[]> = {
  vitest: [
    // Vitest 5 joins titles with " > ", so an older plugin selects no test for any mutant.
    { runner: '>=5', stryker: '>=10.1' },
    // An older plugin records no coverage.
    { runner: '>=4.1', stryker: '>=9.6.1' },
  ],
  // The plugin refuses to record coverage per test.
  jest: [{ runner: '<24', stryker: null }],
  mocha: [],
};

/** The runner versions to recommend when no Stryker supports the installed one. */
const USABLE: Record<RunnerName, string> = {
  vitest: 'Vitest 2 to 4',
  jest: 'Jest 24 or later',
  mocha: 'mocha 7.2 to 11',
};

/** A prerelease counts as its release. An unparsable version or range counts as a match. */
export function fits(version: string | undefined, range: string | undefined): boolean {
  const plain = semver.coerce(version);
  return !plain || !semver.validRange(range) || semver.satisfies(plain, range as string);
}

/**
 * `peerRange` is the installed plugin's peer range for the runner. It may be newer than `DECLARED`, so it takes
 * precedence.
 */
function worksWith(
  stryker: string | undefined,
  runner: { name: RunnerName; version: string | undefined },
  peerRange?: string,
): boolean {
  if (!semver.coerce(runner.version)) return true;
  const requirements = [...UNDECLARED[runner.name], ...(peerRange ? [] : DECLARED[runner.name])];
  const isMet = (need: Requirement) =>
    !fits(runner.version, need.runner) || (need.stryker !== null && fits(stryker, need.stryker));
  return fits(runner.version, peerRange) && requirements.every(isMet);
}
