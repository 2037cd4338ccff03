/**
 * Detects reports that lack a result for some mutants. Those can show that a test is useful, but not that it is
 * redundant.
 */
import type { Sample } from '../../../shared/mutation.js';
import { counted } from '../../output/wording.js';
import { dialectOf, lacksKiller } from './attribution.js';
import type { MutationReport, ReportedMutant } from './report.js';

export interface ReportedSample extends Sample {
  /** Continues the sentence "The report …". */
  limit: string;
}

function hasVerdict({ status }: ReportedMutant): boolean {
  return status === 'Killed' || status === 'Survived' || status === 'Timeout';
}

export function mutantsOf<Mutant>({ files }: { files: Record<string, { mutants: Mutant[] }> }): Mutant[] {
  return Object.values(files).flatMap(({ mutants }) => mutants);
}

/** What `useless mutate` records of a run that drew `drawn` of the `covered` mutants. */
export function sampleRecord(drawn: number, covered: number, filtered: boolean): MutationReport['sample'] {
  return (drawn < covered || filtered) && { covered, filtered };
}

/** Null for a complete report. */
export function sampleOf(report: MutationReport): ReportedSample | null {
  const { sample } = report;
  const mutants = mutantsOf(report);
  // A mutant that does not compile, or that breaks the runner, is invalid: no further run gives it a verdict.
  const unfinished = mutants.filter(({ status }) => status === 'Pending').length;
  const drawnFrom = sample === undefined ? countByIds(report, mutants) : sample ? sample.covered : 0;
  const undrawn = Math.max(drawnFrom - mutants.filter(({ status }) => !isNeverRun(status)).length, 0);
  const filtered = sample ? sample.filtered : false;
  const dialect = dialectOf(report);
  const nameless = mutants.filter((mutant) => lacksKiller(mutant, dialect)).length;
  if (undrawn + unfinished + nameless === 0 && !filtered) return null;

  const tested = mutants.filter(hasVerdict).length - nameless;
  const total = tested + undrawn + unfinished + nameless;
  const about = sample === undefined && undrawn > 0 ? 'about ' : '';
  const steps = [
    undrawn > 0 && `run ${about}${undrawn} more with useless mutate --max 0`,
    unfinished > 0 && `get a verdict on the ${unfinished} that did not run`,
    nameless > 0 && `get the killers of the ${nameless} without any`,
    filtered && 'run every test, without --filter',
  ];
  const size = `verdicts on ${tested} of ${about}${counted(total, 'mutant')}${filtered ? ', from some of the tests' : ''}`;
  const limit = `is a sample (${size}), so it cannot show that a test is redundant. To settle that, ${steps.filter(Boolean).join(', and ')}.`;
  return { tested, total, limit };
}

export function isNeverRun(status: ReportedMutant['status']): boolean {
  return status === 'NoCoverage' || status === 'Ignored';
}

/**
 * For a report with the settings of `useless mutate` and no `sample` field. Mutants are numbered from 0 before any is
 * drawn, and a sample lists only covered ones, so the highest id tells about how many there were. 0 for other reports.
 */
function countByIds({ config = {} }: MutationReport, mutants: ReportedMutant[]): number {
  const { testRunner, coverageAnalysis, disableBail, ignoreStatic } = config;
  const isOurs = disableBail && (testRunner === 'swift' || (ignoreStatic && coverageAnalysis === 'perTest'));
  if (!isOurs || mutants.some(({ id, status }) => isNeverRun(status) || !/^\d+$/.test(id))) return 0;
  return mutants.reduce((count, { id }) => Math.max(count, Number(id) + 1), 0);
}
