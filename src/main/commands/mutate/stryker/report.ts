/** Turns the report that Stryker wrote in the copy into one about the user's tree. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MutationReport, ReportedMutant } from '../../../evidence/mutation/report.js';
import { mutantsOf, sampleRecord } from '../../../evidence/mutation/sample.js';
import { NOT_DRAWN } from './plugin/job.js';

type Mutant = ReportedMutant & { testsCompleted?: number };

export interface StrykerReport extends MutationReport {
  files: Record<string, { mutants: Mutant[] }>;
  testFiles?: Record<string, NonNullable<MutationReport['testFiles']>[string] & { source?: string }>;
}

/** `filtered` says that `--filter` left tests out. */
export function finishReport(report: StrykerReport, root: string, filtered = false): StrykerReport {
  const undrawn = mutantsOf(report).filter(isUndrawn).length;
  const drawn = mutantsOf(report).filter(({ coveredBy = [] }) => coveredBy.length > 0).length;
  // Beside a sample of the covered mutants, all the uncovered ones would distort any score.
  const belongs = ({ coveredBy = [] }: Mutant) => undrawn === 0 || coveredBy.length > 0;
  const files = Object.entries(report.files)
    .map(([path, file]) => [path, { ...file, mutants: file.mutants.filter(belongs).map(checked).sort(byId) }] as const)
    .filter(([, { mutants }]) => mutants.length > 0)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  // The copy of a Jest file can have another docblock.
  const testFiles = Object.entries(report.testFiles ?? {}).map(([path, file]) => [
    path,
    file.source?.includes('@jest-environment') ? { ...file, source: readFileSync(join(root, path), 'utf8') } : file,
  ]);
  const { testRunner, coverageAnalysis, disableBail, ignoreStatic } = report.config ?? {};
  return {
    ...report,
    projectRoot: root,
    config: { testRunner, coverageAnalysis, disableBail, ignoreStatic },
    sample: sampleRecord(drawn, drawn + undrawn, filtered),
    files: Object.fromEntries(files),
    testFiles: Object.fromEntries(testFiles),
  };
}

function isUndrawn({ statusReason }: Mutant): boolean {
  return statusReason === NOT_DRAWN;
}

function byId(a: Mutant, b: Mutant): number {
  return Number(a.id) - Number(b.id);
}

/**
 * A failed hook or a dying worker can end a run early. Stryker still says Killed or Survived, and each covering test
 * that never ran would be blamed for missing the mutant.
 */
function checked(mutant: Mutant): Mutant {
  const { status, testsCompleted, coveredBy = [] } = mutant;
  const isVerdict = status === 'Killed' || status === 'Survived';
  if (!isVerdict || testsCompleted === undefined || testsCompleted >= coveredBy.length) return mutant;
  const statusReason = `The run ended after ${testsCompleted} of ${coveredBy.length} covering tests.`;
  return { ...mutant, status: 'RuntimeError', statusReason, killedBy: undefined };
}
