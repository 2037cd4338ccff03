/** Spends a prompt's lines of source on what the test reaches, nearest first. */
import type { Span } from '../../../shared/facts.js';
import { methodsIn, type Reached, ringsAround } from './reach.js';
import type { SourceFile, Sources } from './sources.js';

/** The numbers of the lines to show of each file. */
export type Excerpt = Map<SourceFile, Set<number>>;

const MAX_SOURCE_LINES = 400;
/** A helper can hide a failure, so it is shown, but it must not crowd out the code under test. */
const MAX_HELPER_LINES = 120;
/** A long definition gets the rest of its lines only after the others of its ring have had theirs. */
const FIRST_SHARE = 120;
/** The start of a table shows its shape. */
const DATA_SHARE = 20;
const NEAR_RINGS = 2;
/** Further out, what a test reaches says little about it. */
const MAX_RINGS = 4;

export async function excerptFor(
  test: SourceFile,
  subject: SourceFile | undefined,
  sources: Sources,
): Promise<Excerpt> {
  const budget = new Budget();
  const wholeSubject = lineNumbers({ line: 1, endLine: subject?.lines.length ?? 0 });
  let rings = 0;
  for await (const ring of ringsAround(test, subject, sources)) {
    const subjectFirst = ring.toSorted((a, b) => Number(b.module === subject) - Number(a.module === subject));
    for (const each of subjectFirst) budget.take(each.module, linesOf(each).slice(0, FIRST_SHARE));
    for (const each of subjectFirst) budget.take(each.module, linesOf(each));
    // The rest of the subject shows what the test leaves out, which says more than the outer rings do.
    if (++rings === NEAR_RINGS && subject) budget.takeAllOrNone(subject, wholeSubject);
    if (budget.left === 0 || rings === MAX_RINGS) break;
  }
  if (subject) {
    budget.takeAllOrNone(subject, wholeSubject);
    // Nothing led into it, as when the test starts it as a program.
    if (!budget.excerpt.has(subject)) budget.take(subject, wholeSubject);
  }
  return budget.excerpt;
}

export function lineNumbers({ line, endLine }: Pick<Span, 'line' | 'endLine'>): number[] {
  return Array.from({ length: endLine - line + 1 }, (_, index) => line + index);
}

function linesOf(reached: Reached): number[] {
  const { module, definition } = reached;
  const ofMethods = new Set(methodsIn(reached).flatMap(lineNumbers));
  const isOwn = (line: number) => line === definition.line || !ofMethods.has(line);
  // Without its methods, a class would be mostly their documentation and the gaps between them.
  const saysSomething = (line: number) =>
    ofMethods.size === 0 || !/^\s*(?:$|\/[/*]|\*)/.test(module.lines[line - 1] ?? '');
  const lines = lineNumbers(definition).filter((line) => isOwn(line) && saysSomething(line));
  return definition.kind === 'data' ? lines.slice(0, DATA_SHARE) : lines;
}

class Budget {
  readonly excerpt: Excerpt = new Map();
  left = MAX_SOURCE_LINES;
  #leftForHelpers = MAX_HELPER_LINES;

  takeAllOrNone(file: SourceFile, lines: number[]): void {
    if (lines.filter((line) => !this.excerpt.get(file)?.has(line)).length <= this.left) this.take(file, lines);
  }

  /** Takes as many of the lines as there is room for. */
  take(file: SourceFile, lines: number[]): void {
    const shown = this.excerpt.get(file) ?? new Set();
    const room = file.isHelper ? Math.min(this.left, this.#leftForHelpers) : this.left;
    const added = lines.filter((line) => !shown.has(line) && line <= file.lines.length).slice(0, room);
    for (const line of added) shown.add(line);
    if (shown.size > 0) this.excerpt.set(file, shown);
    this.left -= added.length;
    if (file.isHelper) this.#leftForHelpers -= added.length;
  }
}
