import type { LanguagePaths } from './language-paths.js';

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
