/** One mutant's turn: write it, rebuild, run the tests that cover it. */

import { InputError } from '../../../../shared/errors.js';
import type { MutantStatus } from '../../../evidence/mutation/report.js';
import type { WorkingCopy } from '../working-copy.js';
import { faultOf } from './baseline.js';
import type { Mutant } from './mutants.js';
import { applyEdit } from './operators.js';
import { complaintIn, type SwiftPackage, type TestRun } from './swiftpm.js';
import { idsThat } from './test-results.js';

export interface Verdict {
  status: Exclude<MutantStatus, 'Pending'>;
  reason?: string;
  /** SwiftPM's ids, like `killedBy`. */
  coveredBy?: string[];
  killedBy?: string[];
}

/** An error in the code, or a compiler that it crashes. A full disk or a killed compiler is not the mutant's doing. */
const REJECTED = /\.swift:\d+:\d+: error: |failed due to signal (?:4|5|6|11)\b/;

export async function tryMutant(
  swift: SwiftPackage,
  copy: WorkingCopy,
  mutant: Mutant,
  tests: string[],
): Promise<Verdict> {
  const { file, text } = mutant.source;
  copy.write(file, applyEdit(text, mutant));
  try {
    const { exitCode, output } = await swift.build();
    if (exitCode === 0) return { ...verdictOf(await swift.test(tests)), coveredBy: tests };
    if (REJECTED.test(output)) return { status: 'CompileError', reason: complaintIn(output), coveredBy: tests };
    throw new InputError(`swift cannot build a mutant of ${file}: ${complaintIn(output)}. Go on with --resume.`);
  } finally {
    copy.write(file, text);
  }
}

/** A crash or a time-out credits no test: those after it never ran, and would seem to have missed the mutant. */
function verdictOf(run: TestRun): Verdict {
  if (run.end === 'green') return { status: 'Survived' };
  if (run.end === 'timed-out') return { status: 'Timeout', reason: faultOf(run) };
  const killedBy = idsThat('failed', run.results);
  if (run.end === 'red' && killedBy.length > 0) return { status: 'Killed', killedBy };
  return { status: 'RuntimeError', reason: faultOf(run) };
}
