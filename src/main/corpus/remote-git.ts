/** Git for the one job that reaches out: making a clone. It keeps the user's proxies and credentials, and asks nothing. */
import { complaintOf } from '../checkout/git.js';

/** Rejects with git's complaint. */
export type RemoteGit = (...args: string[]) => Promise<void>;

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

export async function remoteGit(cwd: string, silenceMs: number): Promise<RemoteGit> {
  const { simpleGit } = await import('simple-git');
  const inherited = Object.entries(process.env).filter(([name]) => !LEFT_OUT.test(name));
  const env = { ...Object.fromEntries(inherited), ...UNATTENDED };
  const git = simpleGit({
    baseDir: cwd,
    config: CONFIG,
    // Every setting here is ours or the user's own. None comes from the manifest.
    allowConfig: ['*'],
    allowEnvironment: Object.keys(env),
    timeout: { block: silenceMs },
  }).env(env);
  return async (...args) => {
    try {
      await git.raw(args);
    } catch (error) {
      const { message, plugin } = error as Error & { plugin?: string };
      if (plugin === 'timeout') throw new Error(`git was silent for ${silenceMs / 1000} s`);
      throw new Error(complaintOf({ ok: false, stdout: '', stderr: message }));
    }
  };
}
