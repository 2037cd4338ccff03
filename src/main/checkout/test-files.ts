import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { LeftOut } from '../../store/records.js';
import { type Checkout, pathBelow, shownPath } from './checkout.js';
import { listLeftOut, type Omitted } from './left-out.js';
import { parsePathspec } from './pathspec.js';
import { runnerRulesFor } from './runners/runner-rules.js';
import { isInEvalFixtures, isInFixtures, isProgram, isTestPath, languageOf, mayHoldTests } from './test-paths.js';

interface TestFiles {
  /** Files under the root that are tests if their content says so. Sorted. */
  candidates: string[];
  /** Program files that a pattern selected and that cannot be analysed. */
  unsupported: string[];
  leftOut: LeftOut[];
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

  const isSelected = (file: string, collected?: boolean): boolean => {
    if (!file.startsWith(checkout.prefix) || !isProgram(file)) return false;
    if (isExplicit) return includes.some(({ matches }) => matches(file));
    return languageOf(file) !== undefined && (collected || mayHoldTests(above + file));
  };

  const candidates: string[] = [];
  const unsupported: string[] = [];
  const omitted: Omitted[] = [];
  for (const file of checkout.files) {
    if (!file.startsWith(checkout.prefix)) continue;
    const language = languageOf(file);
    const collected = runnerRulesFor(checkout, file)?.collects(file);
    if (!isSelected(file, collected)) continue;

    const shown = shownPath(checkout, file);
    const pathspec = excludes.find(({ matches }) => matches(file))?.shown;
    const isFixture = isInEvalFixtures(shown) || (!isExplicit && !collected && isInFixtures(shown));
    if (pathspec !== undefined) omitted.push({ file, reason: 'excluded', pathspec });
    else if (isFixture) omitted.push({ file, reason: 'fixtures' });
    else if (!isExplicit && collected === false) omitted.push({ file, reason: 'runner' });
    else if (!language || (standalone && !language.hasScripts && !mayHoldTests(above + file))) unsupported.push(file);
    else candidates.push(file);
  }
  const leftOut = listLeftOut(checkout, { candidates, omitted, isSelected });
  return { candidates: withoutAliases(checkout, candidates), unsupported, leftOut };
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
