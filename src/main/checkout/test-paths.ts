/** What a path alone says about a file. A new language is one more row of `LANGUAGES`. */

import { csharpPaths } from './languages/csharp.js';
import { javascriptPaths } from './languages/javascript.js';
import type { LanguagePaths } from './languages/language-paths.js';
import { pythonPaths } from './languages/python.js';
import { swiftPaths } from './languages/swift.js';

const LANGUAGES = [javascriptPaths, pythonPaths, csharpPaths, swiftPaths];

/** Program files that a pattern may select and that no front end reads. */
const OTHER_PROGRAM =
  /\.(?:py|cs|swift|sh|bash|zsh|bats|ps1|bat|cmd|rb|go|rs|java|kt|scala|php|pl|lua|dart|exs?|c|cc|cpp|fs|vb|coffee)$/i;

const TEST_FOLDER =
  '(?:tests?|specs?|e2e|cypress|__(?:tests?|specs?)(?:_\\w+)?__|(?:[^/]+[._-])(?:tests|e2e)|(?:unit|integration|e2e|smoke|type)[._-]?tests?|tests?[._-](?:d|e2e|unit|integration|types))';
const SUPPORT_FOLDER =
  '(?:__\\w*(?:mocks?|fixtures?|helpers?|utils?)__|_*test(?:ing)?[._-]?(?:utils?|helpers?|support|setup|harness|kit|lib|data)|testing|fixtures|features/support|page[._-]?objects)';

const IN_TEST_FOLDER = new RegExp(`(?:^|/)${TEST_FOLDER}/`, 'i');
const IN_SUPPORT_FOLDER = new RegExp(`(?:^|/)${SUPPORT_FOLDER}/`, 'i');
const IN_FIXTURES = new RegExp(`^fixtures/|(?:^|/)(?:__fixtures__|${TEST_FOLDER}/(?:.*/)?(?:fixtures|testdata))/`, 'i');

export function languageOf(path: string): LanguagePaths | undefined {
  return LANGUAGES.find(({ extension }) => extension.test(path));
}

export function isProgram(path: string): boolean {
  return OTHER_PROGRAM.test(path) || languageOf(path) !== undefined;
}

/** Whether the file is worth opening to see if it registers a test. */
export function mayHoldTests(path: string): boolean {
  return isInTestFolder(path) || isNamed(path, 'testName') || isNamed(path, 'possibleTestName');
}

/** Whether the file is test code or its support, as opposed to production code. */
export function isTestPath(path: string): boolean {
  return (
    isInTestFolder(path) || IN_SUPPORT_FOLDER.test(path) || isNamed(path, 'testName') || isNamed(path, 'supportName')
  );
}

/** Whether only a test would be called so. */
export function hasTestName(path: string): boolean {
  return isNamed(path, 'testName');
}

/** Tests under here are the input of other tests. */
export function isInFixtures(path: string): boolean {
  return IN_FIXTURES.test(path);
}

/** A detector's planted defects, which are nobody's real ones. */
export function isInEvalFixtures(path: string): boolean {
  return /(?:^|\/)evals\/fixtures\//i.test(path);
}

export function isInTestFolder(path: string): boolean {
  return IN_TEST_FOLDER.test(path) || (languageOf(path)?.testFolder?.test(path) ?? false);
}

function isNamed(path: string, kind: 'testName' | 'possibleTestName' | 'supportName'): boolean {
  const language = languageOf(path);
  return language?.[kind].test(path.slice(path.lastIndexOf('/') + 1).replace(language.extension, '')) ?? false;
}
