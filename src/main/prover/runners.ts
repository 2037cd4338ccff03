/** How each runner is started with our plugin, under the project's own configuration. */
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import semver from 'semver';
import { InputError } from '../../shared/errors.js';
import type { Checkout } from '../checkout/checkout.js';
import { findInstalled, findRunner, foldersUp, type Installed, type Runner } from '../checkout/runners/detect.js';
import { mochaArguments } from '../checkout/runners/package-scripts.js';
import type { Workspace } from './workspace.js';

export const SUPPORTED = 'prove runs Vitest 3 to 5, Jest 29 and 30, mocha 10 and later, and pytest 7 and later';
const VERSIONS = { vitest: '3 - 5', jest: '29 - 30', mocha: '>=10' };
const PLUGINS = fileURLToPath(new URL('./plugins/', import.meta.url));
const HEAP_CAP = '--max-old-space-size=2048';

export interface Command {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
}

export interface Launcher {
  name: string;
  language: 'javascript' | 'python';
  /** Where it starts, relative to the root. Empty for the root itself. */
  folder: string;
  /** Whether each test file gets modules of its own, so that one process can give several files a fresh start. */
  isolatesFiles: boolean;
  /** Writes what the plugin needs, and returns the command for some test files. */
  prepare(workspace: Workspace): (files: string[], isAlone: boolean) => Command;
}

export function javascriptLauncher(repository: Checkout, folder: string): Launcher {
  const checkout = { ...repository, root: join(repository.root, folder) };
  const runner = runnerOf(checkout);
  const installed = findInstalled(checkout, runner.name);
  if (!installed)
    throw new InputError(`${runner.name} is not installed in ${checkout.root}. Install its packages first.`);
  const version = semver.coerce(installed.version)?.version ?? '0.0.0';
  if (!semver.satisfies(version, VERSIONS[runner.name])) {
    throw new InputError(`${runner.name} ${installed.version} is not supported: ${SUPPORTED}.`);
  }
  return {
    name: runner.name,
    language: 'javascript',
    folder,
    isolatesFiles: runner.name !== 'mocha',
    prepare(workspace) {
      const cwd = join(workspace.copy.root, folder);
      const start = { vitest, jest, mocha }[runner.name]({ workspace, cwd }, runner, { ...installed, version });
      const env = scriptEnvironment(checkout, runner);
      return (files) => ({ program: process.execPath, args: start.args(files), cwd, env });
    },
  };
}

function runnerOf(checkout: Checkout): Runner {
  try {
    return findRunner(checkout);
  } catch (error) {
    if (!(error instanceof InputError) || !error.message.startsWith('found no')) throw error;
    throw new InputError(`found no supported runner in ${checkout.root}: ${SUPPORTED}.`);
  }
}

/** What a package manager sets for a script. The user's own heap limit comes later, and so wins. */
function scriptEnvironment(checkout: Checkout, { env }: Runner): Command['env'] {
  const programs = foldersUp(checkout).map((folder) => join(folder, 'node_modules/.bin'));
  return {
    ...env,
    PATH: [...programs.filter(existsSync), process.env.PATH].join(delimiter),
    NODE_OPTIONS: [HEAP_CAP, env.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? ''].join(' ').trim(),
  };
}

interface Start {
  args(files: string[]): string[];
}

/** `cwd` is the package's folder in the copy. */
type Place = { workspace: Workspace; cwd: string };

type Versioned = Installed & { version: string };

function vitest({ workspace, cwd }: Place, { args }: Runner, { folder, version }: Versioned): Start {
  const imports = semver.gte(version, '4.1.0')
    ? `import { TestRunner as Base } from 'vitest';\nconst { getTestFn: getFn, getSuiteHooks: getHooks } = Base;`
    : `import { VitestTestRunner as Base } from 'vitest/runners';\nimport { getFn, getHooks } from 'vitest/suite';`;
  // These lie in the project, to import the project's Vitest. Our modules are required, so Vite leaves them as they are.
  const runner = join(cwd, '.useless-runner.mjs');
  const reporter = join(cwd, '.useless-reporter.mjs');
  const required = (name: string) => {
    const path = JSON.stringify(join(PLUGINS, name));
    return `process.getBuiltinModule('module').createRequire(${path})(${path})`;
  };
  workspace.write(
    runner,
    `import { expect, vi } from 'vitest';\n${imports}
export default ${required('vitest-runner.js')}.provingRunner({ Base, getFn, getHooks, expect, vi });\n`,
  );
  workspace.write(
    reporter,
    `export default ${required('vitest-reporter.js')}.reporterFor(${JSON.stringify(runner)});\n`,
  );
  const kept = keepFlags(
    args,
    'config c project root r dir mode environment pool testTimeout hookTimeout',
    'globals dom',
  );
  const ours = [`--reporter=${reporter}`, '--coverage.enabled=false', '--passWithNoTests'];
  return {
    args: (files) => [join(folder, 'vitest.mjs'), 'run', ...kept, ...ours, ...files],
  };
}

function jest({ workspace: { copy }, cwd }: Place, { args }: Runner, { folder }: Versioned): Start {
  const circus = ['jest-cli', 'jest-config', 'jest-circus/runner'].reduce(
    (from, name) => createRequire(from).resolve(name),
    join(folder, 'package.json'),
  );
  // Jest compiles a runner, and what that requires as it loads, unless it lies in a node_modules folder.
  const runner = join(copy.state, `node_modules/runner-${hash('sha256', cwd).slice(0, 8)}.cjs`);
  mkdirSync(join(runner, '..'), { recursive: true });
  writeFileSync(
    runner,
    `const [plugin, circus] = ${JSON.stringify([join(PLUGINS, 'jest-runner.js'), circus])};
module.exports = (...args) => require(plugin).runTestFile(require(circus).default ?? require(circus), args);\n`,
  );
  const valued = 'config c env testEnvironment rootDir preset projects selectProjects setupFilesAfterEnv testTimeout';
  const ours = ['--runInBand', '--ci', '--silent', '--coverage=false', '--watchman=false', '--bail=0', '--forceExit'];
  const paths = [`--testRunner=${runner}`, `--cacheDirectory=${join(copy.state, 'cache')}`, '--reporters=default'];
  return {
    args: (files) => [
      join(folder, 'bin/jest.js'),
      ...keepFlags(args, valued, ''),
      ...paths,
      ...ours,
      '--passWithNoTests',
      '--runTestsByPath',
      ...files,
    ],
  };
}

function mocha({ cwd }: Place, { args }: Runner, { folder }: Versioned): Start {
  const kept = args.filter((arg) => !/^(?:--(?:watch|parallel|bail|forbid-pending|forbid-only)|-[wpb])$/.test(arg));
  // Mocha stops at once if its own list of files is empty. The plugin narrows that list.
  const hasOwnList = mochaArguments(args).spec.length > 0;
  const ours = ['--no-parallel', '--no-bail', '--no-forbid-pending', '--exit'];
  const hasDefaultList = (files: string[]) => files.some((file) => join(file, '..') === join(cwd, 'test'));
  return {
    args: (files) => [
      join(folder, 'bin/mocha.js'),
      ...['--require', join(PLUGINS, 'mocha-plugin.js')],
      ...kept,
      ...ours,
      ...(hasOwnList || hasDefaultList(files) ? [] : files),
    ],
  };
}

/** The flags of a script that say how tests run. The rest select tests, or report on them. */
function keepFlags(args: string[], valued: string, switches: string): string[] {
  const isAmong = (names: string, arg = '') => names.split(' ').includes(/^--?([^=]+)/.exec(arg)?.[1] ?? '-');
  const isValue = (index: number) => isAmong(valued, args[index - 1]) && !args[index - 1]?.includes('=');
  return args.filter((arg, index) => isAmong(valued, arg) || isAmong(switches, arg) || isValue(index));
}

export function pytestLauncher(checkout: Checkout): Launcher {
  const environments = [
    process.env.VIRTUAL_ENV ?? [],
    foldersUp(checkout).flatMap((folder) => [join(folder, '.venv'), join(folder, 'venv')]),
  ].flat();
  const python = environments
    .flatMap((at) => [join(at, 'bin/python'), join(at, 'Scripts/python.exe')])
    .find(existsSync);
  const isOnPath = (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, 'pytest')));
  const [program = '', ...start] = !python && isOnPath ? ['pytest'] : [python ?? 'python3', '-m', 'pytest'];
  const plugins = ['useless_prove', 'no:cacheprovider', 'no:randomly', 'no:random_order'].flatMap((name) => [
    '-p',
    name,
  ]);
  return {
    name: 'pytest',
    language: 'python',
    folder: '',
    isolatesFiles: false,
    prepare:
      ({ copy }) =>
      (files, isAlone) => ({
        program,
        args: [
          ...start,
          ...plugins,
          ...['-q', '--tb=short', '--continue-on-collection-errors'],
          // Counting assertions makes each of them slow.
          ...(isAlone ? ['-o', 'enable_assertion_pass_hook=true'] : []),
          ...files,
        ],
        cwd: copy.root,
        env: {
          // The root, as under `python -m pytest`.
          PYTHONPATH: [PLUGINS, copy.root, process.env.PYTHONPATH ?? []].flat().join(delimiter),
          PYTHONDONTWRITEBYTECODE: '1',
          // Cases are known by their order, which may come from a set.
          PYTHONHASHSEED: process.env.PYTHONHASHSEED ?? '0',
          // Packages that were installed with --user are under the real home.
          PYTHONUSERBASE:
            process.env.PYTHONUSERBASE ?? (process.platform === 'linux' ? join(homedir(), '.local') : undefined),
        },
      }),
  };
}
