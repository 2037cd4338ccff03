/** What a path alone says about a file. A new language is one more row of `LANGUAGES`. */
import type { Language } from '../../shared/facts.js';

/** What the paths of one language's files say about them. */
export interface LanguagePaths {
  name: Language;
  /** The files that its front end reads. */
  extension: RegExp;
  /** The rest are matched against the file's name without that extension. Names that only tests have: */
  testName: RegExp;
  /** Names that tests share with production code (`abTest`, `openapi-spec`): worth a look, but proof of nothing. */
  possibleTestName: RegExp;
  /** Names of helpers and setup files. */
  supportName: RegExp;
  /** Folders that hold its tests, beyond those that every language uses. Matched against the whole path. */
  testFolder?: RegExp;
  /** Whether `--standalone` can score its scripts. */
  hasScripts: boolean;
}

export const javascriptPaths: LanguagePaths = {
  name: 'javascript',
  extension: /(?<!\.d)\.(?:[jt]sx?|[cmg][jt]s)$/i,
  testName: /(?:^|[._-])tests?(?:-d)?(?:\.|$)|^test[._-]|\.(?:spec(?:-d)?|cy|e2e(?:-spec)?)(?:\.|$)/i,
  possibleTestName: /(?:Tests?|Spec)$|^test[A-Z0-9]|(?:^|[_-])(?:[Ss]pec|e2e)$|\.(?:unit|integration|vitest|jest)$/,
  supportName:
    /(?:^|[._-])(?:test(?:ing)?|spec)[._-]?(?:utils?|helpers?|support|setup|harness|kit|lib)(?:\.|$)|^setup[._-]?(?:tests?|jest|vitest)|^(?:jest|vitest|mocha|playwright)[._-]?setup|^global[._-]?(?:setup|teardown)$|^testing$/i,
  hasScripts: true,
};

export const pythonPaths: LanguagePaths = {
  name: 'python',
  extension: /\.py$/i,
  testName: /^test_|_test$|^tests$/,
  possibleTestName: /^test(?:$|[A-Z0-9])|_tests$|^tests_|Tests?$/,
  supportName: /^conftest$|^_?testing$|(?:^|_)test(?:ing)?_?(?:utils?|helpers?|support|cases?|base|lib)$/,
  hasScripts: false,
};

export const csharpPaths: LanguagePaths = {
  name: 'csharp',
  extension: /\.cs$/i,
  // A partial class goes on in `CartTests.Totals.cs`.
  testName: /(?:Tests|[._]Test)(?:\.|$)/,
  possibleTestName: /(?:Test|Specs?|Facts|Fixture|Should|Theories)(?:\.|$)|^Tests?[A-Z_]|Tests?\d+$|Tests_/,
  supportName: /Tests?(?:Base|Helpers?|Utils?|Utilities|Extensions)$/,
  // Projects are named `Shop.Tests`, `Shop.UnitTests`, `Shop.Test.Common` or `Shop.TestUtilities`.
  testFolder:
    /(?:^|\/)(?:[^/]*(?:Tests|\.Specs?|\.Facts|\.(?:Unit|Integration|Functional)?Test)(?:\.[^/]+)?|[^/]*Test(?:Utils|Utilities|Helpers?|Support|Common))\//,
  hasScripts: false,
};

export const swiftPaths: LanguagePaths = {
  name: 'swift',
  extension: /\.swift$/i,
  testName: /Tests(?:\+\w+)?$/,
  possibleTestName: /(?:Test|Spec|TestCase)s?(?:[+_].*)?$/,
  supportName: /^XCTest(?:Case)?\+|Test(?:Helpers?|Support|Utils|Utilities)$/,
  // Test targets, and the targets that hold their helpers.
  testFolder: /(?:Tests|Test(?:ing)?(?:Helpers?|Support|Utils|Utilities|Kit))\//,
  hasScripts: false,
};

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

/** Whether the file is a deliberately bad sample for evaluating some tool. */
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
