/** Finds the source lines behind a term of the score, from the signals that its record names. */

import type { Scored, ScoredUnit } from '../../shared/rows.js';
import type { Stretch } from '../../shared/signals.js';
import { TERMS, type TermSignal } from '../../store/index.js';
import { type Located, SELECTORS, type SelectedSignal, scopeOf } from '../pipeline/signals/selectors.js';
import type { Source } from './explain-data.js';

/** A file, or one test of it. */
interface Subject extends Source {
  row: Scored;
  /** The test's index in `row.units`; absent for the file. */
  index?: number;
  /** The indexes of the tests that `useless prove` convicted. */
  convicted?: ReadonlySet<number>;
}

/** A file's size and runtime have no one place, so this many of its longest or slowest tests are shown. */
const LARGEST_SHOWN = 3;

/** For the signals that are measured on a whole file or test, and so have no selector. */
const MEASURED: Record<Exclude<TermSignal, SelectedSignal>, (subject: Subject) => Stretch[]> = {
  cannotFail: (subject) =>
    testsOf(subject)
      .filter((test) => test.cannotFail || subject.convicted?.has(subject.row.units.indexOf(test)))
      .map(stretchOf),
  lines: (subject) => (subject.row.standalone ? wholeFile(subject) : largestTests(subject, ({ lines }) => lines)),
  durationMs: (subject) => largestTests(subject, ({ durationMs }) => durationMs ?? 0),
  similarTo: ({ row, copied, lines }) => (row.similarTo ? copied.alsoIn(row.similarTo.file, row.file, lines) : []),
  duplicateOf: wholeFile,
  sharedHarnessLines: ({ row, copied, lines }) => copied.repeatedSetup(row.file, lines),
};

/** In source order, without repeats. */
export function linesBehind(term: string, subject: Subject): Stretch[] {
  const { signals = [], except = [] } = TERMS[term] ?? {};
  const stretches = signals.flatMap((signal) =>
    isSelected(signal) ? selectedLines(signal, except.filter(isSelected), subject) : MEASURED[signal](subject),
  );
  const distinct = new Map(stretches.map((stretch) => [stretch.join(), stretch]));
  return [...distinct.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

function isSelected(signal: string): signal is SelectedSignal {
  return signal in SELECTORS;
}

function selectedLines(signal: SelectedSignal, except: SelectedSignal[], { linked, index }: Subject): Stretch[] {
  const scope = scopeOf(linked, index === undefined ? undefined : linked.tests[index]);
  const excepted = new Set(except.flatMap((other) => SELECTORS[other].select(scope)));
  const { select, locate } = SELECTORS[signal];
  const selected = select(scope).filter((fact) => !excepted.has(fact));
  return (locate?.(selected, scope) ?? selected).map(stretchOf);
}

function testsOf({ row, index }: Subject): ScoredUnit[] {
  return index === undefined ? row.units : row.units.slice(index, index + 1);
}

function largestTests(subject: Subject, sizeOf: (unit: ScoredUnit) => number): Stretch[] {
  return testsOf(subject)
    .filter((unit) => sizeOf(unit) > 0)
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, LARGEST_SHOWN)
    .map(stretchOf);
}

function wholeFile({ row }: Subject): Stretch[] {
  return [[1, row.lines]];
}

function stretchOf({ line, endLine = line }: Located): Stretch {
  return [line, endLine];
}
