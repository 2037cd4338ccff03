import type { LanguagePaths } from './language-paths.js';

export const pythonPaths: LanguagePaths = {
  name: 'python',
  extension: /\.py$/i,
  testName: /^test_|_test$|^tests$/,
  possibleTestName: /^test(?:$|[A-Z0-9])|_tests$|^tests_|Tests?$/,
  supportName: /^conftest$|^_?testing$|(?:^|_)test(?:ing)?_?(?:utils?|helpers?|support|cases?|base|lib)$/,
  hasScripts: false,
};
