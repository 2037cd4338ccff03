/** The steps around a run in any language: check `--out`, copy the repository, resume, save the report. */
import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError } from '../../../shared/errors.js';
import type { MutationReport } from '../../evidence/mutation/report.js';
import { warn } from '../../output/print.js';
import { cannotWrite, save } from '../../system/write-output.js';
import { checkOutputs } from '../command.js';
import type { MutateOptions } from './options.js';
import { isUsable, unusable } from './report.js';
import { type WorkingCopy, withWorkingCopy } from '../../system/working-copy.js';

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
 * Runs `work` in a copy, and saves its report. A report without a verdict replaces no earlier one, and its run is not
 * kept for `--resume`, which would only repeat its results.
 */
export async function runAndSave<Run extends { report: MutationReport }>(
  options: MutateOptions,
  work: (copy: WorkingCopy) => Promise<Run>,
): Promise<Run> {
  const run = await withWorkingCopy(options, async (copy) => {
    const finished = await work(copy);
    if (isUsable(finished.report)) await saveReport(options.out, finished.report);
    return finished;
  });
  if (!isUsable(run.report)) throw unusable(run.report);
  return run;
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

export function warnOfFreshStart(): void {
  warn('there is nothing to resume, so this run starts from the first mutant.');
}

export function cannotResume(changed: string): InputError {
  return new InputError(
    `cannot resume: ${changed} changed since the interrupted run. Leave out --resume to start again.`,
  );
}
