/** Everything up to the first read, which is all that a dry run does. */
import { hash } from 'node:crypto';
import { openCheckout } from '../../checkout/checkout.js';
import { withPool } from '../../pipeline/pool.js';
import { excerptFor } from './excerpt.js';
import { buildPrompt } from './prompt.js';
import { type FileRead, resumed } from './result.js';
import type { ReadRow } from './row.js';
import type { Runner } from './runners.js';
import { SourceFile, Sources } from './sources.js';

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
