import type { FileAudit } from '../../../shared/audit.js';
import type { Reference } from '../../../shared/facts.js';
import type { Churn, Counts, Likeness, RowSignals, Signals, Timing, UnitSignals } from '../../../shared/signals.js';
import type { LinkedFile } from '../link/linked-file.js';
import type { Module } from '../link/module.js';
import { reachedFrom, within } from '../link/reach.js';
import type { LinkedBlock } from '../link/test-sites.js';
import { featuresOf } from '../strength.js';
import { SELECTORS, type SelectedSignal, type Selector, scopeOf } from './selectors.js';

/** What is known about a file from outside its text. Paths are as reports show them. */
export interface Context {
  file: string;
  source: string | null;
  churn?: Churn | null;
  timing?: Timing | null;
  /** By the index of the test. */
  unitTimings?: (Timing | null)[];
  standalone?: boolean;
  audit: FileAudit;
}

const NO_CHURN: Churn = { testCommits: null, sourceCommits: null, coChangeCommits: null };
const NO_LIKENESS: Likeness = { duplicateOf: null, similarTo: null, sharedHarnessLines: 0, sharedHarnessFiles: 0 };
const SELECTED = Object.entries(SELECTORS) as [SelectedSignal, Selector][];
/** Copying this for each test is much faster than building an object from entries. */
const NO_COUNTS = Object.fromEntries(
  ['lines', 'tests', 'helperExpects', ...Object.keys(SELECTORS)].map((signal) => [signal, 0]),
) as Record<keyof Counts, number>;

/** Counts a file's facts into its signals and those of each test, for every language. */
export function countSignals(linked: LinkedFile, context: Context): Signals {
  const row = (counts: Counts, timing: Timing | null | undefined): RowSignals => ({
    file: context.file,
    ...counts,
    source: context.source,
    sourceLines: linked.source?.lines ?? null,
    sourceFiles: linked.source?.files ?? null,
    dataSubject: linked.source?.isData ?? false,
    ...NO_LIKENESS,
    ...(context.churn ?? NO_CHURN),
    durationMs: timing?.durationMs ?? null,
    failed: timing?.failed ?? false,
  });
  const features = featuresOf(linked, context.audit);
  const units = linked.tests.map(
    (test, index): UnitSignals => ({
      name: test.name,
      fullName: test.fullName,
      titlePattern: test.titlePattern ?? null,
      line: test.block.line,
      endLine: test.block.endLine,
      staticCases: test.cases,
      features: features[index] ?? null,
      ...row(countsOf(linked, test), context.unitTimings?.[index]),
    }),
  );
  return { ...row(countsOf(linked), context.timing), ...(context.standalone && { standalone: true }), units };
}

/** The counts of one test, or of the file if none is given. */
function countsOf(linked: LinkedFile, test?: LinkedBlock): Counts {
  const scope = scopeOf(linked, test);
  const counts = { ...NO_COUNTS };
  counts.lines = test ? test.block.endLine - test.block.line + 1 : linked.facts.lines;
  counts.tests = test ? countSubtests(linked, test) : linked.tests.length;
  counts.helperExpects = scope.references.filter((reference) => callsAssertingHelper(reference, linked.module)).length;
  for (const [signal, { select, count }] of SELECTED) counts[signal] = count?.(scope) ?? select(scope).length;
  return counts;
}

/** Includes the test itself. Its lines and stubs are divided among them. */
function countSubtests({ facts }: LinkedFile, { block }: LinkedBlock): number {
  return within(facts.blocks, block).filter(({ kind, via }) => kind === 'test' && via?.presumed !== false).length || 1;
}

/** A helper of another file that asserts is counted, so that a test's own assertions are not taken for all it checks. */
function callsAssertingHelper({ start, target, called }: Reference, module: Module): boolean {
  if (!called || within(module.facts.assertions, { start, end: start + 1 }).length > 0) return false;
  const found = module.resolve(target);
  if (found.length === 0) return /^(?:assert|expect|verify)[A-Z_]/.test(module.facts.targets[target]?.name ?? '');
  return reachedFrom(found.filter((declared) => declared.module !== module)).some(({ module: home, definition }) =>
    within(home.facts.assertions, definition).some(({ kind }) => kind !== 'implicit'),
  );
}
