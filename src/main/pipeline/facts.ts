/** Reads files and has the pool extract their facts, or takes them from the cache. */

import { hash } from 'node:crypto';
import { basename, extname } from 'node:path';
import PQueue from 'p-queue';
import type { Facts } from '../../shared/facts.js';
import type { Problem, UsedFacts } from '../../shared/records.js';
import { VERSIONS } from '../../store/index.js';
import type { Task } from '../../worker/thread.js';
import type { Checkout } from '../checkout/checkout.js';
import { runnerRulesFor } from '../checkout/runners/index.js';
import { isTestSide } from '../checkout/test-files.js';
import { readText } from '../checkout/text.js';
import type { Extract } from './pool.js';

/** Keeps every thread fed without holding a whole repository's text in memory. */
export const FILES_IN_FLIGHT = 128;

export interface ReadOptions {
  /** False parses JavaScript with Babel, which needs no grammar. */
  ast?: boolean;
  /** `known` grows as imports lead to more modules. */
  onProgress?: (done: number, known: number) => void;
}

interface FactReader {
  /** Null when the file could not be read or analysed; `problems` then says why. */
  factsOf(path: string): Promise<Facts | null>;
  /** The content hash of each file read so far. */
  hashes: Map<string, string>;
  /** In no fixed order, with paths from the checkout's top. */
  problems: Problem[];
}

export function factReader(
  checkout: Checkout,
  candidates: string[],
  extract: Extract,
  { ast = true, onProgress }: ReadOptions,
): FactReader {
  const isCandidate = new Set(candidates);
  const queue = new PQueue({ concurrency: FILES_IN_FLIGHT });
  const hashes = new Map<string, string>();
  const problems: Problem[] = [];
  let done = 0;
  let known = 0;

  const isOfTests = (path: string): boolean =>
    isCandidate.has(path) ||
    isTestSide(checkout, path) ||
    (runnerRulesFor(checkout, path)?.isSetupFile?.(path) ?? false);
  const report = (path: string, kind: Problem['kind'], cause: string, line: number | null = null) => {
    problems.push({ file: path, kind, line, cause, hidesTests: isOfTests(path) });
    return null;
  };

  const read = async (path: string) => {
    const content = readText(checkout, path);
    if ('cause' in content) return report(path, 'unread', content.cause);
    hashes.set(path, content.hash);
    const testSide = isOfTests(path);
    const settings = testSide ? runnerRulesFor(checkout, path)?.settingsFor(path) : undefined;
    const json = await extract({ file: path, text: content.text, options: { testSide, ast, settings } }).catch(
      (error: Error) => report(path, 'unread', `its analysis failed: ${error.message}`),
    );
    if (json === null) return null;
    const facts: Facts = JSON.parse(json);
    // An error in production code hides no test and no assertion.
    const [error] = facts.testSide ? facts.syntaxErrors : [];
    if (error) report(path, 'syntax', 'a syntax error, or syntax that the parser does not know', error.line);
    return facts;
  };

  const factsOf = (path: string) => {
    known++;
    return queue.add(() => read(path)).finally(() => onProgress?.(++done, known));
  };
  return { factsOf, hashes, problems };
}

/** Parses only what `stored` lacks. `used` fills as it goes, and is what the store should keep afterwards. */
export function withCache(parse: Extract, stored: ReadonlyMap<string, string>): { extract: Extract; used: UsedFacts } {
  const used: UsedFacts = { kept: new Set(), added: new Map() };
  const extract = async (task: Task) => {
    const key = keyOf(task);
    if (stored.has(key)) used.kept.add(key);
    else if (!used.added.has(key)) used.added.set(key, await parse(task));
    return (stored.get(key) ?? used.added.get(key)) as string;
  };
  return { extract, used };
}

/** A hash of everything that facts depend on. The folder is left out, so a moved file is not parsed again. */
function keyOf({ file, text, ...asked }: Task): string {
  // pytest collects by a file's name, so in Python all of that counts. A `test-d.ts` is compiled and never run.
  const kind = /\.py$|-d\.\w+$/i.test(file) ? basename(file) : extname(file);
  return hash('sha256', JSON.stringify([VERSIONS.extractor, kind, asked]) + text, 'base64url');
}
