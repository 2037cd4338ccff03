/** The steps around a run in any language: check `--out`, copy the repository, resume, save the report. */
import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError } from '../../../shared/errors.js';
import { openCheckout } from '../../checkout/checkout.js';
import type { MutationReport } from '../../evidence/mutation/report.js';
import { warn } from '../../output/print.js';
import type { Fingerprint, Journal } from '../../system/journal.js';
import { withWorkingCopy } from '../../system/working-copy.js';
import { cannotWrite, save } from '../../system/write-output.js';
import { checkOutputs } from '../command.js';
import type { MutateOptions, RepoCopy } from './options.js';
import { hasVerdict, noVerdictError } from './report.js';

/** Fails before a long run if its report could not be saved, and leaves the disk as it was. */
export async function checkReportPath(path: string): Promise<void> {
  const created = makeFolderFor(path);
  try {
    await checkOutputs([{ flag: '--out', path, kind: 'mutation-report' }]);
  } finally {
    if (created) rmSync(created, { recursive: true });
  }
}

/**
 * Runs `work` in a copy, and saves its report. A report with no verdict is not saved, so an earlier report survives,
 * and its state is not kept for `--resume`, which would only repeat the same results.
 */
export async function runAndSave(
  options: MutateOptions,
  work: (copy: RepoCopy) => Promise<MutationReport>,
): Promise<MutationReport> {
  options.show('Copying the repository');
  const checkout = await openCheckout(options.root);
  const report = await withWorkingCopy(checkout, { command: 'mutate', resume: options.resume }, async (copy) => {
    const finished = await work(copy);
    if (hasVerdict(finished)) await saveReport(options.out, finished);
    return finished;
  });
  if (!hasVerdict(report)) throw noVerdictError(report);
  return report;
}

/** Returns the entries of the interrupted run, if there was one. */
export function startJournal<Entry>(journal: Journal<Entry>, fingerprint: Fingerprint, resume: boolean): Entry[] {
  const entries = journal.start(fingerprint);
  if (resume && entries.length === 0) warn('there is nothing to resume, so this run starts from the first mutant.');
  return entries;
}

async function saveReport(path: string, report: MutationReport): Promise<void> {
  makeFolderFor(path);
  const json = JSON.stringify(report);
  await save(path, [/\.gz$/i.test(path) ? gzipSync(json) : json]).catch((error: Error) => {
    throw new InputError(`${error.message} Run again with --resume and another --out.`);
  });
}

/** Returns the topmost folder that it had to create. */
function makeFolderFor(path: string): string | undefined {
  try {
    return mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw cannotWrite(path, error);
  }
}
