import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError } from '../../errors.js';
import type { MutationReport } from '../mutation/report.js';
import { causeOf } from '../read-input.js';
import { checkWritable } from '../report/output.js';

/** Fails before a long run if its report could not be saved, and leaves the disk as it was. */
export async function checkReportPath(path: string): Promise<void> {
  const created = makeFolderFor(path);
  try {
    await checkWritable(path);
  } finally {
    if (created) rmSync(created, { recursive: true });
  }
}

export function saveReport(path: string, report: MutationReport): void {
  makeFolderFor(path);
  const json = JSON.stringify(report);
  try {
    writeFileSync(path, /\.gz$/i.test(path) ? gzipSync(json) : json);
  } catch (error) {
    throw new InputError(`cannot write ${path}: ${causeOf(error)}. Run again with --resume and another --out.`);
  }
}

/** Returns the topmost folder that it had to create. */
function makeFolderFor(path: string): string | undefined {
  try {
    return mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw new InputError(`cannot write ${path}: ${causeOf(error)}.`);
  }
}
