/** Picks the runner rules for a file's language. */
import { memoize } from '../../../shared/collections.js';
import type { Language } from '../../../shared/facts.js';
import type { Checkout } from '../checkout.js';
import { languageOf } from '../test-paths.js';
import { csharpRunnerRules } from './csharp.js';
import { javascriptRunnerRules } from './javascript.js';
import { PytestRules } from './python.js';
import type { RunnerRules } from './runner-rules.js';
import { swiftRunnerRules } from './swift.js';

const RULES: Record<Language, (checkout: Checkout) => RunnerRules> = {
  javascript: javascriptRunnerRules,
  python: (checkout) => new PytestRules(checkout),
  csharp: csharpRunnerRules,
  swift: swiftRunnerRules,
};

const built = new WeakMap<Checkout, (language: Language) => RunnerRules>();

/** The rules for the language of `path`, built once for each checkout. */
export function runnerRulesFor(checkout: Checkout, path: string): RunnerRules | undefined {
  const language = languageOf(path);
  const rulesOf = built.get(checkout) ?? memoize((name: Language) => RULES[name](checkout));
  built.set(checkout, rulesOf);
  return language && rulesOf(language.name);
}
