import { realpathSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import type { LeftOut, Problem } from '../../shared/records.js';
import { pathBelow } from '../system/paths.js';
import { type Checkout, shownPath } from './checkout.js';
import { listLeftOut, type Omitted } from './left-out.js';
import { parsePathspec } from './pathspec.js';
import { runnerRulesFor } from './runners/index.js';
import {
  hasTestName,
  isInEvalFixtures,
  isInFixtures,
  isProgram,
  isTestPath,
  languageOf,
  mayHoldTests,
} from './test-paths.js';
import { readText } from './text.js';
import { hasUnparsedTestName, isInSampleProject, mayHoldUnparsedTests, unparsedTestFormat } from './unparsed.js';

interface TestFiles {
  /** Files under the root that are tests if their content says so. Sorted. */
  candidates: string[];
  /** Tests in a format that no front end reads, and other such programs that a pattern selected. */
  unsupported: Problem[];
  leftOut: LeftOut[];
  /** Whether a pathspec excludes this file, or this folder with a trailing slash. */
  isExcluded(path: string): boolean;
}

export interface TestFileOptions {
  /** Git pathspecs, relative to the root. They replace the defaults, unless all of them exclude. */
  patterns?: string[];
  standalone?: boolean;
}

/** Tells a test that the runner skips from the helpers beside it, without a parse. */
const TEST_WORD = /(?<![.\w])(?:QUnit\.)?[fx]?(?:it|test|describe|suite|specify)(?:\.\w+)*\s*[(`]|\bdef test/;

export function findTestFiles(
  checkout: Checkout,
  { patterns = [], standalone = false }: TestFileOptions = {},
): TestFiles {
  const pathspecs = patterns.map((pattern) => parsePathspec(checkout, pattern));
  const includes = pathspecs.filter(({ excludes }) => !excludes);
  const excludes = pathspecs.filter(({ excludes }) => excludes);
  const isExplicit = includes.length > 0;
  const isIncluded = (file: string) => includes.some(({ matches }) => matches(file));
  const exclusionOf = (path: string) => excludes.find(({ matches }) => matches(path))?.shown;
  // Outside git no prefix tells that the root is itself a test folder.
  const above = checkout.isGit ? '' : `${basename(checkout.root)}/`;

  const candidates: string[] = [];
  const unsupported: Problem[] = [];
  const omitted: Omitted[] = [];
  for (const file of checkout.files) {
    if (!file.startsWith(checkout.prefix) || (isExplicit && !isIncluded(file))) continue;
    const language = languageOf(file);
    const collected = isExplicit ? undefined : runnerRulesFor(checkout, file)?.collects(file);
    const mayBeUnparsed = !language && (isExplicit || mayHoldUnparsedTests(above + file));
    const format = mayBeUnparsed ? unparsedTestFormat(checkout, file) : undefined;
    const isSelected = isExplicit ? isProgram(file) : language && (collected || mayHoldTests(above + file));
    if (!isSelected && !format) continue;

    const shown = shownPath(checkout, file);
    const pathspec = exclusionOf(file);
    const isFixture = isInEvalFixtures(shown) || (!isExplicit && !collected && isInFixtures(shown));
    if (pathspec !== undefined) omitted.push({ file, reason: 'excluded', pathspec });
    else if (isFixture) omitted.push({ file, reason: 'fixtures' });
    else if (collected === false) {
      if (looksLikeTest(checkout, file)) omitted.push({ file, reason: 'runner' });
    } else if (format && !isExplicit && isInSampleProject(shown)) omitted.push({ file, reason: 'language' });
    else if (!language || (standalone && !language.hasScripts && !mayHoldTests(above + file)))
      unsupported.push(unsupportedFile(file, format));
    else candidates.push(file);
  }

  const isTestByPath = (file: string): boolean => {
    if (isExplicit) return isIncluded(file) && isProgram(file);
    return languageOf(file) ? mayHoldTests(above + file) : hasUnparsedTestName(file);
  };
  return {
    candidates: withoutAliases(checkout, candidates),
    unsupported,
    leftOut: listLeftOut(checkout, { candidates, omitted, isTestByPath }),
    isExcluded: (path) => exclusionOf(path) !== undefined,
  };
}

function looksLikeTest(checkout: Checkout, file: string): boolean {
  if (hasTestName(file)) return true;
  const content = readText(checkout, file);
  return 'cause' in content || TEST_WORD.test(content.text);
}

function unsupportedFile(file: string, format: string | undefined): Problem {
  const cause = format
    ? `tests in ${format} cannot be analysed. To go on without them, add "*${posix.extname(file)}" to "exclude" in useless.config.json`
    : 'this kind of file cannot be analysed';
  return { file, kind: 'unsupported', line: null, cause, hidesTests: true };
}

/** A symlink to another candidate is the same test, and would be accused of duplicating it. */
function withoutAliases({ top }: Checkout, candidates: string[]): string[] {
  const all = new Set(candidates);
  return candidates.filter((file) => {
    try {
      const target = pathBelow(top, realpathSync.native(join(top, file)));
      return target === null || target === file || !all.has(target);
    } catch {
      // The error is reported when the file is read.
      return true;
    }
  });
}

/** Whether a file is test code or its support. In a sample project that is kept as a fixture, only its own folders tell. */
export function isTestSide(checkout: Checkout, path: string): boolean {
  const isSample = isInFixtures(checkout.prefix) || isInEvalFixtures(checkout.prefix);
  return isTestPath(isSample && path.startsWith(checkout.prefix) ? shownPath(checkout, path) : path);
}
