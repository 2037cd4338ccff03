import { groupBy } from '../../../shared/collections.js';
import type { MutantStatus, MutationReport } from '../../evidence/mutation/report.js';
import { mutantsOf, sampleOf } from '../../evidence/mutation/sample.js';
import { counted } from '../../output/wording.js';

export const STATUS_WORDS: Record<MutantStatus, string> = {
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
  const counts = Object.entries(STATUS_WORDS).flatMap(([status, words]) => {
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
