import PQueue from 'p-queue';
import { InputError } from '../../../shared/errors.js';
import { placeOf } from '../../checkout/place.js';
import { printable } from '../../output/inert.js';
import { ask } from './ask.js';
import { consensusOf } from './consensus.js';
import { type PlanOptions, planReads } from './plan.js';
import type { FileRead } from './result.js';

export interface ReadFilesOptions extends PlanOptions {
  /** Runners at work at once; 4 by default. */
  concurrency?: number;
  /** For one start of the runner; five minutes by default. */
  timeoutMs?: number;
  /** Gets one line for each read that ends. */
  log?(line: string): void;
  /** Gets a file's result each time that it grows, in order to save it, and is awaited. If it throws, no further read starts. */
  onResult?(result: FileRead): unknown;
}

/** Has a model read each file. The results are in the order of the rows, and a file's failures are in its `errors`. */
export async function readFiles(options: ReadFilesOptions): Promise<FileRead[]> {
  const { runner, reads = 1, concurrency = 4, timeoutMs = 300_000, log, onResult } = options;
  for (const [name, value] of Object.entries({ reads, concurrency })) {
    if (!Number.isInteger(value) || value < 1)
      throw new InputError(`${name} needs a whole number from 1 up, got ${value}.`);
  }
  const jobs = await planReads(options);
  const asking = { runner, top: placeOf(options.root).top, timeoutMs };
  const wanted = jobs.flatMap((job) => Array.from({ length: job.missing }, () => job));
  let ended = 0;

  await inParallel(wanted, concurrency, async ({ prompt, result }) => {
    const answer = await ask(prompt as string, asking);
    if ('read' in answer) result.reads.push(answer.read);
    else result.errors.push(answer.error);
    Object.assign(result, consensusOf(result.reads));
    await onResult?.(result);
    const outcome = 'read' in answer ? `${answer.read.rating} ${answer.read.verdict}` : 'failed';
    log?.(printable(`Read ${++ended} of ${wanted.length}: ${result.file}: ${outcome}`));
  });
  return jobs.map(({ result }) => result);
}

/** After an error nothing more starts, but what is under way is paid for, and so is waited for. */
async function inParallel<Item>(items: Item[], concurrency: number, work: (item: Item) => Promise<void>) {
  const queue = new PQueue({ concurrency });
  const errors: unknown[] = [];
  // Each runner and its folder listen for an interrupt, which Node would take for a leak.
  const listeners = 2 * concurrency;
  process.setMaxListeners(process.getMaxListeners() + listeners);
  await queue.addAll(
    items.map((item) => async () => errors.length > 0 || work(item).catch((error) => errors.push(error))),
  );
  process.setMaxListeners(process.getMaxListeners() - listeners);
  if (errors.length > 0) throw errors[0];
}
