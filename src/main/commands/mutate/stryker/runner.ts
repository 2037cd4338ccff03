/** Finds the test runner, and how the package's own script starts it. */
import { readdirSync } from 'node:fs';
import { InputError } from '../../../../shared/errors.js';
import type { Checkout } from '../../../checkout/checkout.js';
import { type RunnerCommand, runnerCommands } from '../../../checkout/runners/package-scripts.js';
import { declaredIn, foldersUp, readPackageJson } from './project.js';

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
    // Only a shell could work out a value that names another variable.
    if (variable && !value.includes('$')) env[variable] = value;
  }
  // As in `node --experimental-vm-modules node_modules/jest/bin/jest.js`.
  const nodeFlags = before.filter((word) => word.startsWith('--experimental-'));
  if (nodeFlags.length > 0) env.NODE_OPTIONS = [env.NODE_OPTIONS ?? '', ...nodeFlags].join(' ').trim();
  return { name, args: [...(program === 'react-scripts' ? [program] : []), ...args], env };
}

function nearestRunner(checkout: Pick<Checkout, 'root' | 'top'>): RunnerName | undefined {
  return foldersUp(checkout).flatMap((folder) => {
    const files = readdirSync(folder);
    const declared = declaredIn(folder);
    return [
      ...RUNNERS.filter((name) => files.some((file) => CONFIG_FILES[name].test(file))),
      ...RUNNERS.filter((name) => name in declared),
    ];
  })[0];
}
