/**
 * Codex has no switch for its MCP servers alone, so it starts without the user's `config.toml`. The settings that say
 * where a prompt goes are passed on, or the code would go to the default provider instead of the user's.
 */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { InputError } from '../../../shared/errors.js';
import { readInput } from '../../system/read-input.js';

type Table = Record<string, unknown>;

const PASSED_ON =
  /^(?:model|model_provider|model_reasoning_effort|\w+_base_url|cli_auth_credentials_store|forced_\w+)$/;

/** Other users of the machine can see a command line. */
const MAY_HOLD_SECRET = ['experimental_bearer_token', 'http_headers'];

/** Each is `key=value`, for `codex -c`. */
export function connectionSettings(): string[] {
  const path = join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml');
  if (!existsSync(path)) return [];
  const file = readToml(path);
  const config = { ...file, ...entryOf(file.profiles, file.profile) };
  const settings = Object.entries(config).filter(([key]) => PASSED_ON.test(key));
  const provider = entryOf(config.model_providers, config.model_provider);
  if (provider) {
    const secret = MAY_HOLD_SECRET.find((key) => key in provider);
    if (secret) {
      throw new InputError(
        `cannot start codex: the provider's ${secret} in ${path} would show on its command line. Use env_key or env_http_headers there, or give a --command.`,
      );
    }
    settings.push(['model_providers', { [String(config.model_provider)]: provider }]);
  }
  return settings.map(([key, value]) => `${key}=${inlineToml(value)}`);
}

function readToml(path: string): Table {
  const text = readInput(path, 'Codex settings');
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    // The parser's message quotes the file, which may hold a token.
    throw new InputError(`the Codex settings ${path} are not valid TOML at line ${(error as { line: number }).line}.`);
  }
}

function entryOf(tables: unknown, name: unknown): Table | undefined {
  const entry = typeof name === 'string' ? (tables as Table | undefined)?.[name] : undefined;
  return typeof entry === 'object' ? (entry as Table) : undefined;
}

function inlineToml(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (typeof value !== 'object') return String(value);
  const pairs = Object.entries(value as Table).map(([key, each]) => `${JSON.stringify(key)}=${inlineToml(each)}`);
  return `{${pairs.join(',')}}`;
}
