/** For a report on one file. The other test files matter only for the lines that they share with it, so they are not analysed. */
import PQueue from 'p-queue';
import type { ComparedFile } from '../../shared/records.js';
import { type Checkout, shownPath } from '../checkout/checkout.js';
import { languageOf } from '../checkout/test-paths.js';
import { readText } from '../checkout/text.js';
import { FILES_IN_FLIGHT, type ReadOptions } from './facts.js';
import type { LinkedFile } from './link/linked-file.js';
import type { Extract } from './pool.js';

export interface OneFileOptions extends ReadOptions {
  /** A path from the root. If it may hold tests, no other file is scored or audited. */
  onlyFile?: string;
}

interface Candidates {
  checkout: Checkout;
  candidates: string[];
  isExcluded(path: string): boolean;
}

interface Narrowed {
  /** The candidates that must be analysed in full. */
  toLink: string[];
  /** Divides the linked test files into those to score and the others, which join the skimmed ones. */
  divide(testFiles: LinkedFile[], hashes: Map<string, string>): { listed: LinkedFile[]; compared: ComparedFile[] };
}

/** Without `onlyFile`, every file is linked and listed. */
export async function narrowToOneFile(
  { checkout, candidates, isExcluded }: Candidates,
  extract: Extract,
  options: OneFileOptions,
): Promise<Narrowed> {
  const only = candidates.find((path) => shownPath(checkout, path) === options.onlyFile);
  if (only === undefined) return { toLink: candidates, divide: (listed) => ({ listed, compared: [] }) };
  const others = candidates.filter((path) => path !== only && !isExcluded(path));
  const skimmed = await skimFiles(checkout, others, extract, options);
  return {
    toLink: candidates.filter((path) => !skimmed.has(path)),
    divide(testFiles, hashes) {
      const linesOf = ({ path, facts: { lineHashes } }: LinkedFile): ComparedFile => ({
        file: shownPath(checkout, path),
        contentHash: hashes.get(path) as string,
        lineHashes,
      });
      const compared = [...skimmed.values(), ...testFiles.filter(({ path }) => path !== only).map(linesOf)];
      return { listed: testFiles.filter(({ path }) => path === only), compared };
    },
  };
}

/**
 * The line hashes of those `paths` that hold a test whatever other files say. The rest need linking to tell, as does
 * every file of a language where tests can be inherited.
 */
async function skimFiles(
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
    const options = { testSide: true, ast };
    // The full analysis meets a failure again, and reports it.
    const json = await extract({ file: path, text: content.text, options, skim: true }).catch(() => 'null');
    const lineHashes: number[] | null = JSON.parse(json);
    if (lineHashes) skimmed.set(path, { file: shownPath(checkout, path), contentHash: content.hash, lineHashes });
    onProgress?.(++done, scripts.length);
  };
  await new PQueue({ concurrency: FILES_IN_FLIGHT }).addAll(scripts.map((path) => () => skim(path)));
  return skimmed;
}
