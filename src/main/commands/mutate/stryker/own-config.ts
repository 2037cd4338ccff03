/** The Stryker configuration that the repository already has. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../../../shared/errors.js';
import { oneLine, readJsonInput } from '../../../system/read-input.js';
import { runProcess } from '../../../system/run-process.js';
import type { WorkingCopy } from '../working-copy.js';

const WHAT = 'Stryker configuration';

/** In Stryker's order. */
const FILE_NAMES = ['stryker.conf', 'stryker.config', '.stryker.conf', '.stryker.config'].flatMap((name) =>
  ['json', 'js', 'mjs', 'cjs'].map((extension) => `${name}.${extension}`),
);

const schema = z.looseObject({
  testRunner: z.string().optional(),
  mutate: z.array(z.string()).optional(),
  plugins: z.array(z.string()).optional(),
});

export type OwnConfig = z.infer<typeof schema>;

const SAVE_AS_JSON = `
  const [config, json] = process.argv.slice(1);
  import(url.pathToFileURL(config))
    .then((loaded) => fs.writeFileSync(json, JSON.stringify(loaded.default) ?? 'null'))
    .catch((error) => { console.error(String(error)); process.exitCode = 1; });`;

export async function readOwnConfig(copy: WorkingCopy, timeoutMs: number): Promise<OwnConfig> {
  const name = FILE_NAMES.find((candidate) => existsSync(join(copy.root, candidate)));
  if (!name) return {};
  const original = join(copy.checkout.root, name);
  if (name.endsWith('.json')) return readJsonInput(original, WHAT, schema);

  // It runs in the copy, so that the paths it works out lead there.
  const json = join(copy.state, `${name}.json`);
  const args = ['--eval', SAVE_AS_JSON, join(copy.root, name), json];
  const { exitCode, output } = await runProcess(process.execPath, args, { cwd: copy.root, timeoutMs });
  if (exitCode !== 0) throw new InputError(`cannot load the ${WHAT} ${original}: ${oneLine(output) || 'it hangs'}.`);
  return readJsonInput(json, WHAT, schema);
}
