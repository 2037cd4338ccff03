/** Decides which of the files that were opened may hold a test that was not seen. */

import type { Block, Language, Unrecognised } from '../../shared/facts.js';
import type { Problem } from '../../shared/records.js';
import type { Checkout } from '../checkout/checkout.js';
import { hasTestName } from '../checkout/test-paths.js';
import { textOrEmpty } from '../checkout/text.js';
import type { LinkedFile } from './link/linked-file.js';
import { unknownTests } from './link/test-sites.js';

/** How a test begins, for text that does not parse. */
const OPENS_TEST: Record<Language, RegExp> = {
  javascript: /(?:^|[^\w$.'"`])(?:\w+\.)?[xf]?(?:it|test|specify|describe)(?:\.\w+)*\s*\(\s*['"`[]/,
  python: /^\s*(?:async\s+)?def\s+test/m,
  csharp: /^\s*\[(?:\w+\.)*\w*(?:Fact|Theory|Test|TestCase|TestMethod)\b/m,
  swift: /\bfunc\s+test|@Test\b|\bit\s*\(\s*"/,
};

/** The problems met in reading, with those that hide no test marked so, and a problem for each file with unknown tests. */
export function problemsOfTests(checkout: Checkout, problems: Problem[], linked: LinkedFile[]): Problem[] {
  const withTests = linked.filter(({ tests }) => tests.length > 0);
  const used = new Set(withTests.flatMap(({ path, helpers }) => [path, ...helpers]));
  const languages = new Map(linked.map(({ path, facts }) => [path, facts.language]));

  // Test folders hold broken files on purpose, as input.
  const isInput = ({ file, kind }: Problem): boolean => {
    if (kind !== 'syntax' || used.has(file) || hasTestName(file)) return false;
    const language = languages.get(file);
    return !language || !OPENS_TEST[language].test(textOrEmpty(checkout, file));
  };
  const met = problems.map((problem) => (isInput(problem) ? { ...problem, hidesTests: false } : problem));

  const named = new Set(met.filter(({ hidesTests }) => hidesTests).map(({ file }) => file));
  const unknown = linked.flatMap((file) => {
    const isHelper = file.tests.length === 0 && used.has(file.path) && !hasTestName(file.path);
    return named.has(file.path) ? [] : (unknownTestsProblem(file, isHelper) ?? []);
  });
  const replaced = new Set(unknown.map(({ file }) => file));
  return [...met.filter(({ file }) => !replaced.has(file)), ...unknown];
}

/** In a helper, what merely has the shape of a test is data for the tests that use it. */
function unknownTestsProblem({ path, module, facts, blocks }: LinkedFile, isHelper: boolean): Problem | undefined {
  const isTestFile = hasTestName(path) || blocks.some(({ kind }) => kind === 'test');
  // A script that calls a function of its own has no runner.
  const isOfRunner = ({ target, resembles }: NonNullable<Block['via']>): boolean =>
    resembles !== 'shape' && module.resolve(target).every((declared) => declared.module !== module);
  const calls = unknownTests(module, blocks)
    .filter(({ via }) => via && (isTestFile || isOfRunner(via)) && (!isHelper || via.resembles === 'name'))
    .map(({ line, title }): Unrecognised => ({ line, what: `"${title}"` }));
  const [first, ...others] = [...calls, ...((!isHelper && facts.unrecognised) || [])].sort((a, b) => a.line - b.line);
  if (!first) return undefined;
  const subject =
    others.length > 0 ? `${first.what} and ${others.length} more look like tests` : `${first.what} looks like a test`;
  const cause = `${subject} of a runner or wrapper that is not known`;
  return { file: path, kind: 'unsupported', line: first.line, cause, hidesTests: true };
}
