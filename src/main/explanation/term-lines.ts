/** Which source lines lie behind each term of terms.sql. */

import type { Assertion, Effect, Gate, Mock, Pin } from '../../shared/facts.js';
import { overlaps } from '../../shared/ranges.js';
import type { Scored, ScoredUnit } from '../../shared/rows.js';
import type { Stretch } from '../../shared/signals.js';
import { within } from '../pipeline/link/reach.js';
import type { LinkedBlock } from '../pipeline/link/test-sites.js';
import { LARGE_LITERAL_LINES, textOf } from '../pipeline/signals/assertion-counts.js';
import { rangesOf } from '../pipeline/signals/count.js';
import type { Source } from './explain-data.js';

/** A file, or one test of it. */
export interface Subject extends Source {
  row: Scored;
  /** The test's index in `row.units`; absent for the file. */
  index?: number;
}

type Locate = (subject: Subject) => Stretch[];

/** A file's size and runtime are spread over all of it, so the tests that have the most stand for them. */
const LARGEST_SHOWN = 3;

const exactCalls = assertions(({ call }) => call === 'with' || call === 'counted');

export const TERM_LINES: Record<string, Locate> = {
  'bare-calls': assertions(({ call }) => call === 'bare'),
  'exact-calls': exactCalls,
  'injected-calls': exactCalls,
  'repo-text': assertions((assertion, { linked }) => textOf(assertion, linked.module)),
  'mocked-sql': pinned('sql'),
  sql: pinned('sql'),
  git: effects('git'),

  weak: assertions(({ weak }) => weak),

  // A test carries the module mocks of its whole file.
  'module-mocks': ({ linked }) => mocksOf('module', linked.facts.mocks),
  stubs: (subject) => mocksOf('stub', counted(subject, subject.linked.facts.mocks)),

  size: largest(({ lines }) => lines),
  'script-size': wholeFile,
  runtime: largest(({ durationMs }) => durationMs ?? 0),
  similar: ({ row, copied, lines }) => (row.similarTo ? copied.alsoIn(row.similarTo.file, row.file, lines) : []),
  duplicate: wholeFile,
  harness: ({ row, copied, lines }) => copied.repeatedSetup(row.file, lines),

  digests: pinned('digest'),
  counts: pinned('count'),
  snapshots: pinned('snapshot'),
  'inline-snapshots': pinned('inline-snapshot'),
  'deleted-files': pinned('deleted-file'),
  'data-literals': assertions(({ expected }) => expected?.literal),
  'literal-lines': assertions(({ expected }) => (expected?.lines ?? 0) >= LARGE_LITERAL_LINES),

  python: effects('python'),
  waits: effects('wait'),
  'machine-paths': effects('machine-path'),
  'dependency-gates': gated('dependency', ({ dependencyGates }) => dependencyGates > 0),

  skipped: (subject) => unitsOf(subject).flatMap((unit) => (unit.skipped > 0 ? [firstLine(unit)] : [])),
  'machine-gates': gated('machine', ({ machineGates }) => machineGates > 0),
  focused: (subject) => blocksOf(subject).flatMap(({ block }) => (block.focused ? [firstLine(block)] : [])),
};

export function linesBehind(term: string, subject: Subject): Stretch[] {
  return inOrder(TERM_LINES[term]?.(subject) ?? []);
}

function testOf({ linked, index }: Subject): LinkedBlock | undefined {
  return index === undefined ? undefined : linked.tests[index];
}

function unitsOf({ row, index }: Subject): ScoredUnit[] {
  return index === undefined ? row.units : row.units.slice(index, index + 1);
}

/** Every block of a file; for a test, itself and the suites around it. */
function blocksOf(subject: Subject): LinkedBlock[] {
  const around: LinkedBlock[] = [];
  for (let block = testOf(subject); block; block = block.parent) around.push(block);
  return subject.index === undefined ? subject.linked.blocks : around;
}

/** The facts that count for the subject. For a test, those of the file's helpers that it uses are among them. */
function counted<Fact extends { start: number }>(subject: Subject, facts: Fact[]): Fact[] {
  const test = testOf(subject);
  return test ? rangesOf(subject.linked, test).flatMap((range) => within(facts, range)) : facts;
}

function assertions(isBehind: (assertion: Assertion, subject: Subject) => unknown): Locate {
  return (subject) =>
    counted(subject, subject.linked.facts.assertions)
      .filter((assertion) => assertion.kind !== 'implicit' && isBehind(assertion, subject))
      .map(stretchOf);
}

function pinned(kind: Pin): Locate {
  return assertions(({ pin }) => pin === kind);
}

function effects(kind: Effect['kind']): Locate {
  return (subject) =>
    counted(subject, subject.linked.facts.effects)
      .filter((effect) => effect.kind === kind)
      .map(stretchOf);
}

function mocksOf(kind: Mock['kind'], mocks: Mock[]): Stretch[] {
  return mocks.filter((mock) => mock.kind === kind).map(stretchOf);
}

/** The gates in this file. A test whose gate is in a helper stands for it. */
function gated(on: Gate['on'], isGated: (unit: ScoredUnit) => boolean): Locate {
  return (subject) => {
    const test = testOf(subject);
    const gates = subject.linked.facts.gates.filter((gate) => gate.on === on && (!test || overlaps(gate, test.block)));
    const isUnderOne = (unit: ScoredUnit) =>
      gates.some((gate) => gate.line <= unit.endLine && unit.line <= gate.endLine);
    return [...gates, ...unitsOf(subject).filter((unit) => isGated(unit) && !isUnderOne(unit))].map(firstLine);
  };
}

function largest(sizeOf: (unit: ScoredUnit) => number): Locate {
  return (subject) =>
    unitsOf(subject)
      .filter((unit) => sizeOf(unit) > 0)
      .sort((a, b) => sizeOf(b) - sizeOf(a))
      .slice(0, LARGEST_SHOWN)
      .map(stretchOf);
}

function wholeFile({ row }: Subject): Stretch[] {
  return [[1, row.lines]];
}

function firstLine({ line }: { line: number }): Stretch {
  return [line, line];
}

/** In source order, each once. */
function inOrder(stretches: Stretch[]): Stretch[] {
  const distinct = new Map(stretches.map((stretch) => [stretch.join(), stretch]));
  return [...distinct.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

function stretchOf({ line, endLine = line }: { line: number; endLine?: number }): Stretch {
  return [line, endLine];
}
