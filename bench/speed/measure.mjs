import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

/** The JavaScript and TypeScript repositories that are timed, and the folder of their checkouts. */
export const REPOS =
  'zod hono trpc axios socket.io react-hook-form date-fns excalidraw express fastify kit immer got mermaid'.split(' ');
export const CORPUS = resolve(process.env.USELESS_CORPUS ?? '.useless-corpus');

/** Runs Node with `args`, and returns its seconds, the CPU seconds of it and its children, and what it printed. */
export function measure(args, cwd) {
  const timed = 'TIMEFORMAT="%3R %3U %3S"; time "$@"';
  const options = { cwd, encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY };
  const { stdout, stderr, status } = spawnSync('bash', ['-c', timed, 'bash', process.execPath, ...args], options);
  // 1 is a peer's or a gate's "found something".
  if (status !== 0 && status !== 1) throw new Error(`${args[0]} failed: ${stderr}`);
  const [wall, user, system] = stderr.trimEnd().split('\n').at(-1).split(' ').map(Number);
  return { wall, cpu: user + system, stdout };
}

/**
 * Calls each function of `jobs` an odd number of times, and keeps its result of median wall time. The jobs take
 * turns, so that a machine whose speed drifts slows them all alike.
 */
export function inTurns(runs, jobs) {
  const names = Object.keys(jobs);
  const rounds = Array.from({ length: runs }, () => names.map((name) => jobs[name]()));
  const median = (index) => rounds.map((round) => round[index]).sort((a, b) => a.wall - b.wall)[runs >> 1];
  return Object.fromEntries(names.map((name, index) => [name, median(index)]));
}
