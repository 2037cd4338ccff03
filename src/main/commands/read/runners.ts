/** How each kind of model program is started, and where its reply is in what it prints. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { InputError } from '../../../shared/errors.js';
import { parseIfJson, readInput } from '../../system/read-input.js';

export interface Runner {
  /** Gets the prompt on stdin. */
  command: string;
  args: string[];
  /** The model's reply, given all of stdout. It throws if the program reported a failure. */
  extract(stdout: string): string;
  /** `command` is a command line for the system's shell. */
  shell?: boolean;
  /** Stored with the reads. Reads of another model are not reused. */
  model?: string;
  /** Used instead of `args` in the key of stored reads, so that sandboxing flags do not invalidate them. */
  keyArgs?: string[];
  /** Added to its environment. */
  env?: Record<string, string>;
}

export const RUNNERS = { claude, codex };

/** Set as variables rather than flags, because a version without the flag would refuse to start. */
const CLAUDE_ENV = {
  // No plugins, skills, memory or CLAUDE.md. The login stays, unlike with --bare.
  CLAUDE_CODE_SAFE_MODE: '1',
  // An `@path` in a test's text would attach that file.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
};

/** Apps and plugins bring MCP servers of their own, and the other tools reach files that the prompt leaves out. */
const CODEX_OFF = [
  ...['apps', 'plugins', 'hooks', 'shell_tool', 'view_image'].map((feature) => `features.${feature}=false`),
  'web_search="disabled"',
];

function claude(model?: string): Runner {
  const noTools = ['--tools', '', '--disallowedTools', 'mcp__*'];
  const keyArgs = ['-p', '--output-format', 'json', ...noTools, '--setting-sources', 'user', ...modelFlag(model)];
  const isolation = ['--strict-mcp-config', '--no-session-persistence', '--settings', '{"disableAllHooks":true}'];
  return { command: 'claude', args: [...keyArgs, ...isolation], keyArgs, env: CLAUDE_ENV, model, extract: claudeReply };
}

function codex(model?: string): Runner {
  const flags = ['exec', '--json', '-s', 'read-only', '--skip-git-repo-check', ...modelFlag(model)];
  const settings = [...CODEX_OFF, ...connectionSettings()].flatMap((setting) => ['-c', setting]);
  const args = [...flags, '--ephemeral', '--ignore-user-config', ...settings, '-'];
  return { command: 'codex', args, keyArgs: [...flags, '-'], model, extract: codexReply };
}

export function commandRunner(line: string, model?: string): Runner {
  return { command: line, args: [], shell: true, model, extract: (stdout) => stdout };
}

function modelFlag(model?: string): string[] {
  return model === undefined ? [] : ['--model', model];
}

/** The fields that we use of both programs' messages. */
interface Message {
  type?: string;
  subtype?: string;
  is_error?: boolean;
  result?: string;
  item?: { type?: string; text?: string };
  message?: string;
  error?: { message?: string };
}

function claudeReply(stdout: string): string {
  const outcome = messagesIn(stdout).findLast(({ type }) => type === 'result');
  if (!outcome) return '';
  if (outcome.is_error || outcome.result === undefined) throw new Error(outcome.result ?? outcome.subtype);
  return outcome.result;
}

function codexReply(stdout: string): string {
  const messages = messagesIn(stdout);
  const replies = messages.filter(({ type, item }) => type === 'item.completed' && item?.type === 'agent_message');
  // An `error` can be one that the program then recovers from, such as a dropped connection.
  const failure = messages.findLast(({ type }) => type === 'turn.failed' || (type === 'error' && replies.length === 0));
  if (failure) throw new Error(failure.error?.message ?? failure.message);
  return replies.map(({ item }) => item?.text).join('\n');
}

/** One JSON document, or one on each line with other lines between them. */
function messagesIn(stdout: string): Message[] {
  const whole = parsed(stdout);
  return whole.length > 0 ? whole : stdout.split('\n').flatMap(parsed);
}

function parsed(text: string): Message[] {
  return [parseIfJson(text)].flat().filter(Boolean) as Message[];
}

/*
 * Codex has no switch for its MCP servers alone, so it starts without the user's `config.toml`. The settings that say
 * where a prompt goes are passed on, or the code would go to the default provider instead of the user's.
 */

type Table = Record<string, unknown>;

const PASSED_ON =
  /^(?:model|model_provider|model_reasoning_effort|\w+_base_url|cli_auth_credentials_store|forced_\w+)$/;

/** Other users of the machine can see a command line. */
const MAY_HOLD_SECRET = ['experimental_bearer_token', 'http_headers'];

/** The user's provider settings, each as `key=value` for `codex -c`. */
function connectionSettings(): string[] {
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
