import type { LanguagePaths } from './language-paths.js';

const NONE = /(?!)/;

export const swiftPaths: LanguagePaths = {
  extension: NONE,
  testName: NONE,
  possibleTestName: NONE,
  supportName: NONE,
  hasScripts: false,
};
