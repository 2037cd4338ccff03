/** Chooses the source lines for a prompt: the definitions that the test uses, nearest first, within a budget. */
import type { Definition, Reference, Span } from '../../../shared/facts.js';
import { contains } from '../../../shared/ranges.js';
import type { Declared } from '../../pipeline/link/module.js';
import { within } from '../../pipeline/link/reach.js';
import type { SourceFile, Sources } from './sources.js';

/** The numbers of the lines to show of each file. */
export type Excerpt = Map<SourceFile, Set<number>>;

const MAX_SOURCE_LINES = 400;
/** A helper can hide a failure, so it is shown, but it must not crowd out the code under test. */
const MAX_HELPER_LINES = 120;
/** A definition gets more lines than this only after the others at its depth have had their first share. */
const FIRST_SHARE = 120;
/** The first lines of a data table are enough to show its shape. */
const DATA_SHARE = 20;
const NEAR_RINGS = 2;
/** Definitions deeper than this say little about the test. */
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
    // The rest of the module under test shows what the test misses, which is more useful than deeper definitions.
    if (++rings === NEAR_RINGS && subject) budget.takeAllOrNone(subject, wholeSubject);
    if (budget.left === 0 || rings === MAX_RINGS) break;
  }
  if (subject) {
    budget.takeAllOrNone(subject, wholeSubject);
    // The test references none of its definitions, as when it runs the module as a program.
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
  const isCode = (line: number) => ofMethods.size === 0 || !/^\s*(?:$|\/[/*]|\*)/.test(module.lines[line - 1] ?? '');
  const lines = lineNumbers(definition).filter((line) => isOwn(line) && isCode(line));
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

export interface Reached extends Declared {
  module: SourceFile;
}

interface Use {
  file: SourceFile;
  reference: Reference;
}

/**
 * Yields the definitions that a test uses, breadth first: one ring for each depth, most used first. `subject` is the
 * module under test, if known.
 */
async function* ringsAround(test: SourceFile, subject: SourceFile | undefined, sources: Sources) {
  const companions = await sources.companionsOf(test);
  const visited = new Set(subject ? [subject] : []);
  const seen = new Set<Declared>(test.declared);
  // A method call has only a name, so it is looked up in every file visited so far.
  const methodCalls: string[] = [];

  async function definitionsOf({ file, reference }: Use): Promise<Declared[]> {
    const target = file.facts.targets[reference.target];
    if (target?.kind === 'method') {
      methodCalls.push(target.name);
      return [];
    }
    // In JavaScript, a name that is neither declared nor imported belongs to the platform.
    if (target?.kind === 'global' && file.facts.language !== 'javascript') {
      // A name can be qualified, as `Type.Member` is.
      for (const word of target.name.split(/\W+/))
        for (const home of await sources.namedAfter(word, file)) visited.add(home);
      const helpers = file === test || file.isHelper ? companions : [];
      return named([...new Set([...helpers, ...visited])], target.name);
    }
    await sources.follow(file, target);
    return file.resolve(reference.target);
  }

  let uses = test.facts.references.map((reference) => ({ file: test, reference }));
  while (uses.length > 0) {
    const found: Declared[] = [];
    for (const use of uses) found.push(...(await definitionsOf(use)));
    for (const { module } of found) visited.add(module as SourceFile);
    const methods = methodCalls.flatMap((name) => named([...visited], name)).filter(isMethod);
    const ring = mostUsedFirst([...found, ...methods].filter((each) => !seen.has(each))) as Reached[];
    for (const each of ring) seen.add(each);
    yield ring;
    uses = ring.flatMap(usesIn);
  }
}

/** The methods inside a class or object. Each is included only if it is called. */
function methodsIn({ module, definition }: Reached): Definition[] {
  if (definition.kind === 'function' || definition.kind === 'method') return [];
  return module.facts.definitions.filter((other) => other.kind === 'method' && contains(definition, other));
}

function usesIn(reached: Reached): Use[] {
  const { references } = reached.module.facts;
  const ofMethods = new Set(methodsIn(reached).flatMap((method) => within(references, method)));
  const own = within(references, reached.definition).filter((reference) => !ofMethods.has(reference));
  return own.map((reference) => ({ file: reached.module, reference }));
}

function named(files: SourceFile[], name: string): Declared[] {
  return files.flatMap(({ declared }) => declared.filter(({ definition }) => definition.name === name));
}

function isMethod({ definition }: Declared): boolean {
  return definition.kind === 'method';
}

function mostUsedFirst(uses: Declared[]): Declared[] {
  const counts = new Map<Declared, number>();
  for (const declared of uses) counts.set(declared, (counts.get(declared) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([declared]) => declared);
}
