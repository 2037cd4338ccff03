import { InputError } from '../../shared/errors.js';

export interface Flag<Value> {
  /** The name of its value in the help. A boolean flag has none. */
  placeholder?: string;
  help: string;
  /** `given` holds one entry for each time the flag was used. */
  read(given: string[], name: string): Value;
}

export type Flags = Record<string, Flag<unknown>>;

export type Values<Of extends Flags> = { [Name in keyof Of]: ReturnType<Of[Name]['read']> };

export function toggle(help: string): Flag<boolean> {
  return { help, read: (given) => given.length > 0 };
}

export function list(placeholder: string, help: string): Flag<string[]> {
  return { placeholder, help: `${help} (repeats)`, read: (given) => given };
}

export function text(placeholder: string, help: string): Flag<string | undefined> {
  return single(placeholder, help, 'a value', (given) => given);
}

export function choice<const Choice extends string>(choices: Choice[], help: string): Flag<Choice | undefined> {
  return single(choices.join('|'), help, choices.join(' or '), (given) => choices.find((known) => known === given));
}

export function wholeNumber(help: string, { min = 0, hint = '' } = {}): Flag<number | undefined> {
  const parse = (given: string) => (/^\d{1,15}$/.test(given) && Number(given) >= min ? Number(given) : undefined);
  return single('n', help, min > 0 ? `a whole number from ${min} up` : 'a whole number', parse, hint);
}

export function scoreLimit(help: string): Flag<number | undefined> {
  const parse = (given: string) => (/^\d*\.?\d+$/.test(given) && Number(given) <= 100 ? Number(given) : undefined);
  return single('score', help, 'a number from 0 to 100', parse);
}

export function withDefault<Value>(flag: Flag<Value | undefined>, fallback: Value): Flag<Value> {
  return { ...flag, help: `${flag.help} (default: ${fallback})`, read: (...args) => flag.read(...args) ?? fallback };
}

function single<Value>(
  placeholder: string,
  help: string,
  needs: string,
  parse: (given: string) => Value | undefined,
  hint = '',
): Flag<Value | undefined> {
  const read = ([given, another]: string[], name: string) => {
    if (given === undefined) return undefined;
    if (another !== undefined) throw new InputError(`${name} takes one value, got "${given}" and "${another}".`);
    const value = parse(given);
    if (value === undefined) throw new InputError(`${name} needs ${needs}, got "${given}". ${hint}`.trimEnd());
    return value;
  };
  return { placeholder, help, read };
}

/** The flags that mean the same in each command that has them. */
export const SHARED = {
  since: text('ref', 'Report only tests whose file or helpers changed since this branch or commit'),
  pattern: list('pathspec', 'Look for tests here, not in the usual places'),
  weights: text('file', 'A JSON object from component to weight, or the file that calibrate writes'),
  config: text('file', 'Read the settings from this file, not from useless.config.json'),
  db: text('file', 'Keep the analysis in this database, so that the next run parses only what changed'),
  'no-ast': toggle('Parse JavaScript and TypeScript tests with Babel, not tree-sitter'),
  jobs: wholeNumber('The most threads to parse on (default: one for each core)', { min: 1 }),
};
