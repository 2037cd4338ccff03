import type { LanguagePaths } from './language-paths.js';

export const javascriptPaths: LanguagePaths = {
  name: 'javascript',
  extension: /(?<!\.d)\.(?:[jt]sx?|[cmg][jt]s)$/i,
  testName: /(?:^|[._-])tests?(?:-d)?(?:\.|$)|^test[._-]|\.(?:spec(?:-d)?|cy|e2e(?:-spec)?)(?:\.|$)/i,
  possibleTestName: /(?:Tests?|Spec)$|^test[A-Z0-9]|(?:^|[_-])(?:[Ss]pec|e2e)$|\.(?:unit|integration|vitest|jest)$/,
  supportName:
    /(?:^|[._-])(?:test(?:ing)?|spec)[._-]?(?:utils?|helpers?|support|setup|harness|kit|lib)(?:\.|$)|^setup[._-]?(?:tests?|jest|vitest)|^(?:jest|vitest|mocha|playwright)[._-]?setup|^global[._-]?(?:setup|teardown)$|^testing$/i,
  hasScripts: true,
};
