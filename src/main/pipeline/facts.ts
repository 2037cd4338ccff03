import PQueue from 'p-queue';
import type { Facts } from '../../shared/facts.js';
import type { Problem } from '../../shared/records.js';
import type { Checkout } from '../checkout/checkout.js';
import { runnerRulesFor } from '../checkout/runners/runner-rules.js';
import { isTestSide } from '../checkout/test-files.js';
import { readText } from '../checkout/text.js';
import type { Extract } from './pool.js';

/** Keeps every thread fed without holding a whole repository's text in memory. */
const FILES_IN_FLIGHT = 128;

export interface ReadOptions {
  /** False selects the text front end, which needs no grammar. */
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
