/** What a path alone says about a file. A new language is one more row of `LANGUAGES`. */

export interface LanguagePaths {
  /** The files that its front end reads. */
  extension: RegExp;
  /** The rest are matched against the file's name without that extension. Names that only tests have: */
  testName: RegExp;
  /** Names that tests share with production code (`abTest`, `openapi-spec`): worth a look, but proof of nothing. */
  possibleTestName: RegExp;
  /** Names of helpers and setup files. */
  supportName: RegExp;
  /** Whether `--standalone` can score its scripts. */
  hasScripts: boolean;
}

const LANGUAGES: LanguagePaths[] = [
  {
    extension: /(?<!\.d)\.(?:[jt]sx?|[cm][jt]s)$/i,
    testName: /(?:^|[._-])tests?(?:-d)?(?:\.|$)|^test[._-]|\.(?:spec(?:-d)?|cy|e2e(?:-spec)?)(?:\.|$)/i,
    possibleTestName: /(?:Tests?|Spec)$|^test[A-Z0-9]|(?:^|[_-])(?:[Ss]pec|e2e)$|\.(?:unit|integration|vitest|jest)$/,
    supportName:
      /(?:^|[._-])(?:test(?:ing)?|spec)[._-]?(?:utils?|helpers?|support|setup|harness|kit|lib)(?:\.|$)|^setup[._-]?(?:tests?|jest|vitest)|^(?:jest|vitest|mocha|playwright)[._-]?setup|^global[._-]?(?:setup|teardown)$|^testing$/i,
    hasScripts: true,
  },
];

/** Program files that a pattern may select and that no front end reads. */
const OTHER_PROGRAM =
  /\.(?:py|cs|swift|sh|bash|zsh|bats|ps1|bat|cmd|rb|go|rs|java|kt|scala|php|pl|lua|dart|exs?|c|cc|cpp|fs|vb|coffee)$/i;

const TEST_FOLDER =
  '(?:tests?|specs?|e2e|cypress|__(?:tests?|specs?)(?:_\\w+)?__|(?:[^/]+[._-])(?:tests|e2e)|(?:unit|integration|e2e|smoke|type)[._-]?tests?|tests?[._-](?:d|e2e|unit|integration|types))';
const SUPPORT_FOLDER =
  '(?:__\\w*(?:mocks?|fixtures?|helpers?|utils?)__|_*test(?:ing)?[._-]?(?:utils?|helpers?|support|setup|harness|kit|lib|data)|testing|fixtures|features/support|page[._-]?objects)';

const IN_TEST_FOLDER = new RegExp(`(?:^|/)${TEST_FOLDER}/`, 'i');
const IN_SUPPORT_FOLDER = new RegExp(`(?:^|/)${SUPPORT_FOLDER}/`, 'i');
const IN_FIXTURES = new RegExp(`(?:^|/)(?:__fixtures__|${TEST_FOLDER}/(?:.*/)?(?:fixtures|testdata))/`, 'i');

export function languageOf(path: string): LanguagePaths | undefined {
  return LANGUAGES.find(({ extension }) => extension.test(path));
}

export function isProgram(path: string): boolean {
  return OTHER_PROGRAM.test(path) || languageOf(path) !== undefined;
}

/** Whether the file is worth opening to see if it registers a test. */
export function mayHoldTests(path: string): boolean {
  return IN_TEST_FOLDER.test(path) || isNamed(path, 'testName') || isNamed(path, 'possibleTestName');
}

/** Whether the file is test code or its support, as opposed to production code. */
export function isTestPath(path: string): boolean {
  return (
    IN_TEST_FOLDER.test(path) ||
    IN_SUPPORT_FOLDER.test(path) ||
    isNamed(path, 'testName') ||
    isNamed(path, 'supportName')
  );
}

/** Tests under here are the input of other tests. */
export function isInFixtures(path: string): boolean {
  return IN_FIXTURES.test(path);
}

/** A detector's planted defects, which are nobody's real ones. */
export function isInEvalFixtures(path: string): boolean {
  return /(?:^|\/)evals\/fixtures\//i.test(path);
}

function isNamed(path: string, kind: 'testName' | 'possibleTestName' | 'supportName'): boolean {
  const language = languageOf(path);
  return language?.[kind].test(path.slice(path.lastIndexOf('/') + 1).replace(language.extension, '')) ?? false;
}
