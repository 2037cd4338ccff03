import type { Language } from '../../../shared/facts.js';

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
