import type { LanguagePaths } from './language-paths.js';

const NONE = /(?!)/;

export const pythonPaths: LanguagePaths = {
  extension: NONE,
  testName: NONE,
  possibleTestName: NONE,
  supportName: NONE,
  hasScripts: false,
};
