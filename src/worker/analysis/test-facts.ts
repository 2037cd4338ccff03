import type { Facts, Point } from '../../shared/facts.js';

/** The facts that only test-side modules have. */
export type TestFacts = Pick<
  Facts,
  | 'references'
  | 'blocks'
  | 'assertions'
  | 'mocks'
  | 'effects'
  | 'gates'
  | 'flaws'
  | 'exemptions'
  | 'runner'
  | 'unrecognised'
  | 'sharedTeardowns'
  | 'lineHashes'
>;

export function noTestFacts(): TestFacts {
  return {
    references: [],
    blocks: [],
    assertions: [],
    mocks: [],
    effects: [],
    gates: [],
    flaws: [],
    exemptions: [],
    runner: null,
    lineHashes: [],
  };
}

export function inOrder<Fact extends Point>(facts: Fact[]): Fact[] {
  return facts.sort((a, b) => a.start - b.start);
}
