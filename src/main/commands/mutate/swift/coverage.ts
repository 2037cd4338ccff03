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
import { runPassing, type Suite } from './test-runs.js';

/** The count applies from this position to the next segment. Columns are 1-based byte offsets. */
type Segment = [line: number, column: number, count: number, hasCount: boolean];

interface CoverageExport {
  data: { files: { filename: string; segments: Segment[] }[] }[];
}

interface Position {
  id: number;
  path: string;
  line: number;
  column: number;
}

/** Measures each suite that is not in the journal yet, and records it there. */
export async function measureCoverage(
  swift: SwiftPackage,
  suites: Suite[],
  positions: Position[],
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
    await runPassing(swift, tests, `when ${name} runs alone`);
    if (!existsSync(path)) throw new InputError(`swift wrote no coverage for ${name}. Try --coverage none.`);
    journal.add({ suite: name, ...coverageOf(positions, JSON.parse(readFileSync(path, 'utf8'))) });
  }
}

/** The mutants' positions as the coverage export gives them: absolute paths under `root`, and byte columns. */
export function positionsOf(mutants: Mutant[], root: string): Position[] {
  return mutants.map(({ id, source, start }) => {
    const { line, before } = lineAt(source, start);
    return { id, path: join(root, source.file), line, column: Buffer.byteLength(before) + 1 };
  });
}

export function coverageOf(positions: Position[], { data }: CoverageExport): SuiteCoverage {
  const files = new Map(data.flatMap(({ files }) => files).map(({ filename, segments }) => [filename, segments]));
  const coverage: SuiteCoverage = { covered: [], unmeasured: [] };
  for (const { id, path, line, column } of positions) {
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
  /** Verdicts for uncovered mutants, which need no run. Empty for a sample, whose score they would distort. */
  settled: Map<number, Verdict>;
}

const UNCOVERED: Verdict = { status: 'NoCoverage' };
const UNMEASURED: Verdict = { status: 'Ignored', reason: 'Swift measures no coverage of this code' };

/** A suite missing from `coverage` is assumed to cover every mutant. */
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
