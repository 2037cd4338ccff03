#!/usr/bin/env node
import { createRequire } from 'node:module';
import { cac } from 'cac';
import { InputError } from '../shared/errors.js';
import { audit } from './commands/audit/command.js';
import { bench } from './commands/bench/command.js';
import { calibrate } from './commands/calibrate/command.js';
import { type Command, readArguments } from './commands/command.js';
import { corpus } from './commands/corpus/command.js';
import { explain } from './commands/explain/command.js';
import { merge } from './commands/merge/command.js';
import { mutate } from './commands/mutate/command.js';
import { read } from './commands/read/command.js';
import { scan } from './commands/scan/command.js';
import { score } from './commands/score/command.js';
import { sql } from './commands/sql/command.js';
import { print, warn } from './output/print.js';
import { tuneEngineForLongRun } from './system/engine.js';

const COMMANDS: Command[] = [scan, explain, audit, corpus, score, sql, merge, bench, calibrate, mutate, read];

const COULD_NOT_DO_THE_JOB = 2;

async function main(argv: string[]): Promise<number> {
  const cli = cac('useless').help().option('-v, --version', 'Display the version');
  for (const command of COMMANDS) {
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
  const undotted = argv.filter((arg) => !/^-[^=]*\./.test(arg));
  const { options } = cli.parse(undotted, { run: false });
  if (options.help) return 0;
  if (options.version) {
    await print([`${createRequire(import.meta.url)('../../package.json').version}\n`]);
    return 0;
  }
  const command = COMMANDS.find(({ name }) => name === cli.matchedCommandName) ?? (scan as Command);
  const { flags, operands } = readArguments(command, argv.slice(2));
  tuneEngineForLongRun();
  return command.run(flags, operands);
}

process.exitCode = await main(process.argv).catch((error) => {
  if (error instanceof InputError) warn(error.message);
  // Anything else is our own fault, and its stack belongs in the bug report.
  else console.error('useless: internal error:', error);
  return COULD_NOT_DO_THE_JOB;
});
