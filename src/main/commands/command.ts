import { parseArgs } from 'node:util';
import { InputError } from '../../shared/errors.js';
import type { Flags, Values } from './flags.js';
import type { Output } from './output-guard.js';

export interface Command<Of extends Flags = Flags> {
  name: string;
  summary: string;
  /** Its positional arguments, if any: `<file>`, `<...folders>` for one or more, or `[...tests]` for any number. */
  operands?: string;
  /** Keyed by flag name, without the dashes. */
  flags: Of;
  examples: string[];
  /** Refuses flags that do not go together. */
  check?(flags: Values<Of>): void;
}

export function defineCommand<Of extends Flags>(command: Command<Of>): Command<Of> {
  return command;
}

/**
 * Parses and validates a command's arguments. cac's values are not used, because it converts strings such as the folder
 * `007` and the commit `1234e56` to numbers.
 */
export function readArguments<Of extends Flags>(command: Command<Of>, args: string[]) {
  const declared = Object.entries(command.flags);
  const options = Object.fromEntries(
    declared.map(([name, flag]) => [name, { type: flag.placeholder ? 'string' : 'boolean' } as const]),
  );
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const given = new Map(declared.map(([name]) => [name, [] as string[]]));
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value = '', inlineValue } = token;
    const values = given.get(name);
    if (!values) throw new InputError(`unknown option ${rawName}. See useless ${command.name} --help.`);
    const placeholder = command.flags[name]?.placeholder;
    if (!placeholder && inlineValue) throw new InputError(`${rawName} takes no value, got "${value}".`);
    // A negative number is a value, though a wrong one; anything else with a dash is the next flag.
    if (placeholder && (value === '' || (!inlineValue && /^-(?!\d)/.test(value)))) {
      throw new InputError(`${rawName} needs a value: ${rawName}=<${placeholder}>.`);
    }
    values.push(value);
  }
  const flags = declared.map(([name, flag]) => [name, flag.read(given.get(name) ?? [], `--${name}`)]);
  const read = { flags: Object.fromEntries(flags) as Values<Of>, operands: readOperands(command, positionals) };
  command.check?.(read.flags);
  return read;
}

function readOperands({ name, operands, flags }: Command, positionals: string[]): string[] {
  const named = positionals[0] === name;
  const given = positionals.slice(named ? 1 : 0);
  if (operands?.startsWith('<') && given.length === 0)
    throw new InputError(`${name} needs ${operands}. See useless ${name} --help.`);
  const stray = operands?.includes('...') ? undefined : given[operands ? 1 : 0];
  if (stray === undefined) return given;
  const hint = 'root' in flags ? 'A folder goes after --root; see' : 'See';
  throw new InputError(
    named
      ? `unexpected argument "${stray}". ${hint} useless ${name} --help.`
      : `unknown command or argument "${stray}". ${hint} useless --help.`,
  );
}

/**
 * Call once before the work, with every output file and every input file that the user named. Throws if a save would
 * fail or would overwrite something valuable. Leaves the disk unchanged.
 */
export async function checkOutputs(outputs: Output[], inputs: (string | undefined)[] = []): Promise<void> {
  if (outputs.every(({ path }) => path === undefined)) return;
  // Imported lazily: most runs save nothing.
  await (await import('./output-guard.js')).guardOutputs(outputs, inputs);
}
