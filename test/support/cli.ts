/** Runs the built command line. Starting Node costs more than most runs, so they happen in the test's own process. */
import { spawnSync } from 'node:child_process';
import { Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { format } from 'node:util';
import { vi } from 'vitest';
import { runCli } from '../../dist/main/commands/dispatch.js';

export const CLI = fileURLToPath(new URL('../../dist/main/cli.js', import.meta.url));

let running = false;

/** Runs in `cwd`, with `env` as the whole environment. Its output is captured as if it were piped. */
export async function uselessWith(env: NodeJS.ProcessEnv, cwd: string, ...args: string[]) {
  if (running) throw new Error('A process has one working directory: await each run before the next.');
  running = true;
  const before = { cwd: process.cwd(), env: { ...process.env } };
  const [stdout, stderr] = [capture('stdout'), capture('stderr')];
  const logs = Object.entries({ log: stdout, info: stdout, error: stderr }).map(([method, { stream }]) =>
    vi.spyOn(console, method).mockImplementation((...values) => stream.write(`${format(...values)}\n`)),
  );
  try {
    setEnvironment({ ...env });
    process.chdir(cwd);
    const status = await runCli(args);
    return { status, stdout: stdout.text(), stderr: stderr.text() };
  } finally {
    for (const spy of [stdout.spy, stderr.spy, ...logs]) spy.mockRestore();
    process.chdir(before.cwd);
    setEnvironment(before.env);
    running = false;
  }
}

export function useless(cwd: string, ...args: string[]) {
  return uselessWith(process.env, cwd, ...args);
}

/** What a run that must succeed prints under `--format json`. */
export async function uselessJson(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = await useless(cwd, ...args, '--format', 'json');
  if (status !== 0) throw new Error(`useless exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** For tests of signals, pipes and the exit code, which only a process of its own has. */
export function spawnUseless(cwd: string, ...args: string[]) {
  const options = { cwd, encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
  return { status, stdout, stderr };
}

function capture(name: 'stdout' | 'stderr') {
  const chunks: Buffer[] = [];
  const stream = new Writable({
    write(chunk, _encoding, done) {
      chunks.push(chunk);
      done();
    },
  });
  const spy = vi.spyOn(process, name, 'get').mockReturnValue(stream);
  return { stream, spy, text: () => Buffer.concat(chunks).toString() };
}

function setEnvironment(env: NodeJS.ProcessEnv) {
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
}
