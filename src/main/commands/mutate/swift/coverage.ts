/** Which suites run the code of each mutant. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../../shared/errors.js';
import { runGreen, type Suite } from './baseline.js';
import type { Journal, SuiteCoverage } from './journal.js';
import { lineAt, type Mutant } from './mutants.js';
import type { SwiftPackage } from './swiftpm.js';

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
  journal: Journal,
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
