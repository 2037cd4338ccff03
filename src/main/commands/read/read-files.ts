/** Plans the missing reads, which is all that a dry run does, and runs them in parallel. */

import { hash } from 'node:crypto';
import PQueue from 'p-queue';
import { InputError } from '../../../shared/errors.js';
import { openCheckout, placeOf } from '../../checkout/checkout.js';
import { printable } from '../../output/inert.js';
import { withPool } from '../../pipeline/pool.js';
import { ask } from './ask.js';
import { excerptFor } from './excerpt.js';
import { buildPrompt } from './prompt.js';
import { consensusOf, type FileRead, resumed } from './result.js';
import type { ReadRow } from './row.js';
import type { Runner } from './runners.js';
import { SourceFile, Sources } from './sources.js';

export interface ReadFilesOptions extends PlanOptions {
  /** The most runners to run at once; 4 by default. */
  concurrency?: number;
  /** The timeout for each run of the runner; five minutes by default. */
  timeoutMs?: number;
  /** Called with one line for each finished read. */
  log?(line: string): void;
  /**
   * Called and awaited whenever a file's result changes, so that it can be saved. If it throws, no further read starts.
   */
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
  const askOptions = { runner, top: placeOf(options.root).top, timeoutMs };
  const wanted = jobs.flatMap((job) => Array.from({ length: job.missing }, () => job));
  let ended = 0;

  await inParallel(wanted, concurrency, async ({ prompt, result }) => {
    const answer = await ask(prompt as string, askOptions);
    if ('read' in answer) result.reads.push(answer.read);
    else result.errors.push(answer.error);
    Object.assign(result, consensusOf(result.reads));
    await onResult?.(result);
    const outcome = 'read' in answer ? `${answer.read.rating} ${answer.read.verdict}` : 'failed';
    log?.(printable(`Read ${++ended} of ${wanted.length}: ${result.file}: ${outcome}`));
  });
  return jobs.map(({ result }) => result);
}

/** After an error no new work starts. Reads in progress are already paid for, so they are awaited. */
async function inParallel<Item>(items: Item[], concurrency: number, work: (item: Item) => Promise<void>) {
  const queue = new PQueue({ concurrency });
  const errors: unknown[] = [];
  // Each runner and its folder add a signal listener, which would trigger Node's listener leak warning.
  const listeners = 2 * concurrency;
  process.setMaxListeners(process.getMaxListeners() + listeners);
  await queue.addAll(
    items.map((item) => async () => errors.length > 0 || work(item).catch((error) => errors.push(error))),
  );
  process.setMaxListeners(process.getMaxListeners() - listeners);
  if (errors.length > 0) throw errors[0];
}

export interface PlanOptions {
  /** The folder that was ranked. Nothing outside it is sent. */
  root: string;
  /** The files to read, as `rank` or `joinMutation` returns them. */
  rows: ReadRow[];
  runner: Runner;
  /** Independent reads of each file; 1 by default. */
  reads?: number;
  /** Earlier results. Their reads are reused where the prompt, the runner and the model are the same. */
  stored?: FileRead[];
}

export interface Job {
  result: FileRead;
  /** Null for a file that cannot be read; its result says why. */
  prompt: string | null;
  missing: number;
}

export async function planReads({ root, rows, runner, reads = 1, stored = [] }: PlanOptions): Promise<Job[]> {
  const checkout = await openCheckout(root);
  const storedFor = new Map(stored.map((result) => [result.file, result]));
  const { command, args, keyArgs = args, model = null } = runner;

  return withPool({}, async (extract) => {
    const sources = new Sources(checkout, extract);
    const jobs: Job[] = [];
    for (const row of new Map(rows.map((each) => [each.file, each])).values()) {
      const prompt = await promptFor(row, sources);
      if (typeof prompt === 'string') {
        const key = hash('sha256', JSON.stringify([command, keyArgs, model, prompt]));
        const result = resumed(row, { key, model }, storedFor.get(row.file));
        jobs.push({ result, prompt, missing: Math.max(0, reads - result.reads.length) });
      } else {
        const result = resumed(row, { model }, storedFor.get(row.file));
        result.errors.push(`the file cannot be read: ${prompt.cause}`);
        jobs.push({ result, prompt: null, missing: 0 });
      }
    }
    return jobs;
  });
}

async function promptFor(row: ReadRow, sources: Sources): Promise<string | { cause: string }> {
  const test = await sources.openShown(row.file);
  if (!(test instanceof SourceFile)) return test;
  const subject = row.source ? await sources.openShown(row.source) : undefined;
  return buildPrompt(row, test, await excerptFor(test, subject instanceof SourceFile ? subject : undefined, sources));
}
