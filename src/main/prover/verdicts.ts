/** Has the store judge the outcomes, and words the evidence for each verdict. */
import { posix } from 'node:path';
import { memoize } from '../../shared/collections.js';
import type { Fault, ProvedTest, UnknownCause } from '../../shared/proof.js';
import { judgeOutcomes, type SiteVerdict } from '../../store/index.js';
import { hasTestName, isTestPath } from '../checkout/test-paths.js';
import { counted } from '../output/wording.js';
import { hashOfTest } from '../pipeline/proofs.js';
import { type Confirmation, wordsOf } from './confirm.js';
import type { Attempt, CaseResult } from './plugins/protocol.js';
import type { Site } from './selection.js';
import type { Workspace } from './workspace.js';

export interface Observed {
  site: Site;
  cases: (CaseResult & { confirmation?: Confirmation })[];
  outOfTime: boolean;
}

const TYPE_CHECK =
  /@ts-expect-error|\b(?:expectTypeOf|assertType|expectType|assert_type|reveal_type)\b|\bsatisfies\b|\btype \w+ =|(?:Equals?|Expect)</;
const RESOURCE_CHECK =
  /performance\.now|hrtime|memoryUsage|Date\.now\(\) *-|perf_counter|monotonic\(|time\(\) *-|tracemalloc/;
/** Assertions that the runner does not count. */
const UNCOUNTED = { javascript: /assert|should|throw|chai/i, python: /assert[A-Z_]|raises|warns|fail|raise/ };
const LONGEST_DIFF = 6;
/** A whole suite's survivors would make a report of many megabytes. */
const SURVIVORS_IN_A_SUITE = 5;

export async function judge(workspace: Workspace, observed: Observed[]): Promise<ProvedTest[]> {
  const usesOpaqueCode = memoize((text: string) => [...wordsOf(text)].some((word) => workspace.opaque.has(word)));
  const verdicts = await judgeOutcomes({
    sites: observed.map(({ site: { file, unit, audit, text, fileText }, outOfTime }, site) => ({
      site,
      skipped: audit.skipped,
      spared: audit.exemption !== null || audit.purpose !== undefined,
      runsNoProduction: audit.runsNoProduction === true && !namesImportedType(text, fileText),
      checksTypes: TYPE_CHECK.test(text) || audit.oracles.some(({ kind }) => kind === 'type'),
      readsSource: unit.sourceTextAsserts > 0,
      checksResources: RESOURCE_CHECK.test(text),
      // A file of production code that holds its own tests has no faults either.
      usesOpaqueCode: usesOpaqueCode(fileText) || !(isTestPath(file) || hasTestName(file) || /\btest/i.test(file)),
      outOfTime,
    })),
    cases: observed.flatMap(({ cases }, site) =>
      cases.map(({ status, reached, spawned, passedOver = 0, confirmation }) => ({
        ...{ site, status, reached, spawned, passedOver },
        confirmation: confirmation?.finding ?? null,
      })),
    ),
    attempts: observed.flatMap((each, site) => attemptsOf(each).map((attempt) => ({ site, ...attempt }))),
  });
  const most = observed.length === 1 ? Infinity : SURVIVORS_IN_A_SUITE;
  return observed.map((each, site) => present(workspace, each, verdicts[site] as SiteVerdict, most));
}

/** A test may exist only to make the compiler accept a declaration. */
function namesImportedType(text: string, fileText: string): boolean {
  const imported = wordsOf(fileText.match(/^import [^'"]+(?= from )/gm)?.join(' ') ?? '');
  return [...text.matchAll(/(?:[:<|&]|\bas|\btypeof) ?([\w$]+)/g)].some(([, name = '']) => imported.has(name));
}

function attemptsOf({ cases }: Observed): Attempt[] {
  return cases.flatMap(({ attempts, confirmation }) => [...(confirmation?.attempts ?? []), ...attempts]);
}

function present(workspace: Workspace, observed: Observed, judged: SiteVerdict, most: number): ProvedTest {
  const { file, unit, text, language } = observed.site;
  const words = wordsOf(text);
  // An emptied function that the test calls by name makes the clearest evidence, and a forced throw the least clear.
  const clarity = ({ fault }: Attempt) => {
    const { owner = '', whole = false } = workspace.ownerOf(language, Math.abs(fault)) ?? {};
    return fault < 0 ? -1 : 2 * Number(words.has(owner)) + Number(whole);
  };
  const attempts = attemptsOf(observed)
    .filter(({ hit }) => hit)
    .sort((a, b) => clarity(b) - clarity(a));
  const failures = attempts.filter(
    ({ outcome, fault }) => outcome === 'assertion' || (outcome !== 'pass' && fault > 0),
  );
  const failed = new Set(failures.map(({ fault }) => fault));
  const passed = new Set(attempts.map(({ fault }) => fault).filter((fault) => fault > 0 && !failed.has(fault)));
  const shown = (id: number) => faultOf(workspace, language, id);
  const survivors = [...passed].slice(0, most).flatMap((id) => shown(id) ?? []);
  const failure = failures.find(({ outcome }) => outcome === 'assertion') ?? failures[0];
  const killer = (failure && shown(failure.fault)) ?? null;
  const { verdict, cause, gates, tried, caught, lift } = judged;
  const reason = reasonOf(observed, judged, { survivor: survivors[0], killer, failure });
  return {
    ...{ file, line: unit.line, test: unit.fullName, verdict, reason, cause, gates },
    ...{ tried, caught, lift, survivors, killer, hash: hashOfTest(text) },
  };
}

function faultOf(workspace: Workspace, language: string, id: number): Fault | undefined {
  const fault = workspace.describe(language, Math.abs(id));
  if (!fault) return undefined;
  const place = { file: posix.relative(workspace.pathOf('.'), fault.file), line: fault.line };
  if (id < 0) return { ...place, change: `\`${fault.owner || 'a function'}()\` throws`, before: [], after: [] };
  const cut = (lines: string[]) =>
    (lines.length > LONGEST_DIFF ? [...lines.slice(0, LONGEST_DIFF - 1), '…'] : lines).map((line) =>
      line.slice(0, 200),
    );
  return { ...place, change: fault.change, before: cut(fault.before), after: cut(fault.after) };
}

const UNKNOWN: Record<UnknownCause, string> = {
  skipped: 'it is skipped',
  failing: 'it is failing already, with no fault on',
  'not-run': 'the runner did not run it: it is left out or expected to fail, or its file or a hook failed',
  'not-repeatable': 'it is not repeatable: it does not pass when it runs again, or alone',
  budget: 'the budget was spent before all its faults were tried',
  elsewhere: 'its subject runs elsewhere: in another process or thread, or in code that takes no faults',
  'load-time': 'its subject is a constant, a file or work done before it begins, out of the reach of faults',
  resources: 'it measures time or memory, which no fault is aimed at',
  types: 'it checks types, which no fault changes',
};

interface Evidence {
  survivor: Fault | undefined;
  killer: Fault | null;
  failure: Attempt | undefined;
}

function reasonOf(observed: Observed, { verdict, cause, tried }: SiteVerdict, evidence: Evidence): string {
  const { survivor, killer, failure } = evidence;
  const quoted = (message?: string) => (message ? ` (${message})` : '');
  if (cause) {
    const message = observed.cases.find(({ message }) => message)?.message;
    return UNKNOWN[cause] + (cause === 'failing' || cause === 'not-repeatable' ? quoted(message) : '');
  }
  const although = `passes although ${survivor?.change}`;
  const note = ranNoAssertion(observed) ? '; no assertion ran' : '';
  if (verdict === 'catches') return `fails when ${killer?.change}${quoted(failure?.message)}`;
  if (verdict === 'runs-nothing') return `it enters no production code${note}`;
  if (verdict === 'blind')
    return `${although}${tried > 1 ? `, and under ${counted(tried - 1, 'other fault')}` : ''}${note}`;
  const crash = `fails only when the code throws or hangs, as when ${killer?.change}${note}`;
  return survivor ? `${although}; ${crash}` : crash;
}

function ranNoAssertion({ site: { audit, language, text, fileText }, cases }: Observed): boolean {
  if (audit.oracles.length === 0) return !audit.unread;
  const isUncounted = language === 'python' ? UNCOUNTED.python.test(text) : UNCOUNTED.javascript.test(text);
  const isOwn = audit.oracles.every(({ origin, kind }) => origin === 'own' && kind !== 'implicit');
  const counts = cases.map(({ assertions, confirmation }) => confirmation?.assertions ?? assertions);
  const hasOtherExpect = /(?:from|require\()\s*['"](?:chai|expect\.js|supertest)['"]/.test(fileText);
  return isOwn && !isUncounted && !hasOtherExpect && counts.every((count) => count === 0);
}
