/** Cleanup that must survive an interrupt: exit handlers, and killing a process tree. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `cleanUp` when this process exits or is interrupted. Returns a function that removes the handler. */
export function onExit(cleanUp: () => void): () => void {
  const onInterrupt = (signal: NodeJS.Signals) => {
    cleanUp();
    stopWatching();
    process.kill(process.pid, signal);
  };
  const stopWatching = () => {
    for (const signal of INTERRUPTS) process.off(signal, onInterrupt);
    process.off('exit', cleanUp);
  };
  // Prepended: libraries with their own handlers re-raise the signal only when theirs is the last listener left.
  for (const signal of INTERRUPTS) process.prependListener(signal, onInterrupt);
  process.on('exit', cleanUp);
  return stopWatching;
}

interface Running {
  pid: number;
  parent: number;
  /** Its environment contains the marker, which identifies it even after its parent has exited. */
  isMarked: boolean;
}

/**
 * Kills a process and its descendants. `leader` leads a process group, and has `mark` in its environment. Signalling
 * the group alone would miss children that start their own groups.
 */
export function endProcessTree(leader: number, mark: string): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(leader), '/t', '/f']);
    return;
  }
  // Each process is suspended when found, so none can fork between the last scan and the kill.
  const tree = new Set<number>();
  for (let found = newMembers(tree, mark); found.length > 0; found = newMembers(tree, mark)) {
    for (const pid of found) {
      tree.add(pid);
      send(pid, 'SIGSTOP');
    }
  }
  for (const pid of [-leader, ...tree]) send(pid, 'SIGKILL');
}

function newMembers(tree: Set<number>, mark: string): number[] {
  const running = process.platform === 'linux' ? readProc(mark) : readPs(mark);
  return running
    .filter(({ pid, parent, isMarked }) => !tree.has(pid) && (isMarked || tree.has(parent)))
    .map(({ pid }) => pid);
}

/** Small Linux images have no `ps`. */
function readProc(mark: string): Running[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return pids.map((pid) => ({
    pid: Number(pid),
    parent: Number(/^PPid:\s*(\d+)/m.exec(readProcFile(pid, 'status'))?.[1]),
    isMarked: readProcFile(pid, 'environ').includes(mark),
  }));
}

/** Empty for a process that has just ended, or is another user's. */
function readProcFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

function readPs(mark: string): Running[] {
  const { stdout } = spawnSync('ps', ['-AEww', '-o', 'pid=,ppid=,command='], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  return [...(stdout ?? '').matchAll(/^ *(\d+) +(\d+) (.*)/gm)].map(([, pid, parent, command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    isMarked: command.includes(mark),
  }));
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // The process has already exited.
  }
}
