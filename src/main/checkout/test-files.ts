import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Checkout, pathBelow, shownPath } from './checkout.js';
import { parsePathspec } from './pathspec.js';
import { runnerRulesFor } from './runners/runner-rules.js';
import { isInEvalFixtures, isInFixtures, isProgram, isTestPath, languageOf, mayHoldTests } from './test-paths.js';

interface TestFiles {
  /** Files under the root that are tests if their content says so. Sorted. */
  candidates: string[];
  /** Program files that a pattern selected and that cannot be analysed. */
  unsupported: string[];
  /** Would-be candidates that lie in a folder of fixtures. */
  pruned: number;
}

export interface TestFileOptions {
  /** Git pathspecs, relative to the root. They replace the defaults, unless all of them exclude. */
  patterns?: string[];
  standalone?: boolean;
}

export function findTestFiles(
  checkout: Checkout,
  { patterns = [], standalone = false }: TestFileOptions = {},
): TestFiles {
  const pathspecs = patterns.map((pattern) => parsePathspec(checkout, pattern));
  const includes = pathspecs.filter(({ excludes }) => !excludes);
  const excludes = pathspecs.filter(({ excludes }) => excludes);
  const isExplicit = includes.length > 0;
  // Outside git no prefix tells that the root is itself a test folder.
  const above = checkout.isGit ? '' : `${basename(checkout.root)}/`;

  const found: TestFiles = { candidates: [], unsupported: [], pruned: 0 };
  for (const file of checkout.files) {
    if (!file.startsWith(checkout.prefix) || !isProgram(file)) continue;
    const language = languageOf(file);
    const collected = runnerRulesFor(checkout, file)?.collects(file);
    const isSelected = isExplicit
      ? includes.some(({ matches }) => matches(file))
      : language && (collected || mayHoldTests(above + file));
    if (!isSelected || excludes.some(({ matches }) => matches(file))) continue;

    const shown = shownPath(checkout, file);
    if (isInEvalFixtures(shown) || (!isExplicit && !(collected ?? !isInFixtures(shown)))) found.pruned++;
    else if (!language || (standalone && !language.hasScripts && !mayHoldTests(above + file)))
      found.unsupported.push(file);
    else found.candidates.push(file);
  }
  return { ...found, candidates: withoutAliases(checkout, found.candidates) };
}

/** A symlink to another candidate is the same test, and would be accused of duplicating it. */
function withoutAliases({ top }: Checkout, candidates: string[]): string[] {
  const all = new Set(candidates);
  return candidates.filter((file) => {
    try {
      const target = pathBelow(top, realpathSync.native(join(top, file)));
      return target === null || target === file || !all.has(target);
    } catch {
      // Reading it will name the cause.
      return true;
    }
  });
}

/** Whether a file is test code or its support. In a sample project that is kept as a fixture, only its own folders tell. */
export function isTestSide(checkout: Checkout, path: string): boolean {
  const isSample = isInFixtures(checkout.prefix) || isInEvalFixtures(checkout.prefix);
  return isTestPath(isSample && path.startsWith(checkout.prefix) ? shownPath(checkout, path) : path);
}
