/** Summarises a mutation report, and explains mutants that got no verdict. */

import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../../../shared/collections.js';
import { InputError } from '../../../shared/errors.js';
import { isJudged, isNeverRun, mutantsOf, sampleOf } from '../../evidence/mutation/attribution.js';
import type { MutantStatus, MutationReport, ReportedMutant } from '../../evidence/mutation/report.js';
import { counted } from '../../output/wording.js';

const STATUS_LABELS: Record<MutantStatus, string> = {
  Killed: 'killed',
  Survived: 'survived',
  Timeout: 'timed out',
  CompileError: 'did not compile',
  RuntimeError: 'crashed or cut short',
  NoCoverage: 'not covered',
  Ignored: 'ignored',
  Pending: 'not run',
};

export function summarize(report: MutationReport): string[] {
  const { files, sample } = report;
  const mutants = mutantsOf(report);
  const covered = sample ? sample.covered : 0;
  const byStatus = groupBy(mutants, ({ status }) => status);
  const counts = Object.entries(STATUS_LABELS).flatMap(([status, words]) => {
    const count = byStatus.get(status as MutantStatus)?.length;
    return count ? [`${count} ${words}`] : [];
  });
  const tests = new Set(mutants.flatMap(({ coveredBy = [] }) => coveredBy));
  const scope = [
    `${counted(mutants.length, 'mutant')} in ${counted(Object.keys(files).length, 'file')}`,
    ...(covered > mutants.length ? [`a sample of the ${covered} that tests cover`] : []),
    counted(tests.size, 'covering test'),
  ];
  const limit = sampleOf(report)?.limit;
  return [scope.join(' · '), counts.join(' · '), ...(limit ? [`The report ${limit}`] : [])];
}

const MAX_CAUSES = 3;
const MAX_QUOTED = 200;

/** Only a mutant that was killed or survived says anything about a test. */
export function hasVerdict(report: MutationReport): boolean {
  return mutantsOf(report).some(isJudged);
}

export function noVerdictError(report: MutationReport): InputError {
  const tried = mutantsOf(report).filter(({ status }) => !isNeverRun(status));
  const advice = tried.some(({ status }) => status === 'Timeout')
    ? 'Raise --timeout, or mutate more with --max or --mutate'
    : 'Fix that cause, or mutate more with --max or --mutate';
  return new InputError(`no mutant got a verdict, so no report was saved: ${causesOf(tried)}. ${advice}.`);
}

/** Null if every mutant that was run has a verdict or does not compile. */
export function verdictWarning(report: MutationReport): string | null {
  const unfinished = mutantsOf(report).filter(({ status }) => status === 'Pending' || status === 'RuntimeError');
  if (unfinished.length === 0) return null;
  return `${counted(unfinished.length, 'mutant')} got no verdict, so the report is a sample: ${causesOf(unfinished)}.`;
}

/** Most frequent first. Reasons that differ only in their numbers count as one cause. */
function causesOf(mutants: ReportedMutant[]): string {
  const byCause = groupBy(mutants, (mutant) => `${mutant.status} ${reasonOf(mutant).replace(/\d+/g, '')}`);
  const causes = [...byCause.values()].sort((a, b) => b.length - a.length);
  const named = causes.slice(0, MAX_CAUSES).map((same) => {
    const [first] = same as [ReportedMutant];
    const reason = reasonOf(first);
    return `${same.length} ${STATUS_LABELS[first.status]}${reason && ` (${reason})`}`;
  });
  const others = causes.slice(MAX_CAUSES).flat().length;
  return [...named, ...(others > 0 ? [`${others} for other reasons`] : [])].join('; ');
}

function reasonOf({ statusReason = '' }: ReportedMutant): string {
  const [firstLine = ''] = stripVTControlCharacters(statusReason).trim().split(/\r?\n/);
  return firstLine.slice(0, MAX_QUOTED).replace(/\.$/, '');
}
