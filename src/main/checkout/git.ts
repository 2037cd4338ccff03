/** The one place that runs git on a scanned repository, whose configuration is untrusted. */
import { InputError } from '../../shared/errors.js';
import { oneLine } from '../system/read-input.js';

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

const SAFE_CONFIG = ['core.fsmonitor=', 'core.hooksPath=/dev/null'];

const SAFE_ENV = {
  // Reading never refreshes the index.
  GIT_OPTIONAL_LOCKS: '0',
  // A partial clone would fetch missing objects through a program of the repository's choice. Older versions of
  // git know only the second of these two.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
  // Some messages are matched by their English text.
  LC_ALL: 'C',
};

/** What git needs to start and to find the user's own settings. A calling hook's GIT_DIR is among what stays out. */
const INHERITED_ENV =
  /^(PATH|PATHEXT|HOME(DRIVE|PATH)?|USERPROFILE|SYSTEMROOT|XDG_CONFIG_HOME|SUDO_UID|DEVELOPER_DIR|LD_LIBRARY_PATH|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|GIT_CEILING_DIRECTORIES)$/i;

function gitEnv(): Record<string, string | undefined> {
  const inherited = Object.keys(process.env).filter((name) => INHERITED_ENV.test(name));
  return { ...Object.fromEntries(inherited.map((name) => [name, process.env[name]])), ...SAFE_ENV };
}

/** The `safe.directory` settings that the environment holds. Its other settings stay out: they can name programs. */
function safeDirectories(): string[] {
  const { env } = process;
  const settings: string[] = [];
  for (let index = 0; index < Number(env.GIT_CONFIG_COUNT) && env[`GIT_CONFIG_KEY_${index}`]; index++) {
    settings.push(`${env[`GIT_CONFIG_KEY_${index}`]}=${env[`GIT_CONFIG_VALUE_${index}`] ?? ''}`);
  }
  // `git -c` passes its settings on as shell words: `'key'='value'`, or `'key=value'` before git 2.31.
  for (const word of env.GIT_CONFIG_PARAMETERS?.match(/(?:'[^']*'|\\.|=)+/gs) ?? []) {
    settings.push(word.replace(/'([^']*)'|\\(.)/gs, '$1$2'));
  }
  return settings.filter((setting) => /^safe\.directory=/i.test(setting));
}

type Env = Record<string, string>;

/** Never throws: a git that fails, or cannot start, is a result that is not `ok`. */
export async function tryGit(cwd: string, args: string[], config: string[] = [], extraEnv?: Env): Promise<GitResult> {
  // Loaded on demand, because a folder outside git never needs it.
  const { simpleGit } = await import('simple-git');
  const env = { ...gitEnv(), ...extraEnv };
  let outcome = { ok: false, stderr: '' };
  try {
    const stdout = await simpleGit({
      baseDir: cwd,
      config: [...SAFE_CONFIG, ...safeDirectories(), ...config],
      // simple-git guards these keys because they can name programs. Here they are only ever switched off, but for
      // the user's own `safe.directory`.
      allowConfig: ['core.fsmonitor', 'core.hooksPath', 'filter.*', 'safe.directory'],
      allowEnvironment: Object.keys(env),
      // Waiting for the streams to close, not for the exit, is what makes the output complete on a busy machine.
      completion: { onClose: true, onExit: false },
      errors(_error, { exitCode, stdErr }) {
        outcome = { ok: exitCode === 0, stderr: Buffer.concat(stdErr).toString() };
        return undefined;
      },
    })
      .env(env)
      .raw(args);
    return { ...outcome, stdout };
  } catch (error) {
    return { ok: false, stdout: '', stderr: (error as Error).message };
  }
}

export async function git(cwd: string, args: string[], config: string[] = [], extraEnv?: Env): Promise<GitResult> {
  const result = await tryGit(cwd, args, config, extraEnv);
  if (!result.ok) throw new InputError(`git cannot read the repository at ${cwd}: ${complaintOf(result)}.`);
  return result;
}

/** The content of blobs, by id. Those that a partial clone lacks are absent. */
export async function readBlobs(cwd: string, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  // simple-git can neither write to a command nor return bytes.
  const { execa } = await import('execa');
  const config = [...SAFE_CONFIG, ...safeDirectories()].flatMap((setting) => ['-c', setting]);
  const { stdout } = await execa('git', [...config, '-C', cwd, 'cat-file', '--batch'], {
    env: gitEnv(),
    extendEnv: false,
    input: `${ids.join('\n')}\n`,
    encoding: 'buffer',
    stripFinalNewline: false,
    reject: false,
  });
  const output = Buffer.from(stdout ?? []);
  // Each answer is `id blob size`, a line break, the content and a line break; or the one line `id missing`.
  for (let at = 0, end = output.indexOf('\n'); end >= 0; end = output.indexOf('\n', at)) {
    const [id = '', , size] = output.toString('latin1', at, end).split(' ');
    at = size === undefined ? end + 1 : end + Number(size) + 2;
    if (size !== undefined && at <= output.length) blobs.set(id, output.subarray(end + 1, at - 1));
  }
  return blobs;
}

/** The line of git's output that says what went wrong. */
export function complaintOf({ stderr }: GitResult): string {
  return oneLine(/^(?:fatal|error): (.*)/im.exec(stderr)?.[1] ?? stderr);
}

/** The entries of output that was asked for with `-z`. */
export function entriesOf({ stdout }: GitResult): string[] {
  return stdout.split('\0').filter((entry) => entry !== '');
}

/** Git's settings from the output of `config --list -z`. Of several values, the last counts. */
export function settingsOf(listed: GitResult): Map<string, string> {
  return new Map(entriesOf(listed).map((entry) => entry.split(/\n(.*)/s, 2) as [string, string]));
}

export async function readSettings(cwd: string): Promise<Map<string, string>> {
  return settingsOf(await git(cwd, ['config', '--list', '-z']));
}

/**
 * Settings that switch off every configured filter. Any command that compares the working tree's content needs them,
 * because git would pipe files through those programs and has no single switch against it.
 */
export async function withoutFilters(cwd: string, settings?: Map<string, string>): Promise<string[]> {
  const keys = [...(settings ?? (await readSettings(cwd))).keys()];
  const filters = new Set(keys.flatMap((key) => /^(filter\..*)\.[^.]+$/s.exec(key)?.[1] ?? []));
  return [...filters].flatMap((filter) => {
    // `-c` splits at the first "=", and a name that is not UTF-8 does not survive decoding.
    if (/[=\uFFFD]/.test(filter)) {
      throw new InputError(`cannot switch off the git setting "${oneLine(filter)}" in ${cwd}. Rename that filter.`);
    }
    return [`${filter}.clean=`, `${filter}.process=`, `${filter}.required=false`];
  });
}
