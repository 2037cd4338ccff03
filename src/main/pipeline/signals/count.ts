import type { FileAudit } from '../../../shared/audit.js';
import type { Effect, Facts } from '../../../shared/facts.js';
import { overlaps, type Range } from '../../../shared/ranges.js';
import type { Churn, Counts, Likeness, RowSignals, Signals, Timing, UnitSignals } from '../../../shared/signals.js';
import type { LinkedFile } from '../link/linked-file.js';
import { helpersOf, within } from '../link/reach.js';
import type { LinkedBlock } from '../link/test-sites.js';
import { featuresOf } from '../strength.js';
import { countAssertions, countHelperCalls } from './assertion-counts.js';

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
      ...row(countTest(linked, test), context.unitTimings?.[index]),
    }),
  );
  return { ...row(countFile(linked), context.timing), ...(context.standalone && { standalone: true }), units };
}

function countFile(linked: LinkedFile): Counts {
  const { facts, tests, blocks } = linked;
  return {
    lines: facts.lines,
    tests: tests.length,
    ...countIn(linked, [{ start: 0, end: Number.POSITIVE_INFINITY }]),
    gatedSuites: facts.gates.filter(({ suite }) => suite).length,
    dependencyGates: tests.filter((test) => gatesOn(linked, test).includes('dependency')).length,
    machineGates: facts.gates.filter(({ on }) => on === 'machine').length,
    skipped: tests.filter(({ skipped }) => skipped).length,
    focused: blocks.filter(({ block }) => block.focused).length,
  };
}

/** A test is its own text and the helpers of its file that it uses, with the file as context. */
function countTest(linked: LinkedFile, test: LinkedBlock): Counts {
  const { block } = test;
  const gates = gatesOn(linked, test);
  let focused = false;
  for (let above: LinkedBlock | undefined = test; above; above = above.parent) focused ||= above.block.focused;
  return {
    lines: block.endLine - block.line + 1,
    // Subtests share out their parent's lines and stubs.
    tests:
      within(linked.facts.blocks, block).filter(({ kind, via }) => kind === 'test' && via?.presumed !== false).length ||
      1,
    ...countIn(linked, rangesOf(linked, test)),
    gatedSuites: linked.facts.gates.filter((gate) => gate.suite && overlaps(gate, block)).length,
    dependencyGates: Number(gates.includes('dependency')),
    machineGates: Number(gates.includes('machine')),
    skipped: Number(test.skipped),
    focused: Number(focused),
  };
}

function countIn(
  linked: LinkedFile,
  ranges: Range[],
): Omit<Counts, 'lines' | 'tests' | `${string}Gates` | 'gatedSuites' | 'skipped' | 'focused'> {
  const { facts, module } = linked;
  const inside = <Fact extends { start: number }>(list: Fact[]): Fact[] =>
    ranges.length === 1
      ? within(list, ranges[0] as Range)
      : [...new Set(ranges.flatMap((range) => within(list, range)))];
  const effects = inside(facts.effects);
  const effectsOf = (kind: Effect['kind']): number => countOf(effects, kind);
  const { moduleMocks, fixtureImports, fakesTimers } = fileContextOf(facts);
  return {
    helperExpects: countHelperCalls(inside(facts.references), module),
    mocks: moduleMocks + inside(facts.mocks).filter(({ kind }) => kind === 'stub').length,
    moduleMocks,
    fixtureImports,
    gitShellouts: effectsOf('git'),
    pythonShellouts: effectsOf('python'),
    realWaits: fakesTimers ? 0 : effectsOf('wait'),
    machinePaths: effectsOf('machine-path'),
    ...countAssertions(inside(facts.assertions), module),
  };
}

/** What holds for every test of a file, wherever it is written. */
interface FileContext {
  moduleMocks: number;
  fixtureImports: number;
  fakesTimers: boolean;
}

const fileContexts = new WeakMap<Facts, FileContext>();

function fileContextOf(facts: Facts): FileContext {
  const context = fileContexts.get(facts) ?? {
    moduleMocks: countOf(facts.mocks, 'module'),
    fixtureImports: countOf(facts.effects, 'fixture-import'),
    fakesTimers: countOf(facts.effects, 'fake-timers') > 0,
  };
  fileContexts.set(facts, context);
  return context;
}

function countOf<Fact extends { kind: string }>(list: Fact[], kind: Fact['kind']): number {
  return list.filter((fact) => fact.kind === kind).length;
}

export function rangesOf({ module }: LinkedFile, { block }: LinkedBlock): Range[] {
  const helpers = helpersOf(module, block).filter((declared) => declared.module === module);
  return [block, ...helpers.map(({ definition }) => definition)];
}

/** What a test's running depends on: the gates around it, in it, and in the helpers that it uses. */
function gatesOn({ module }: LinkedFile, { block }: LinkedBlock): string[] {
  if (!module.companions && module.support.every(({ facts }) => facts.gates.length === 0)) return [];
  const inHelpers = helpersOf(module, block).flatMap((declared) =>
    within(declared.module.facts.gates, declared.definition).filter(({ suite }) => !suite),
  );
  return [...module.facts.gates.filter((gate) => overlaps(gate, block)), ...inHelpers].map(({ on }) => on);
}
