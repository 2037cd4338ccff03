/** Measures which suites cover each mutant, and plans which mutants run against which tests. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../../shared/errors.js';
import { sample } from '../mutant-loop.js';
import type { MutateOptions } from '../options.js';
import type { SuiteCoverage, SwiftJournal } from './journal.js';
import { keyOf, lineAt, type Mutant } from './mutants.js';
import type { SwiftPackage } from './swiftpm.js';
import type { Verdict } from './test-runs.js';
import { runGreen, type Suite } from './test-runs.js';

/** A count holds from its place to the next segment's. Columns count bytes, from 1. */
type Segment = [line: number, column: number, count: number, hasCount: boolean];

interface CoverageExport {
  data: { files: { filename: string; segments: Segment[] }[] }[];
}

interface Spot {
  id: number;
  path: string;
  line: number;
  column: number;
}

/** Runs each suite that the journal does not know yet, and adds it there. */
export async function measureCoverage(
  swift: SwiftPackage,
  suites: Suite[],
  spots: Spot[],
  journal: SwiftJournal,
  show: (status: string) => void,
): Promise<void> {
  if (suites.every(({ name }) => journal.coverage.has(name))) return;
  show('Building with coverage');
  await swift.buildUnchanged();
  const path = await swift.coveragePath();
  for (const [index, { name, tests }] of suites.entries()) {
    if (journal.coverage.has(name)) continue;
    show(`Measuring coverage: ${index} of ${suites.length} suites`);
    await runGreen(swift, tests, `when ${name} runs alone`);
    if (!existsSync(path)) throw new InputError(`swift wrote no coverage for ${name}. Try --coverage none.`);
    journal.add({ suite: name, ...coverageOf(spots, JSON.parse(readFileSync(path, 'utf8'))) });
  }
}

/** Where the mutants are, in the terms of the coverage of the package at `root`. */
export function spotsOf(mutants: Mutant[], root: string): Spot[] {
  return mutants.map(({ id, source, start }) => {
    const { line, before } = lineAt(source, start);
    return { id, path: join(root, source.file), line, column: Buffer.byteLength(before) + 1 };
  });
}

export function coverageOf(spots: Spot[], { data }: CoverageExport): SuiteCoverage {
  const files = new Map(data.flatMap(({ files }) => files).map(({ filename, segments }) => [filename, segments]));
  const coverage: SuiteCoverage = { covered: [], unmeasured: [] };
  for (const { id, path, line, column } of spots) {
    const segment = files.get(path)?.findLast(([at, from]) => at < line || (at === line && from <= column));
    const [, , count = 0, hasCount = false] = segment ?? [];
    if (!hasCount) coverage.unmeasured.push(id);
    else if (count > 0) coverage.covered.push(id);
  }
  return coverage;
}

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
