import type { Block, Definition, Point } from '../../../shared/facts.js';
import { contains, firstFrom, type Range, touching } from '../../../shared/ranges.js';
import { type Declared, isProduction, type Module } from './module.js';

/** The facts of a sorted list that start inside `range`. */
export function within<Fact extends Pick<Point, 'start'>>(facts: Fact[], { start, end }: Range): Fact[] {
  return facts.slice(firstFrom(facts, start), firstFrom(facts, end));
}

const uses = new WeakMap<Declared, Declared[]>();

/** The test-side definitions that `start` leads to, itself included, at any depth and through cycles. */
export function reachedFrom(start: Declared[], follows: (declared: Declared) => boolean = () => true): Declared[] {
  const reached = new Set(start.filter((declared) => isHelper(declared) && follows(declared)));
  for (const declared of reached) {
    if (!uses.has(declared)) uses.set(declared, usedIn(declared.module, declared.definition));
    for (const next of uses.get(declared) as Declared[]) if (follows(next)) reached.add(next);
  }
  return [...reached];
}

/** The test-side definitions that the test at `range` uses, at any depth. */
export function helpersOf(module: Module, range: Range): Declared[] {
  return reachedFrom(usedIn(module, range), (declared) => !isOfAnotherTest(declared, module, range));
}

const owners = new WeakMap<Declared, Block | undefined>();

/** What a test defines, or assigns to a variable that it shares, is no part of the test at `range`. */
export function isOfAnotherTest(declared: Declared, module: Module, range: Range): boolean {
  if (!owners.has(declared)) {
    const { definition } = declared;
    const around = touching(declared.module.facts.blocks, definition);
    owners.set(
      declared,
      around.findLast((block) => isTestAround(block, definition)),
    );
  }
  const owner = owners.get(declared);
  if (!owner) return false;
  return declared.module !== module || !(contains(owner, range) || contains(range, owner));
}

/** A test that is a method is a definition too, on the same line, and other tests may call it. */
function isTestAround(block: Block, { line, end }: Definition): boolean {
  return block.kind === 'test' && block.via?.presumed !== false && block.line < line && end <= block.end;
}

/** The test-side definitions that a range of a module names. */
export function usedIn(module: Module, range: Range): Declared[] {
  return namedIn(module, range).filter(isHelper);
}

/** All the definitions that a range of a module names. A loop, because `flatMap` is several times slower. */
export function namedIn(module: Module, range: Range): Declared[] {
  const named: Declared[] = [];
  for (const { target } of within(module.facts.references, range)) {
    for (const declared of module.resolve(target)) named.push(declared);
  }
  return named;
}

export function isHelper(declared: Declared): boolean {
  const { definition } = declared;
  // `base.extend({…})` holds every fixture, and a test gets only those that it names.
  const holdsFixtures = definition.kind === 'value' && (definition.registers || definition.extends !== undefined);
  return !isProduction(declared) && !holdsFixtures;
}
