/** Measures, for every language, what `strength` is estimated from. */
import type { FileAudit, TestAudit } from '../../shared/audit.js';
import type { Assertion, Block, Observation } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';
import type { Features } from '../../shared/strength.js';
import type { LinkedFile } from './link/linked-file.js';
import type { Module } from './link/module.js';
import { helpersOf, namedIn, within } from './link/reach.js';
import { writtenCheck } from './oracles/checks.js';

/** Such tests tend to take the short way through the code, which many faults leave as it was. */
const NEGATIVE_TITLE =
  /\b(?:errors?|throws?|fail\w*|invalid|reject\w*|bad|wrong|malformed|not|no|non|never|cannot|without|empty|missing|undefined|null|false|unknown|ignor\w+|skip\w*|disabled?|nothing|unchanged|default|fall(?:s? ?back)?)\b|n['’]t\b/i;

/** By the index of the test; null for one that is skipped or could not be read. */
export function featuresOf(linked: LinkedFile, audit: FileAudit): (Features | null)[] {
  const { module, tests } = linked;
  const own = tests.map(({ block }) => liveAssertions(module, block));

  const measured = tests.map(({ block, skipped }, index) => {
    const observed = audit.tests[index] as TestAudit;
    if (skipped || observed.skipped || observed.unread) return null;
    const fails = howItFails(observed);
    const assertions = fails === 'on-check' ? [...(own[index] ?? []), ...assertionsBehind(module, block)] : [];
    const { pinsMessage, ...ofAssertions } = observedFeatures([...new Set(assertions)]);
    return {
      fails,
      ...ofAssertions,
      negative: Number(!pinsMessage && NEGATIVE_TITLE.test(wordsOf(block.title))),
      variety: block.words ?? 0,
      waits: Number(block.waits ?? false),
      ...reachOf(linked, block),
    };
  });
  const standings = standingsOf(measured.flatMap((test) => test?.subjects ?? []));
  return measured.map((test) => test && { standing: standings.get(test.subjects) as number, ...test });
}

function howItFails({ oracles, flaws, empty, runsNoProduction }: TestAudit): Features['fails'] {
  if (empty || runsNoProduction || flaws.some(({ fatal }) => fatal)) return 'never';
  return oracles.some(({ flawRule }) => !flawRule) ? 'on-check' : 'on-throw';
}

/** Outside JavaScript a title is the name of a function. */
function wordsOf(title: string): string {
  return title.includes(' ') ? title : title.replace(/_|(?<=[a-z])(?=[A-Z])/g, ' ');
}

/** From the summaries of the production modules that the test names, which the linker has read in any case. */
function reachOf({ module, source }: LinkedFile, block: Block): Pick<Features, 'focus' | 'spread'> {
  const reached = namedIn(module, block)
    .map((declared) => declared.module)
    .filter(({ facts }) => !facts.testSide);
  return {
    focus: Number(reached.some(({ path }) => path === source?.path)),
    spread: reached.reduce((most, { facts }) => Math.max(most, facts.imports.length), 0),
  };
}

/** For each value, the share of them all that is smaller, with half of those that are equal. */
function standingsOf(values: number[]): Map<number, number> {
  const sorted = values.toSorted((a, b) => a - b);
  const firsts = new Map([...sorted.entries()].reverse().map(([index, value]) => [value, index]));
  // A later entry replaces an earlier one, so `index` ends as that of the last equal value.
  return new Map(
    sorted.map((value, index) => [value, ((firsts.get(value) as number) + index + 1) / (2 * sorted.length)]),
  );
}

/** The assertions of a range of code that can fail. */
export function liveAssertions(module: Module, range: Range): Assertion[] {
  return within(module.facts.assertions, range).filter((assertion) => !writtenCheck(module, assertion).flawRule);
}

/** The live assertions of the helpers that a range uses, in any file and at any depth. */
export function assertionsBehind(module: Module, range: Range): Assertion[] {
  return helpersOf(module, range).flatMap((helper) => liveAssertions(helper.module, helper.definition));
}

type Observing = Assertion & { observes: Observation };

/** What a test's live assertions look at, and how closely. */
export function observedFeatures(assertions: Assertion[]) {
  const all = assertions.filter((each): each is Observing => each.observes !== undefined && each.kind !== 'type');
  const share = (test: (assertion: Observing) => boolean): number => all.filter(test).length / Math.max(1, all.length);
  const telling = all.filter((assertion) => !isVague(assertion));
  const pinsMessage = all.some(({ kind, observes }) => kind === 'error' && observes.size > 0);
  const expectsFailure = share(isBareThrow) === 1 || all.some(({ observes }) => observes.errorStatus);
  return {
    expected: detailOf(all),
    exact: share(isExact),
    subjects: new Set(telling.map(({ observes }) => observes.subject)).size,
    direct: share(({ observes }) => observes.direct && !observes.shape),
    vague: Number(all.length > 0 && telling.length === 0),
    failure: Number(expectsFailure),
    pinsMessage,
  };
}

/** A second expected value says more than a longer first one, and a repeated one says nothing new. */
function detailOf(all: Observing[]): number {
  const byValue = new Map<number, number>();
  for (const assertion of all) {
    const { expected, size } = assertion.observes;
    const detail = Math.log1p(size) * (isExact(assertion) ? 1 : 0.5);
    byValue.set(expected, Math.max(detail, byValue.get(expected) ?? 0));
  }
  return [...byValue.values()].reduce((sum, detail) => sum + detail, 0);
}

function isExact({ kind, call, negated, observes }: Observing): boolean {
  const isWhole = kind === 'equal' || kind === 'snapshot' || call === 'with' || (kind === 'error' && observes.size > 0);
  return isWhole && !negated && !observes.shape;
}

function isVague(assertion: Observing): boolean {
  const { shape, absence } = assertion.observes;
  return shape || absence || isBareThrow(assertion);
}

function isBareThrow({ kind, negated, observes }: Observing): boolean {
  return kind === 'error' && !negated && observes.size === 0;
}
