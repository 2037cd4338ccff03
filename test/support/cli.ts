import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/main/cli.js', import.meta.url));

/** Runs the built CLI in `cwd`, with its output piped. */
export function useless(cwd: string, ...args: string[]) {
  const options = { cwd, encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
  return { status, stdout, stderr };
}

/** What a run that must succeed prints under `--format json`. */
export function uselessJson(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = useless(cwd, ...args, '--format', 'json');
  if (status !== 0) throw new Error(`useless exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
