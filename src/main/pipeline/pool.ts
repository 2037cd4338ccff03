import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { Piscina } from 'piscina';
import type { Task } from '../../worker/thread.js';

/** Text in, facts as JSON out; it rejects with the cause when that fails. A cache wraps one in another. */
export type Extract = (task: Task) => Promise<string>;

export interface PoolOptions {
  /** The most threads to use; by default, one for each core. */
  jobs?: number;
  /** How long one file may take before its thread counts as hung. */
  timeLimitMs?: number;
  /** Start no thread until there is a file to parse. */
  lazy?: boolean;
  entry?: URL;
}

/** Starting a thread and its grammar costs about as much as parsing this many characters. */
const TEXT_PER_THREAD = 200_000;

/** Runs `work` with threads that any number of repositories can share, and ends them afterwards. */
export async function withPool<Result>(
  {
    jobs = availableParallelism(),
    timeLimitMs = 120_000,
    lazy = false,
    entry = new URL('../../../dist/bundle/thread.js', import.meta.url),
  }: PoolOptions,
  work: (extract: Extract) => Promise<Result>,
): Promise<Result> {
  const threads = new Piscina<Task, string>({
    filename: entry.href,
    minThreads: lazy ? 0 : 1,
    maxThreads: jobs,
    idleTimeout: Number.POSITIVE_INFINITY,
    recordTiming: false,
    // A file's tree then dies young, and is not copied from one generation to the next.
    resourceLimits: { maxYoungGenerationSizeMb: 96 },
    // Threads would inherit flags that only suit the main script, such as --input-type.
    execArgv: [],
  });
  // A thread that fails while idle has cost nothing, and a lasting fault shows in the next task.
  threads.on('error', () => {});
  // Tasks wait here and not in piscina, so that the time limit counts a file's own time only.
  const queue = new PQueue({ concurrency: 1 });
  let received = 0;

  const runInTime = async (task: Task) => {
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), timeLimitMs);
    try {
      return await threads.run(task, { signal: limit.signal });
    } catch (error) {
      throw limit.signal.aborted ? new Error(`no result after ${timeLimitMs / 1000} s`) : error;
    } finally {
      clearTimeout(timer);
    }
  };

  let open = true;
  try {
    return await work((task) => {
      received += task.text.length;
      queue.concurrency = Math.min(jobs, 1 + Math.floor(received / TEXT_PER_THREAD));
      // When `work` fails early, what it left waiting must not start new threads.
      return queue.add(() => (open ? runInTime(task) : Promise.reject(new Error('the pool is closed'))));
    });
  } finally {
    open = false;
    await threads.destroy();
  }
}
