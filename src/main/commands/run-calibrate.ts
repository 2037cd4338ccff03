import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../errors.js';
import { DEFAULT_MANIFEST, inputsOf, readManifest } from '../bench/manifest.js';
import { withBench } from '../bench/with-bench.js';
import { calibrate } from '../calibrate/calibrate.js';
import { calibrationPage } from '../report/calibration.js';
import { jsonDocument } from '../report/json.js';
import { checkWritable, print, save, warn } from '../report/output.js';
import { renderPage } from '../report/page.js';
import { withProgress } from '../report/progress.js';
import type { CalibrateFlags } from './calibrate.js';

export async function runCalibrate(flags: CalibrateFlags): Promise<number> {
  const { manifest, only, db, jobs, language, out, json } = flags;
  await checkOutputs(flags);
  // Held back, since they would break into the line of progress.
  const warnings: string[] = [];
  const onWarning = (message: string) => warnings.push(message);
  const calibration = await withProgress((onProgress) =>
    withBench(manifest, { only, db, jobs, onWarning, onProgress }, (database, names) =>
      calibrate(database, names, language),
    ),
  );
  for (const warning of warnings) warn(warning);
  if (out) await save(out, jsonDocument({ strength: calibration.coefficients }));
  if (json) await save(json, jsonDocument({ ...calibration }));
  await print([await renderPage(calibrationPage(calibration, out), process.stdout)]);
  return 0;
}

/** Before the scans, so that a mistyped path costs no time and overwrites no input. */
async function checkOutputs({ manifest = DEFAULT_MANIFEST, db, out, json }: CalibrateFlags): Promise<void> {
  if (out && json && resolve(out) === resolve(json)) throw new InputError('--out and --json name the same file.');
  const inputs = [...(existsSync(manifest) ? inputsOf(readManifest(manifest)) : []), ...(db ? [db] : [])];
  for (const path of [out, json]) if (path) await checkWritable(path, inputs);
}
