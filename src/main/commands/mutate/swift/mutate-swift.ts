/** Mutates a Swift package. Stryker has no Swift, so this folder runs the whole loop itself. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../../shared/errors.js';
import { sampleRecord } from '../../../evidence/mutation/attribution.js';
import type { MutationReport } from '../../../evidence/mutation/report.js';
import { runAndSave } from '../lifecycle.js';
import { mutantProgress } from '../mutant-loop.js';
import { type MutateOptions, parseFilter, type RepoCopy } from '../options.js';
import { measureCoverage, type Plan, planRuns, positionsOf } from './coverage.js';
import { fingerprintOf, SwiftJournal } from './journal.js';
import { findMutants, readSources, type Source } from './mutants.js';
import { buildReport, declaredTests } from './report.js';
import { SwiftPackage, swiftVersion } from './swiftpm.js';
import { runBaseline, suitesOf, tryMutant } from './test-runs.js';

export async function mutateSwift(options: MutateOptions): Promise<MutationReport> {
  const filter = parseFilter(options.filter);
  const toolchain = await swiftVersion();
  return runAndSave(options, async (copy) => {
    const swift = new SwiftPackage(copy, options.timeoutMs, 'plain');
    const targets = await swift.targets();
    const sources = readSources(copy.checkout, targets, options);
    const mutants = findMutants(sources);
    const journal = new SwiftJournal(
      copy.state,
      fingerprintOf(copy.checkout, options, toolchain, mutants),
      options.resume,
    );
    writeNormalized(copy, sources);

    const { passed, filtered } = await runBaseline(swift, filter, options.show);
    const suites = suitesOf(passed);
    if (options.coverage === 'suite') {
      const counting = new SwiftPackage(copy, options.timeoutMs, 'coverage');
      await measureCoverage(counting, suites, positionsOf(mutants, copy.root), journal, options.show);
    }
    const plan = planRuns(mutants, suites, journal.coverage, options);
    if (plan.covered === 0)
      throw new InputError('no test runs any mutant of these sources. Widen --mutate or --filter.');
    await runMutants(swift, copy, plan, journal, options.show);

    const verdicts = new Map([...plan.settled, ...journal.verdicts]);
    const sample = sampleRecord(plan.runs.length, plan.covered, filtered);
    return { sample, ...buildReport(mutants, verdicts, declaredTests(copy, targets, passed), options) };
  });
}

/**
 * Writes the normalised text (no BOM) to the copy, so coverage columns match. Unchanged files are skipped to avoid
 * rebuilds.
 */
function writeNormalized(copy: RepoCopy, sources: Source[]): void {
  for (const { file, text } of sources) {
    if (readFileSync(join(copy.root, file), 'utf8') !== text) copy.write(file, text);
  }
}

async function runMutants(
  swift: SwiftPackage,
  copy: RepoCopy,
  { runs }: Plan,
  journal: SwiftJournal,
  show: MutateOptions['show'],
): Promise<void> {
  const progress = mutantProgress(runs.length, journal.verdicts.size);
  for (const { mutant, tests } of runs) {
    if (journal.verdicts.has(mutant.id)) continue;
    show(progress(journal.verdicts.size));
    journal.add({ mutant: mutant.id, ...(await tryMutant(swift, copy, mutant, tests)) });
  }
}
