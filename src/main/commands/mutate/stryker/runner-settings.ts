/** Stryker never runs the test script, so what the script tells the runner is said again in Stryker's terms. */
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseArgs } from 'node:util';
import { mochaArguments } from '../../../checkout/runners/package-scripts.js';
import type { Runner } from './runner.js';

export type Settings = Record<string, unknown>;

/** Mutated code does not type-check, which matters where ts-jest or ts-node compiles it. */
const TYPESCRIPT = '**/*.{ts,tsx,mts,cts}';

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
