/** Takes the scripts of a `package.json` apart, to see which test runner they start and how. */
import { parseArgs } from 'node:util';

const SHELL_TOKEN = /[;&|]+|(?:"[^"]*"|'[^']*'|[^\s;&|"'])+/g;

/** Programs that start a runner under another name. */
const ALIASES: Record<string, string> = { _mocha: 'mocha', 'react-scripts': 'jest' };

export interface RunnerCommand<Name extends string> {
  name: Name;
  /** The program as the script names it. */
  program: string;
  /** The words before the program: variables, and a launcher with its flags. */
  before: string[];
  args: string[];
}

/** The commands of a script that start one of `runners`. */
export function runnerCommands<Name extends string>(script: string, runners: readonly Name[]): RunnerCommand<Name>[] {
  return commandsOf(script).flatMap((words) => {
    const programs = words.map((word) => (/^\w+=/.test(word) ? '' : word.replace(/^.*\/|\.[cm]?js$/g, '')));
    for (const [index, program] of programs.entries()) {
      const name = runners.find((known) => known === program || known === ALIASES[program]);
      if (name) return [{ name, program, before: words.slice(0, index), args: words.slice(index + 1) }];
    }
    return [];
  });
}

function commandsOf(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of script.matchAll(SHELL_TOKEN)) {
    if (/^[;&|]/.test(token)) commands.push([]);
    else commands.at(-1)?.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  }
  return commands;
}

/** Mocha's other options that take a value, which would otherwise pass for test files. */
const MOCHA_VALUE_OPTIONS =
  'reporter:R reporter-option:O reporter-options timeout:t slow:s retries jobs:j fgrep:f global globals loader import node-option:n';

export interface MochaArguments {
  config?: string;
  ui?: string;
  grep?: string;
  recursive: boolean;
  require: string[];
  file: string[];
  ignore: string[];
  extension: string[];
  spec: string[];
}

export function mochaArguments(args: string[]): MochaArguments {
  const others = MOCHA_VALUE_OPTIONS.split(' ').map((option) => option.split(':'));
  const list = { type: 'string', multiple: true } as const;
  const { values, positionals } = parseArgs({
    args,
    strict: false,
    options: {
      ...Object.fromEntries(others.map(([name, short]) => [name, { type: 'string', ...(short && { short }) }])),
      config: { type: 'string' },
      ui: { type: 'string', short: 'u' },
      grep: { type: 'string', short: 'g' },
      require: { ...list, short: 'r' },
      ...{ file: list, ignore: list, exclude: list, extension: list, spec: list },
    },
  });
  const one = (value: unknown) => (typeof value === 'string' ? value : undefined);
  const all = (value: unknown) => (Array.isArray(value) ? value.map(String) : []);
  return {
    config: one(values.config),
    ui: one(values.ui),
    grep: one(values.grep),
    recursive: values.recursive === true,
    require: all(values.require),
    file: all(values.file),
    ignore: [...all(values.ignore), ...all(values.exclude)],
    extension: all(values.extension).flatMap((names) => names.split(',')),
    spec: [...positionals, ...all(values.spec)],
  };
}
