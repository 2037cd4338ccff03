import type { LanguagePaths } from './language-paths.js';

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
