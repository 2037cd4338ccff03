/** Finds the repository's own Stryker, or says exactly how to get it. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../errors.js';
import type { Checkout } from '../../checkout/checkout.js';
import { findInstalled, foldersUp, type Installed, readPackageJson } from './project.js';
import type { RunnerName } from './runner.js';

export interface Stryker {
  core: Installed;
  plugin: Installed;
}

const CORE = '@stryker-mutator/core';
/** Stryker 10 needs Node 22. */
const LAST_FOR_NODE_20 = '9.6.1';
const OLDEST_MAJOR = 8;

const ADD = { npm: 'npm install -D', pnpm: 'pnpm add -D', yarn: 'yarn add -D', bun: 'bun add -d' };
const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
} as const;

export function findStryker(checkout: Checkout, runner: RunnerName, node = process.versions.node): Stryker {
  if (foldersUp(checkout).some((folder) => existsSync(join(folder, '.pnp.cjs')))) {
    throw new InputError("cannot copy a Yarn Plug'n'Play install. Set nodeLinker: node-modules, and install again.");
  }
  const pluginName = `@stryker-mutator/${runner}-runner`;
  const core = findInstalled(checkout, CORE);
  const plugin = findInstalled(checkout, pluginName);
  const refusal = (cause: string, packages: string[], version?: string) => {
    const wanted = packages.map((name) => (version ? `${name}@${version}` : name));
    return new InputError(`${cause}. In ${checkout.root}, run: ${addCommand(checkout)} ${wanted.join(' ')}`);
  };
  const isOldNode = majorOf(node) < 22;
  const needsBoth = (cause: string) => refusal(cause, [CORE, pluginName], isOldNode ? LAST_FOR_NODE_20 : 'latest');

  if (!core) throw needsBoth('Stryker is not installed');
  if (majorOf(core.version) < OLDEST_MAJOR) throw needsBoth(`Stryker ${core.version} is too old`);
  if (isOldNode && majorOf(core.version) > majorOf(LAST_FOR_NODE_20)) {
    throw needsBoth(`Stryker ${core.version} does not run on Node ${node}`);
  }
  // A plugin asks for exactly its own version of the core.
  if (!plugin) throw refusal(`Stryker's ${runner} plugin is not installed`, [pluginName], core.version);
  return { core, plugin };
}

function majorOf(version = ''): number {
  return Number.parseInt(version, 10);
}

function addCommand(checkout: Checkout): string {
  const manager = foldersUp(checkout).flatMap(managersOf)[0] ?? 'npm';
  const has = (file: string) => existsSync(join(checkout.root, file));
  // These two refuse to add to the top of a workspace unless told that it is meant.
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
