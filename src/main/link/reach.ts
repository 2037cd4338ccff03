import type { Point } from '../../worker/facts.js';
import { firstFrom } from '../../worker/ranges.js';
import type { Range } from '../../worker/tree.js';
import type { Declared, Module } from './module.js';

/** The facts of a sorted list that start inside `range`. */
export function within<Fact extends Pick<Point, 'start'>>(facts: Fact[], { start, end }: Range): Fact[] {
  return facts.slice(firstFrom(facts, start), firstFrom(facts, end));
}

const uses = new WeakMap<Declared, Declared[]>();

/** The test-side definitions that `start` leads to, itself included, at any depth and through cycles. */
export function reachedFrom(start: Declared[]): Declared[] {
  const reached = new Set(start.filter(isHelper));
  for (const declared of reached) {
    if (!uses.has(declared)) uses.set(declared, usedIn(declared.module, declared.definition));
    for (const next of uses.get(declared) as Declared[]) reached.add(next);
  }
  return [...reached];
}

/** The test-side definitions that a stretch of a module names. */
export function usedIn(module: Module, range: Range): Declared[] {
  return within(module.facts.references, range)
    .flatMap(({ target }) => module.resolve(target))
    .filter(isHelper);
}

export function isHelper({ module, definition }: Declared): boolean {
  // `base.extend({…})` holds every fixture, and a test gets only those that it names.
  const holdsFixtures = definition.kind === 'value' && (definition.registers || definition.extends !== undefined);
  return module.facts.testSide && !holdsFixtures;
}
