/** Which mutants to run, and against which tests. */
import type { MutateOptions } from '../options.js';
import { sample } from '../sample.js';
import type { Suite } from './baseline.js';
import type { SuiteCoverage } from './journal.js';
import { keyOf, type Mutant } from './mutants.js';
import type { Verdict } from './verdict.js';

export interface Plan {
  /** How many mutants the sample was drawn from. */
  covered: number;
  /** In order of file, so that most rebuilds compile one file. */
  runs: { mutant: Mutant; tests: string[] }[];
  /** The verdicts that need no run. A sample has none: next to all the uncovered mutants, its score would be wrong. */
  settled: Map<number, Verdict>;
}

const UNCOVERED: Verdict = { status: 'NoCoverage' };
const UNMEASURED: Verdict = { status: 'Ignored', reason: 'Swift measures no coverage of this code' };

/** A suite that `coverage` does not know is taken to cover everything. */
export function planRuns(
  mutants: Mutant[],
  suites: Suite[],
  coverage: ReadonlyMap<string, SuiteCoverage>,
  { max, seed }: Pick<MutateOptions, 'max' | 'seed'>,
): Plan {
  const coveredBy = new Map([...coverage].map(([suite, { covered }]) => [suite, new Set(covered)]));
  const covering = ({ id }: Mutant) => suites.filter(({ name }) => coveredBy.get(name)?.has(id) ?? true);
  const covered = mutants.filter((mutant) => covering(mutant).length > 0);
  const runs = sample(covered, max, seed, keyOf).map((mutant) => ({
    mutant,
    tests: covering(mutant).flatMap(({ tests }) => tests),
  }));

  const unmeasured = new Set([...coverage.values()].flatMap((suite) => suite.unmeasured));
  const uncovered = covered.length > max ? [] : mutants.filter((mutant) => covering(mutant).length === 0);
  const settled = new Map(uncovered.map(({ id }) => [id, unmeasured.has(id) ? UNMEASURED : UNCOVERED]));
  return { covered: covered.length, runs, settled };
}
