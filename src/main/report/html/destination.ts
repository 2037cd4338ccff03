import { resolve } from 'node:path';
import { InputError } from '../../../errors.js';
import { checkWritable } from '../output.js';

/** Fails before the scan if the page could not be saved, or would replace another file of the run. */
export async function checkPagePath(html: string, outputs: { json?: string; db?: string }, inputs: string[]) {
  for (const flag of ['json', 'db'] as const) {
    const path = outputs[flag];
    if (path && resolve(path) === resolve(html)) throw new InputError(`--html and --${flag} name the same file.`);
  }
  await checkWritable(html, inputs);
}
