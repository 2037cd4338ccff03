import type { Assertion, Reference, TextKind } from '../../../shared/facts.js';
import type { Counts } from '../../../shared/signals.js';
import type { Module } from '../link/module.js';
import { reachedFrom, within } from '../link/reach.js';

/** A literal counts as large from this many lines. */
export const LARGE_LITERAL_LINES = 4;

type AssertionCounts = Pick<
  Counts,
  | 'expects'
  | `${'weak' | 'call' | 'literal' | 'largeLiteral'}Expects`
  | `callExpects${'With' | 'Counted'}`
  | Extract<keyof Counts, `${string}Asserts` | `${string}Pins`>
  | 'literalLines'
  | 'inlineSnapshots'
>;

export function countAssertions(all: Assertion[], module: Module): AssertionCounts {
  const assertions = all.filter(({ kind }) => kind !== 'implicit');
  const count = (test: (assertion: Assertion) => unknown): number => assertions.filter(test).length;
  const large = assertions.map(({ expected }) => expected?.lines ?? 0).filter((lines) => lines >= LARGE_LITERAL_LINES);
  return {
    expects: assertions.length,
    weakExpects: count(({ weak }) => weak),
    callExpects: count(({ call }) => call),
    callExpectsWith: count(({ call }) => call === 'with'),
    callExpectsCounted: count(({ call }) => call === 'counted'),
    sqlTextAsserts: count(({ pin }) => pin === 'sql'),
    sourceTextAsserts: count((assertion) => textOf(assertion, module) === 'source'),
    repoTextAsserts: count((assertion) => textOf(assertion, module)),
    literalExpects: count(({ expected }) => expected?.literal),
    largeLiteralExpects: large.length,
    literalLines: large.reduce((sum, lines) => sum + lines, 0),
    snapshotAsserts: count(({ pin }) => pin === 'snapshot'),
    inlineSnapshots: count(({ pin }) => pin === 'inline-snapshot'),
    digestPins: count(({ pin }) => pin === 'digest'),
    countPins: count(({ pin }) => pin === 'count'),
    deletedFileAsserts: count(({ pin }) => pin === 'deleted-file'),
  };
}

/** The kind of repository text that an assertion is about, with a reading helper of another file confirmed. */
export function textOf({ text, textVia }: Assertion, module: Module): TextKind | undefined {
  if (text || !textVia) return text;
  const held = module.resolve(textVia.target).find(({ definition }) => definition.text)?.definition.text;
  return held === 'given' ? textVia.path : held;
}

/** Calls whose assertions are in another file, so that the rest is not mistaken for all that a test checks. */
export function countHelperCalls(references: Reference[], module: Module): number {
  const asserts = ({ start, target, called }: Reference): boolean => {
    if (!called || within(module.facts.assertions, { start, end: start + 1 }).length > 0) return false;
    const found = module.resolve(target);
    if (found.length === 0) return /^(?:assert|expect|verify)[A-Z_]/.test(module.facts.targets[target]?.name ?? '');
    return reachedFrom(found.filter((declared) => declared.module !== module)).some(({ module: home, definition }) =>
      within(home.facts.assertions, definition).some(({ kind }) => kind !== 'implicit'),
    );
  };
  return references.filter(asserts).length;
}
