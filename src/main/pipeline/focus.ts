/** For a report on one file. The other test files matter only for the lines that they share with it, so they are not analysed. */
import PQueue from 'p-queue';
import type { ComparedFile } from '../../shared/records.js';
import { type Checkout, shownPath } from '../checkout/checkout.js';
import { runnerRulesFor } from '../checkout/runners/index.js';
import { languageOf } from '../checkout/test-paths.js';
import { readText } from '../checkout/text.js';
import { FILES_IN_FLIGHT, type ReadOptions } from './facts.js';
import type { Extract } from './pool.js';

/**
 * The line hashes of those `paths` that hold a test whatever other files say. The rest need linking to tell, as does
 * every file of a language where tests can be inherited.
 */
export async function skimFiles(
  checkout: Checkout,
  paths: string[],
  extract: Extract,
  { ast = true, onProgress }: ReadOptions,
): Promise<Map<string, ComparedFile>> {
  const scripts = paths.filter((path) => languageOf(path)?.name === 'javascript');
  const skimmed = new Map<string, ComparedFile>();
  let done = 0;

  const skim = async (path: string) => {
    const content = readText(checkout, path);
    if ('cause' in content) return;
    const options = { testSide: true, ast, settings: runnerRulesFor(checkout, path)?.settingsFor(path) };
    // The full analysis meets a failure again, and reports it.
    const json = await extract({ file: path, text: content.text, options, skim: true }).catch(() => 'null');
    const lineHashes: number[] | null = JSON.parse(json);
    if (lineHashes) skimmed.set(path, { file: shownPath(checkout, path), contentHash: content.hash, lineHashes });
    onProgress?.(++done, scripts.length);
  };
  await new PQueue({ concurrency: FILES_IN_FLIGHT }).addAll(scripts.map((path) => () => skim(path)));
  return skimmed;
}
