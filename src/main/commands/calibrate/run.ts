import { existsSync } from 'node:fs';
import { jsonDocument } from '../../output/json.js';
import { renderPage } from '../../output/page.js';
import { print } from '../../output/print.js';
import { save } from '../../system/write-output.js';
import { DEFAULT_MANIFEST, inputsOf, readManifest } from '../bench/manifest.js';
import { withFeedback } from '../bench/report.js';
import { withBench } from '../bench/with-bench.js';
import { checkOutputs } from '../command.js';
import { calibrate } from './calibrate.js';
import type { CalibrateFlags } from './command.js';
import { calibrationPage } from './report.js';

export async function run(flags: CalibrateFlags): Promise<number> {
  const { manifest, only, db, jobs, language, out, json } = flags;
  await checkPaths(flags);
  const calibration = await withFeedback((callbacks) =>
    withBench(manifest, { only, db, jobs, ...callbacks }, (store, names) => calibrate(store, names, language)),
  );
  if (out) await save(out, jsonDocument({ strength: calibration.coefficients }));
  if (json) await save(json, jsonDocument({ ...calibration }));
  await print([await renderPage(calibrationPage(calibration, out), process.stdout)]);
  return 0;
}

/** Runs before the scans, so that a mistyped path fails at once and overwrites no input. */
function checkPaths({ manifest = DEFAULT_MANIFEST, db, out, json }: CalibrateFlags): Promise<void> {
  return checkOutputs(
    [
      { flag: '--db', path: db, kind: 'database' },
      { flag: '--json', path: json, kind: 'calibration' },
      { flag: '--out', path: out, kind: 'coefficients' },
    ],
    existsSync(manifest) ? inputsOf(readManifest(manifest)) : [],
  );
}
