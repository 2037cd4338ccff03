/** The real built-ins, taken before any test runs. Tests fake the clock, mock the file system and even delete `Set`. */
import fs from 'node:fs';
import { performance } from 'node:perf_hooks';
import timers from 'node:timers';

export const { Set: RealSet, Promise: RealPromise } = globalThis;
export const { setInterval, clearInterval, setImmediate } = timers;
export const { writeSync } = fs;
export const { stringify } = JSON;
export const kill = process.kill.bind(process);

const now = performance.now.bind(performance);
const cpuUsage = process.cpuUsage.bind(process);

/** The time that has passed, the part of it that the event loop spent waiting, and the CPU time of all threads. */
export function clocks(): { ms: number; idleMs: number; cpuMs: number } {
  const { user, system } = cpuUsage();
  return { ms: now(), idleMs: performance.nodeTiming.idleTime, cpuMs: (user + system) / 1000 };
}
