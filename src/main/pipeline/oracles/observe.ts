/** Gathers, for every language, what the audit's rules judge: each test's oracles and what is wrong with them. */
import type { FileAudit, LocatedFlaw, Oracle, TestAudit } from '../../../shared/audit.js';
import type { Exemption, Flaw } from '../../../shared/facts.js';
import { contains, overlaps, touching } from '../../../shared/ranges.js';
import { purposesIn } from '../../../worker/analysis/purpose.js';
import type { LinkedFile } from '../link/linked-file.js';
import type { Declared, Module } from '../link/module.js';
import type { LinkedBlock } from '../link/test-sites.js';
import { type Check, checksIn, holds, writtenCheck } from './checks.js';
import { type Helpers, isWritten } from './helpers.js';
import type { Isolation, ProductionReach } from './production.js';
import { sharedTeardownsOf, type Teardown } from './shared-teardowns.js';

/** Without `production`, as when a file is analysed alone, every test is taken to run production code. */
export function observeFile(linked: LinkedFile, helpers: Helpers, production?: ProductionReach): FileAudit {
  const { module, facts, tests } = linked;
  const exemptions = exemptedTests(tests, facts.exemptions);
  const teardowns = teardownChecks(linked, helpers);
  const purposeOf = purposesIn(linked.path);
  const isolated = production?.isolatedTests(linked);

  const observeTest = (test: LinkedBlock, index: number): TestAudit => {
    const { block } = test;
    const subtests = subtestsOf(tests, index);
    const isInSubtest = (start: number): boolean => subtests.some((subtest) => holds(subtest.block, start));
    const reached = helpers.reachedFrom(module, block);
    const own = withoutRepeats([...checksIn(module, block, helpers.isAssertionName), ...reached.checks]);
    const oracles = [
      ...own.map((check) => (isInSubtest(check.start) ? ofSubtest(check) : check)),
      ...(block.empty ? [] : teardowns(test)),
    ];
    // A project-wide teardown shows only that the test can fail, so it counts only when nothing else does.
    if (!block.empty && oracles.every(({ flawRule }) => flawRule)) oracles.push(...sharedCheck(module, test, helpers));
    const isLive = oracles.some(({ flawRule }) => !flawRule);
    // A test that only groups subtests is skipped or exempted when all of them are.
    const groups = oracles.length === 0 && subtests.length > 0;
    const excused = groups && subtests.every((subtest) => subtest.skipped || exemptions.has(subtest));
    return {
      skipped: test.skipped || (excused && subtests.every(({ skipped }) => skipped)),
      exemption: exemptions.get(test) ?? (excused ? 'its subtests are exempted' : null),
      unread:
        facts.syntaxErrors.some((error) => overlaps(error, block) || holds(block, error.start)) ||
        (!isLive && mayHideOracle(module, reached.definitions)),
      empty: block.empty ?? false,
      purpose: purposeOf(block),
      helpers: reached.definitions.size,
      oracles,
      flaws: touching(facts.flaws, block)
        .filter((flaw) => (flaw.disables === 'test' ? overlaps(flaw, block) : isPlainFlawIn(flaw, test)))
        .filter(({ start }) => !isInSubtest(start))
        .map(located),
    };
  };
  const observed = tests.map((test, index) => withIsolation(observeTest(test, index), isolated?.get(test)));
  return { tests: observed, flaws: flawsOutsideTests(linked) };
}

/** A test that another rule already stops needs no second finding, and a type test means to run nothing. */
function withIsolation(test: TestAudit, isolation: Isolation | undefined): TestAudit {
  const live = test.oracles.filter(({ flawRule }) => !flawRule);
  if (!isolation || live.some(isBeyondReach)) return test;
  const isStopped =
    live.length === 0 || live.some(({ selfComparison }) => selfComparison) || test.flaws.some(({ fatal }) => fatal);
  const flaws = isStopped ? test.flaws : [...test.flaws, isolation.flaw];
  return { ...test, flaws, runsNoProduction: isolation.isTotal };
}

/** The compiler decides a type check, and a shared teardown is not part of a test's reach. */
function isBeyondReach({ kind, matcher, origin }: Oracle): boolean {
  return kind === 'type' || matcher === 'compiler' || origin === 'teardown';
}

function subtestsOf(tests: LinkedBlock[], index: number): LinkedBlock[] {
  const { block } = tests[index] as LinkedBlock;
  let end = index + 1;
  while (end < tests.length && contains(block, (tests[end] as LinkedBlock).block)) end++;
  return tests.slice(index + 1, end);
}

/** What is wrong with a subtest's assertion is reported once, there. */
function ofSubtest(check: Check): Check {
  return { ...check, origin: 'subtest', selfComparison: undefined };
}

/** A helper that is also named like an assertion is one oracle, and what it reaches says more than its name. */
function withoutRepeats(checks: Check[]): Check[] {
  const followed = new Set(checks.filter(({ origin }) => origin === 'helper').map(({ start }) => start));
  return checks.filter(({ origin, start }) => origin !== 'name' || !followed.has(start));
}

/** The live assertions that run after a test, in the teardowns of the suites around it. */
function teardownChecks({ module, blocks }: LinkedFile, helpers: Helpers): (test: LinkedBlock) => Check[] {
  const teardowns = blocks
    .filter(({ kind }) => kind === 'teardown')
    .map(({ block, parent }) => ({ suite: parent?.block, checks: teardownCheck({ module, span: block }, helpers) }));
  return ({ block }) => teardowns.flatMap(({ suite, checks }) => (!suite || contains(suite, block) ? checks : []));
}

/** One live assertion of a teardown that the test inherits or shares. It may be in another file, so it takes the test's line. */
function sharedCheck(module: Module, test: LinkedBlock, helpers: Helpers): Check[] {
  const [check] = sharedTeardownsOf(module, test).flatMap((teardown) => teardownCheck(teardown, helpers));
  return check ? [{ ...check, line: test.block.line }] : [];
}

function teardownCheck({ module, span }: Teardown, helpers: Helpers): Check[] {
  const check = [...checksIn(module, span, helpers.isAssertionName), ...helpers.reachedFrom(module, span).checks].find(
    (each) => isWritten(each) && !each.flawRule,
  );
  return check ? [{ ...check, origin: 'teardown', selfComparison: undefined }] : [];
}

/** A helper that could not be read, in whole or in part, may be where a test asserts. */
function mayHideOracle(module: Module, reached: Set<Declared>): boolean {
  const isBroken = ({ facts }: Module): boolean => facts.syntaxErrors.length > 0;
  return (
    [module, ...module.hosts]
      .flatMap(({ support }) => support)
      .some((used) => used.lacksHelper || (used !== module && isBroken(used))) ||
    [...reached].some(({ module, definition }) =>
      module.facts.syntaxErrors.some((error) => overlaps(error, definition)),
    )
  );
}

function isPlainFlawIn(flaw: Flaw, { block }: LinkedBlock): boolean {
  return flaw.disables === 'nothing' && holds(block, flaw.start);
}

function flawsOutsideTests({ module, facts, blocks }: LinkedFile): LocatedFlaw[] {
  const judged = blocks.filter(({ kind, skipped }) => kind === 'test' || skipped).map(({ block }) => block);
  // A method that is named like a test, and that no suite runs, is not judged.
  const leftOut = [...judged, ...(facts.classes ? facts.blocks.filter(({ kind }) => kind === 'test') : [])];
  const exemptLines = new Set(facts.exemptions.map(({ line, above }) => (above === undefined ? line : line + 1)));
  const isOutside = (fact: Flaw | (typeof facts.assertions)[number]): boolean =>
    !exemptLines.has(fact.line) && !touching(leftOut, fact).some((block) => overlaps(block, fact));
  const dead = facts.assertions
    .filter((assertion) => assertion.flaw && isOutside(assertion))
    .map((assertion) => writtenCheck(module, assertion))
    .flatMap(({ line, flawRule: rule, flawDetail: detail = '' }) =>
      rule ? [{ rule, line, detail, fatal: false }] : [],
    );
  return [...facts.flaws.filter((flaw) => flaw.disables !== 'span' && isOutside(flaw)).map(located), ...dead];
}

function located({ rule, line, detail, disables }: Flaw): LocatedFlaw {
  return { rule, line, detail, fatal: disables === 'test' };
}

/** The reason of each exempted test. A comment is for the test that it stands above, or else the innermost that it is on or in. */
export function exemptedTests(tests: LinkedBlock[], exemptions: Exemption[]): Map<LinkedBlock, string> {
  const reasons = new Map<LinkedBlock, string>();
  for (const { start, line, above, reason } of exemptions) {
    const below = tests.find(({ block }) => above !== undefined && (block.start === above || block.line === line + 1));
    const test =
      below ?? tests.findLast(({ block }) => holds(block, start) || (block.line <= line && line <= block.endLine));
    if (test) reasons.set(test, reason);
  }
  return reasons;
}
