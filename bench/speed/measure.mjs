import { spawnSync } from 'node:child_process';

/**
 * Runs Node with `args` an odd number of times, and returns the run of median wall time: its seconds, the CPU
 * seconds of it and its children, and what it printed. `before` runs ahead of each, untimed.
 */
export function measure(args, { runs = 1, cwd, before } = {}) {
  const results = Array.from({ length: runs }, () => {
    before?.();
    const timed = 'TIMEFORMAT="%3R %3U %3S"; time "$@"';
    const options = { cwd, encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY };
    const { stdout, stderr, status } = spawnSync('bash', ['-c', timed, 'bash', process.execPath, ...args], options);
    // 1 is a peer's or a gate's "found something".
    if (status !== 0 && status !== 1) throw new Error(`${args[0]} failed: ${stderr}`);
    const [wall, user, system] = stderr.trimEnd().split('\n').at(-1).split(' ').map(Number);
    return { wall, cpu: user + system, stdout };
  });
  return results.sort((a, b) => a.wall - b.wall)[runs >> 1];
}
