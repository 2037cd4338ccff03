/** Picks the command that the arguments name, and runs it. */
import { createRequire } from 'node:module';
import { cac } from 'cac';
import { InputError } from '../../shared/errors.js';
import { print, warn } from '../output/print.js';
import { audit } from './audit/command.js';
import { bench } from './bench/command.js';
import { calibrate } from './calibrate/command.js';
import { type Command, readArguments } from './command.js';
import { corpus } from './corpus/command.js';
import { explain } from './explain/command.js';
import type { Flags, Values } from './flags.js';
import { merge } from './merge/command.js';
import { mutate } from './mutate/command.js';
import { prove } from './prove/command.js';
import { read } from './read/command.js';
import { review } from './review/command.js';
import { scan } from './scan/command.js';
import { score } from './score/command.js';
import { sql } from './sql/command.js';

interface Entry<Of extends Flags = Flags> {
  command: Command<Of>;
  /** Imported lazily, so that no command pays for another's modules. `run` resolves to the exit code. */
  load(): Promise<{ run(flags: Values<Of>, operands: string[]): Promise<number> }>;
}

function lazily<Of extends Flags>(command: Command<Of>, load: Entry<Of>['load']): Entry<Of> {
  return { command, load };
}

/** The first is the default. */
export const COMMANDS: Entry[] = [
  lazily(scan, () => import('./scan/run.js')),
  lazily(explain, () => import('./explain/run.js')),
  lazily(audit, () => import('./audit/run.js')),
  lazily(review, () => import('./review/run.js')),
  lazily(corpus, () => import('./corpus/run.js')),
  lazily(score, () => import('./score/run.js')),
  lazily(sql, () => import('./sql/run.js')),
  lazily(merge, () => import('./merge/run.js')),
  lazily(bench, () => import('./bench/run.js')),
  lazily(calibrate, () => import('./calibrate/run.js')),
  lazily(prove, () => import('./prove/run.js')),
  lazily(mutate, () => import('./mutate/run.js')),
  lazily(read, () => import('./read/run.js')),
];

const COULD_NOT_DO_THE_JOB = 2;

/** Resolves to the exit code. */
export function runCli(args: string[]): Promise<number> {
  return dispatch(args).catch((error) => {
    if (error instanceof InputError) warn(error.message);
    // Anything else is our own fault, and its stack belongs in the bug report.
    else console.error('useless: internal error:', error);
    return COULD_NOT_DO_THE_JOB;
  });
}

async function dispatch(args: string[]): Promise<number> {
  const cli = cac('useless').help().option('-v, --version', 'Display the version');
  for (const { command } of COMMANDS) {
    const entry = cli.command([command.name, command.operands].filter(Boolean).join(' '), command.summary);
    if (command === scan) entry.alias('!');
    for (const example of command.examples) entry.example(`  $ ${example}`);
    for (const [name, { placeholder, help }] of Object.entries(command.flags)) {
      entry.option(placeholder ? `--${name} <${placeholder}>` : `--${name}`, help);
    }
    // cac would show "(default: true)" beside a --no- flag, which reads as the opposite of what holds.
    for (const option of entry.options) delete option.config.default;
  }
  // cac reads `--a.b` as a nested option, and can throw on it. We have none, so it is refused below as unknown.
  const undotted = args.filter((arg) => !/^-[^=]*\./.test(arg));
  const { options } = cli.parse(['node', 'useless', ...undotted], { run: false });
  if (options.help) return 0;
  if (options.version) {
    await print([`${createRequire(import.meta.url)('../../../package.json').version}\n`]);
    return 0;
  }
  const { command, load } =
    COMMANDS.find((each) => each.command.name === cli.matchedCommandName) ?? (COMMANDS[0] as Entry);
  const { flags, operands } = readArguments(command, args);
  return (await load()).run(flags, operands);
}
