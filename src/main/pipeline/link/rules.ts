import type { Language } from '../../../shared/facts.js';
import type { Checkout } from '../../checkout/checkout.js';
import { csharpRules } from './csharp/rules.js';
import { javascriptRules } from './javascript/rules.js';
import { pythonRules } from './python/rules.js';
import { swiftRules } from './swift/rules.js';

/** How the files of one language find each other in one checkout. Paths are relative to its top. */
export interface LinkRules {
  /** The file of the checkout that an import leads to. */
  resolve(from: string, specifier: string): string | undefined;
  /** The file that a test is named after. `imported` lists what the test imports. */
  namesake(test: string, imported: string[]): string | undefined;
  /**
   * The test-side files whose definitions `from` can name without importing them, as a `global` or `method` target.
   * Files with the same companions must get the same array, which is then indexed once.
   */
  companions?(from: string): readonly string[] | undefined;
}

const RULES: Record<Language, (checkout: Checkout) => LinkRules> = {
  javascript: javascriptRules,
  python: pythonRules,
  csharp: csharpRules,
  swift: swiftRules,
};

/** Builds each language's rules on first use. */
export function rulesFor(checkout: Checkout): (language: Language) => LinkRules {
  const built: Partial<Record<Language, LinkRules>> = {};
  return (language) => {
    built[language] ??= RULES[language](checkout);
    return built[language];
  };
}
