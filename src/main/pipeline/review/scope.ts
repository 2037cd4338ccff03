/** Picks the test files that a change may reach, without parsing any. It errs towards too many. */
import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { memoize } from '../../../shared/collections.js';
import type { Checkout } from '../../checkout/checkout.js';
import { runnerRulesFor } from '../../checkout/runners/index.js';
import { isTestSide } from '../../checkout/test-files.js';
import { hasTestName, languageOf } from '../../checkout/test-paths.js';
import { textOrEmpty } from '../../checkout/text.js';
import { rulesFor } from '../link/link.js';

const SPECIFIER = /\b(?:from|import|require|mock)\s*\(?\s*["']([^"'\n]+)/g;
const IMPORT_STATEMENT = /^[ \t]*(?:from\s+\S+\s+)?import\s+(?:\([^)]*\)|(?:.*\\\n)*.*)|\bpytest_plugins\b[^\])]*/gm;

const INHERITABLE_TEST = /\b(?:def|func) test|\[\w*(?:Fact|Theory|Test)/;

/** The candidates among `paths`, and those that may use one of `paths` as a helper at any depth. */
export function candidatesUsing(checkout: Checkout, candidates: string[], paths: Iterable<string>): string[] {
  const isCandidate = new Set(candidates);
  const isOfTests = (path: string) =>
    languageOf(path) !== undefined &&
    (isCandidate.has(path) || isTestSide(checkout, path) || runnerRulesFor(checkout, path)?.isSetupFile?.(path));
  const reached = new Set([...paths].filter((path) => checkout.files.has(path) && isOfTests(path)));
  const mayUse = usageIn(checkout);
  const testSide = memoize((language: string | undefined) =>
    [...checkout.files].filter((path) => languageOf(path)?.name === language && isOfTests(path)),
  );
  const mayInherit = (path: string) => /\.(?:py|cs|swift)$/i.test(path);
  const offersTests = memoize((path: string) => INHERITABLE_TEST.test(textOrEmpty(checkout, path)));
  for (const helper of reached) {
    if (!mayBeHelper(checkout, helper)) continue;
    for (const path of testSide(languageOf(helper)?.name)) {
      if (reached.has(path)) continue;
      // Whether an inherited test runs depends on every file that inherits it, so its own file is followed too.
      if (mayUse(path, helper) || (mayInherit(helper) && mayUse(helper, path) && offersTests(path))) reached.add(path);
    }
  }
  return candidates.filter((path) => reached.has(path));
}

/** Spares the usual change, to a JavaScript test file that exports nothing, a search through all the others. */
function mayBeHelper(checkout: Checkout, path: string): boolean {
  return (
    languageOf(path)?.name !== 'javascript' ||
    !hasTestName(path) ||
    /^\s*export\b|\bexports\b/m.test(textOrEmpty(checkout, path))
  );
}

function usageIn(checkout: Checkout): (path: string, helper: string) => boolean {
  const rulesOf = rulesFor(checkout);
  const importedFiles = memoize((path: string) => {
    const specifiers = [...textOrEmpty(checkout, path).matchAll(SPECIFIER)].map(([, specifier = '']) => specifier);
    return new Set(specifiers.map((specifier) => rulesOf('javascript').resolve(path, specifier)));
  });
  const importedWords = memoize(
    (path: string) =>
      new Set(
        textOrEmpty(checkout, path)
          .match(IMPORT_STATEMENT)
          ?.join(' ')
          .split(/[^\p{L}\p{N}_]+/u),
      ),
  );
  const asSet = memoize((companions: readonly string[] | undefined) => new Set(companions));
  return (path, helper) => {
    const language = languageOf(path)?.name;
    if (!language) return false;
    if (asSet(rulesOf(language).companions?.(path)).has(helper)) return true;
    if (language === 'javascript') return importedFiles(path).has(helper);
    if (language !== 'python') return false;
    const { name, dir } = posix.parse(helper);
    if (name !== '__init__') return importedWords(path).has(name);
    return path.startsWith(`${dir}/`) || importedWords(path).has(posix.basename(dir));
  };
}

/** Parsing this much takes a few tenths of a second. */
const SMALL_SUITE_BYTES = 100_000;

/** Whether the files cost so little to read that the whole suite may as well be counted. */
export function areFew({ top }: Checkout, paths: string[]): boolean {
  let bytes = 0;
  return paths.every((path) => {
    try {
      bytes += statSync(join(top, path)).size;
    } catch {
      // A file that cannot be opened costs nothing.
    }
    return bytes <= SMALL_SUITE_BYTES;
  });
}
