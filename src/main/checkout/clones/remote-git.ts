/** Git for the one job that reaches out: making or moving a clone. It keeps the user's proxies and credentials, and asks nothing. */
import { forTransport, redact, withoutCredentials } from '../../../shared/clone-url.js';
import { complaintOf } from '../git.js';

/** Both reject with git's complaint, without the URL's secrets. */
export interface RemoteGit {
  run(...args: string[]): Promise<string>;
  fetch(options: string[], ...refspecs: string[]): Promise<string>;
}

/** A remote that exists for one command only, so that its URL is written nowhere. */
const REMOTE = 'useless-source';

const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  // ssh then puts its questions to a program that declines them, and the user's own ssh command can stay.
  SSH_ASKPASS: 'false',
  SSH_ASKPASS_REQUIRE: 'force',
  GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
  GIT_LFS_SKIP_SMUDGE: '1',
  // Some messages are matched by their English text.
  LC_ALL: 'C',
};

/** Git's other variables, such as a calling hook's GIT_DIR, would point it at another repository. */
const LEFT_OUT = /^GIT_(?!SSH|SSL_|HTTP_|PROXY_|EXEC_PATH|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_))/i;

const CONFIG = ['core.hooksPath=/dev/null', 'core.fsmonitor=', 'core.longpaths=true', 'maintenance.auto=false'];

export async function remoteGit(cwd: string, url: string, silenceMs: number): Promise<RemoteGit> {
  const { simpleGit } = await import('simple-git');
  const inherited = Object.entries(process.env).filter(([name]) => !LEFT_OUT.test(name));
  const env = { ...Object.fromEntries(inherited), ...UNATTENDED };
  const runWith = async (config: string[], args: string[]) => {
    try {
      return await simpleGit({
        baseDir: cwd,
        config: [...CONFIG, ...config],
        // Every setting here is ours or the user's own, but for the URL, which the manifest's reader has checked.
        allowConfig: ['*'],
        allowEnvironment: Object.keys(env),
        timeout: { block: silenceMs },
      })
        .env(env)
        .raw(args);
    } catch (error) {
      const { message, plugin } = error as Error & { plugin?: string };
      if (plugin === 'timeout') throw new Error(`git was silent for ${silenceMs / 1000} s`);
      throw new Error(complaintOf({ ok: false, stdout: '', stderr: redact(message, url) }));
    }
  };
  // FETCH_HEAD would keep the query. The option needs git 2.29, so a URL without secrets goes without it.
  const unrecorded = withoutCredentials(url) === url ? [] : ['--no-write-fetch-head'];
  const fetch = ['fetch', '--progress', '--no-recurse-submodules', '--no-tags', ...unrecorded];
  return {
    run: (...args) => runWith([], args),
    fetch: (options, ...refspecs) =>
      runWith([`remote.${REMOTE}.url=${forTransport(url)}`], [...fetch, ...options, REMOTE, ...refspecs]),
  };
}
