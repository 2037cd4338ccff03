import { hash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isProgram } from '../../../checkout/test-paths.js';
import { readText } from '../../../checkout/text.js';
import type { MutateOptions } from '../options.js';
import { cannotResume, warnOfFreshStart } from '../resume.js';
import type { WorkingCopy } from '../working-copy.js';
import { stateFiles } from './plugin/job.js';

/** Clears what an earlier run left, except its journal, whose results hold only for the same code and tests. */
export function prepareState({ checkout, state }: WorkingCopy, { resume, filter }: MutateOptions): void {
  const code = [...checkout.files].filter((file) => isProgram(file) || /\.(?:vue|svelte|snap)$/.test(file));
  const hashes = code.map((file) => {
    const read = readText(checkout, file);
    return [file, 'hash' in read ? read.hash : null];
  });
  const fingerprint = hash('sha256', JSON.stringify([filter, hashes]));

  const { journal, ...others } = stateFiles(state);
  const stamp = join(state, 'fingerprint');
  if (resume && !existsSync(journal)) {
    warnOfFreshStart();
  } else if (resume && readFileSync(stamp, 'utf8') !== fingerprint) {
    throw cannotResume('the code or --filter');
  }
  for (const path of Object.values(others)) rmSync(path, { force: true });
  writeFileSync(stamp, fingerprint);
}
