import { randomUUID } from 'node:crypto';
import { execa } from 'execa';
import { InputError } from '../../shared/errors.js';
import { endProcessTree, onExit } from './cleanup.js';
import { causeOf } from './read-input.js';

interface RunOptions {
  cwd: string;
  /** Added to this process's environment. An undefined value unsets the variable. */
  env?: Record<string, string | undefined>;
  timeoutMs?: number;
  /** Ends the program as a time-out does. */
  signal?: AbortSignal;
  /** Written to its stdin. */
  input?: string;
  /** `program` is a command line for the system's shell. */
  shell?: boolean;
  /** The message for a program that is not installed. */
  whenMissing?: string;
  /** Called with each chunk of stdout and stderr. */
  onOutput?(text: string): void;
  /** Called with each chunk of stdout only. */
  onStdout?(text: string): void;
}

export interface ProcessResult {
  /** Null when a signal ended it. */
  exitCode: number | null;
  timedOut: boolean;
  /** Stdout and stderr, interleaved. Very long output is truncated to its end. */
  output: string;
}

/** `setTimeout` fires immediately when given a longer delay. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A mutant can print in an endless loop. */
const MAX_OUTPUT = 2 ** 24;

/**
 * Runs a program, and kills its whole process tree when it exits, times out or this process is interrupted. An
 * interrupt still ends this process, so whatever `--resume` needs must already be on disk.
 */
export async function runProcess(program: string, args: string[], options: RunOptions): Promise<ProcessResult> {
  const mark = randomUUID();
  const child = execa(program, args, {
    cwd: options.cwd,
    env: { ...options.env, USELESS_RUN: mark },
    // Detached, so that Ctrl-C cannot kill a parent before its children have been found.
    detached: process.platform !== 'win32',
    stdin: options.input === undefined ? 'ignore' : [Buffer.from(options.input)],
    shell: options.shell,
    all: true,
    buffer: false,
    reject: false,
  });
  const endTree = () => child.pid !== undefined && endProcessTree(child.pid, mark);
  // A child that outlives the program would keep its output open.
  child.once('exit', endTree);

  let output = '';
  child.all?.setEncoding('utf8').on('data', (text: string) => {
    output += text;
    if (output.length > 2 * MAX_OUTPUT) output = output.slice(-MAX_OUTPUT);
    options.onOutput?.(text);
  });
  if (options.onStdout) child.stdout?.setEncoding('utf8').on('data', options.onStdout);

  let timedOut = false;
  const onTimeout = () => {
    timedOut = true;
    endTree();
  };
  const { timeoutMs } = options;
  const timer = timeoutMs === undefined ? undefined : setTimeout(onTimeout, Math.min(timeoutMs, LONGEST_TIMER_MS));
  options.signal?.addEventListener('abort', onTimeout);
  const stopWatching = onExit(endTree);
  const result = await child;
  clearTimeout(timer);
  options.signal?.removeEventListener('abort', onTimeout);
  stopWatching();

  if (child.pid === undefined) {
    const whenMissing = result.code === 'ENOENT' ? options.whenMissing : undefined;
    throw new InputError(whenMissing ?? `cannot start ${program}: ${causeOf(result.cause)}.`);
  }
  return { exitCode: result.exitCode ?? null, timedOut, output };
}

/** `text` as one word of a POSIX shell. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
