/** One selector for each signal. The scan counts the facts that it selects, and `explain` shows their lines. */
import type { Assertion, Effect, Facts, Gate, Mock, Pin, Reference, TextKind } from '../../../shared/facts.js';
import { overlaps } from '../../../shared/ranges.js';
import type { Counts } from '../../../shared/signals.js';
import type { LinkedFile } from '../link/linked-file.js';
import { helpersOf, within } from '../link/reach.js';
import type { LinkedBlock } from '../link/test-sites.js';

/** A file, or one test of it, with the facts that count for it. */
export interface Scope {
  linked: LinkedFile;
  /** Absent for the file. */
  test?: LinkedBlock;
  /** Without the implicit ones. */
  assertions: Assertion[];
  effects: Effect[];
  mocks: Mock[];
  references: Reference[];
}

export type Located = { line: number; endLine?: number };

export interface Selector {
  select(scope: Scope): Located[];
  /** By default, the number of selected facts. */
  count?(scope: Scope): number;
  /** By default, the selected facts are shown whole. */
  locate?(selected: Located[], scope: Scope): Located[];
}

/** The other counts say how large a file or test is, and point at no lines. */
export type SelectedSignal = Exclude<keyof Counts, 'lines' | 'tests' | 'helperExpects'>;

const LARGE_LITERAL_LINES = 4;

export const SELECTORS: Record<SelectedSignal, Selector> = {
  expects: { select: (scope) => scope.assertions },
  weakExpects: assertions(({ weak }) => weak),
  callExpects: assertions(({ call }) => call),
  callExpectsWith: assertions(({ call }) => call === 'with'),
  callExpectsCounted: assertions(({ call }) => call === 'counted'),
  sqlTextAsserts: pinned('sql'),
  mocks: { select: ({ linked, mocks }) => fileWide(linked.facts).moduleMocks.concat(ofKind(mocks, 'stub')) },
  moduleMocks: { select: ({ linked }) => fileWide(linked.facts).moduleMocks },
  sourceTextAsserts: assertions((assertion, scope) => textKindOf(assertion, scope) === 'source'),
  repoTextAsserts: assertions(textKindOf),
  literalExpects: assertions(({ expected }) => expected?.literal),
  fixtureImports: { select: ({ linked }) => fileWide(linked.facts).fixtureImports },
  largeLiteralExpects: assertions(largeLiteralLines),
  literalLines: {
    ...assertions(largeLiteralLines),
    count: (scope) => scope.assertions.reduce((sum, assertion) => sum + largeLiteralLines(assertion), 0),
  },
  snapshotAsserts: pinned('snapshot'),
  inlineSnapshots: pinned('inline-snapshot'),
  digestPins: pinned('digest'),
  countPins: pinned('count'),
  deletedFileAsserts: pinned('deleted-file'),
  gatedSuites: { select: (scope) => gatesIn(scope).filter(({ suite }) => suite) },
  dependencyGates: {
    select: (scope) => gatedTests(scope, 'dependency'),
    locate: (_, scope) => gateLines(scope, 'dependency'),
  },
  machineGates: {
    select: (scope) => (scope.test ? gatedTests(scope, 'machine') : gatesIn(scope, 'machine')),
    locate: (_, scope) => gateLines(scope, 'machine'),
  },
  gitShellouts: effects('git'),
  pythonShellouts: effects('python'),
  realWaits: { select: (scope) => (fileWide(scope.linked.facts).fakesTimers ? [] : ofKind(scope.effects, 'wait')) },
  machinePaths: effects('machine-path'),
  skipped: { select: (scope) => testsWhere(scope, ({ skipped }) => skipped), locate: firstLines },
  focused: {
    select: focusedBlocks,
    count: (scope) => Math.min(focusedBlocks(scope).length, scope.test ? 1 : Number.POSITIVE_INFINITY),
    locate: firstLines,
  },
};

/** A test has the facts of its own text, and of the helpers in its file that it uses. */
export function scopeOf(linked: LinkedFile, test?: LinkedBlock): Scope {
  const { facts, module } = linked;
  const helpers = test ? helpersOf(module, test.block).filter((declared) => declared.module === module) : [];
  const inside = <Fact extends { start: number }>(list: Fact[]): Fact[] => {
    if (!test) return list;
    const own = within(list, test.block);
    if (helpers.length === 0) return own;
    return [...new Set([...own, ...helpers.flatMap(({ definition }) => within(list, definition))])];
  };
  return {
    linked,
    test,
    assertions: inside(facts.assertions).filter(({ kind }) => kind !== 'implicit'),
    effects: inside(facts.effects),
    mocks: inside(facts.mocks),
    references: inside(facts.references),
  };
}

function assertions(matches: (assertion: Assertion, scope: Scope) => unknown): Selector {
  return { select: (scope) => scope.assertions.filter((assertion) => matches(assertion, scope)) };
}

function pinned(kind: Pin): Selector {
  return assertions(({ pin }) => pin === kind);
}

function effects(kind: Effect['kind']): Selector {
  return { select: (scope) => ofKind(scope.effects, kind) };
}

function ofKind<Fact extends { kind: string }>(facts: Fact[], kind: Fact['kind']): Fact[] {
  return facts.filter((fact) => fact.kind === kind);
}

/** 0 unless the assertion expects a large literal. */
function largeLiteralLines({ expected }: Assertion): number {
  return expected && expected.lines >= LARGE_LITERAL_LINES ? expected.lines : 0;
}

/** The kind of repository text that an assertion checks. An imported helper counts only if it does read a file. */
function textKindOf({ text, textVia }: Assertion, { linked }: Scope): TextKind | undefined {
  if (text || !textVia) return text;
  const read = linked.module.resolve(textVia.target).find(({ definition }) => definition.text)?.definition.text;
  return read === 'given' ? textVia.path : read;
}

const fileWideCache = new WeakMap<Facts, { moduleMocks: Mock[]; fixtureImports: Effect[]; fakesTimers: boolean }>();

/** The facts that apply to every test of a file, wherever they are written. Cached, since each test asks. */
function fileWide(facts: Facts) {
  const found = fileWideCache.get(facts) ?? {
    moduleMocks: ofKind(facts.mocks, 'module'),
    fixtureImports: ofKind(facts.effects, 'fixture-import'),
    fakesTimers: ofKind(facts.effects, 'fake-timers').length > 0,
  };
  fileWideCache.set(facts, found);
  return found;
}

function testsWhere({ linked, test }: Scope, matches: (test: LinkedBlock) => boolean): Located[] {
  return (test ? [test] : linked.tests).filter(matches).map(({ block }) => block);
}

/** For a test: itself and the suites around it. */
function focusedBlocks({ linked, test }: Scope): Located[] {
  const around: LinkedBlock[] = [];
  for (let block = test; block; block = block.parent) around.push(block);
  return (test ? around : linked.blocks).map(({ block }) => block).filter(({ focused }) => focused);
}

function gatesIn({ linked, test }: Scope, on?: Gate['on']): Gate[] {
  return linked.facts.gates.filter((gate) => (!on || gate.on === on) && (!test || overlaps(gate, test.block)));
}

/** The tests that have a conditional skip around them, in them, or in a helper that they use. */
function gatedTests(scope: Scope, on: Gate['on']): Located[] {
  const { module } = scope.linked;
  if (!module.companions && module.support.every(({ facts }) => facts.gates.length === 0)) return [];
  return testsWhere(
    scope,
    ({ block }) =>
      module.facts.gates.some((gate) => gate.on === on && overlaps(gate, block)) ||
      helpersOf(module, block).some((helper) =>
        within(helper.module.facts.gates, helper.definition).some((gate) => gate.on === on && !gate.suite),
      ),
  );
}

/** Where each conditional skip starts. A test whose skip is in a helper is shown in its place. */
function gateLines(scope: Scope, on: Gate['on']): Located[] {
  const gates = gatesIn(scope, on);
  const hasOwnGate = ({ line, endLine = line }: Located) =>
    gates.some((gate) => gate.line <= endLine && line <= gate.endLine);
  return firstLines([...gates, ...gatedTests(scope, on).filter((test) => !hasOwnGate(test))]);
}

function firstLines(selected: Located[]): Located[] {
  return selected.map(({ line }) => ({ line }));
}
