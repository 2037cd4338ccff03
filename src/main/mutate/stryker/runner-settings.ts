/** Stryker never runs the test script, so what the script tells the runner is said again in Stryker's terms. */
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseArgs } from 'node:util';
import type { Runner } from './runner.js';

export type Settings = Record<string, unknown>;

/** Mutated code does not type-check, which matters where ts-jest or ts-node compiles it. */
const TYPESCRIPT = '**/*.{ts,tsx,mts,cts}';

/** Mocha's other options that take a value, which would otherwise pass for test files. */
const MOCHA_VALUE_OPTIONS =
  'reporter:R reporter-option:O reporter-options timeout:t slow:s retries jobs:j fgrep:f global globals loader import node-option:n';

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
  const others = MOCHA_VALUE_OPTIONS.split(' ').map((option) => option.split(':'));
  const { values, positionals } = parseArgs({
    args,
    strict: false,
    options: {
      ...Object.fromEntries(others.map(([name, short]) => [name, { type: 'string', ...(short && { short }) }])),
      config: { type: 'string' },
      ui: { type: 'string', short: 'u' },
      grep: { type: 'string', short: 'g' },
      require: { type: 'string', short: 'r', multiple: true },
      file: { type: 'string', multiple: true },
      ignore: { type: 'string', multiple: true },
      exclude: { type: 'string', multiple: true },
      extension: { type: 'string', multiple: true },
      spec: { type: 'string', multiple: true },
    },
  });
  const { config, ui, grep, require, file, ignore, exclude, recursive } = values;
  const listOf = (value: unknown) => (Array.isArray(value) ? value.map(String) : []);
  const extension = listOf(values.extension).flatMap((list) => list.split(','));
  const given = [...positionals, ...listOf(values.spec)];
  // Stryker has no `recursive`, so folders become globs.
  const glob = `**/*.@(${(extension.length > 0 ? extension : ['js', 'cjs', 'mjs']).join('|').replaceAll('.', '')})`;
  const deepened = (given.length > 0 ? given : ['test']).map((path) =>
    statSync(join(root, path), { throwIfNoEntry: false })?.isDirectory() ? posix.join(path, glob) : path,
  );
  const spec = recursive ? deepened : given;
  const unlessEmpty = (list: string[]) => (list.length > 0 ? list : undefined);
  return {
    ...{ config, ui, grep, require, file, ignore: ignore ?? exclude },
    extension: unlessEmpty(extension),
    spec: unlessEmpty(spec),
  };
}
