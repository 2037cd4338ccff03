import { groupBy } from '../../group-by.js';
import type { MutantStatus, MutationReport } from '../mutation/report.js';
import { counted } from '../report/text.js';

const WORDS: Record<MutantStatus, string> = {
  Killed: 'killed',
  Survived: 'survived',
  Timeout: 'timed out',
  CompileError: 'did not compile',
  RuntimeError: 'crashed or cut short',
  NoCoverage: 'not covered',
  Ignored: 'ignored',
  Pending: 'not run',
};

/** `covered` is the number of mutants that the sample was drawn from, where that is known. */
export function summarize({ files }: MutationReport, covered = 0): string[] {
  const mutants = Object.values(files).flatMap((file) => file.mutants);
  const byStatus = groupBy(mutants, ({ status }) => status);
  const counts = Object.entries(WORDS).flatMap(([status, words]) => {
    const count = byStatus.get(status as MutantStatus)?.length;
    return count ? [`${count} ${words}`] : [];
  });
  const tests = new Set(mutants.flatMap(({ coveredBy = [] }) => coveredBy));
  const scope = [
    `${counted(mutants.length, 'mutant')} in ${counted(Object.keys(files).length, 'file')}`,
    ...(covered > mutants.length ? [`a sample of the ${covered} that tests cover`] : []),
    counted(tests.size, 'covering test'),
  ];
  return [scope.join(' · '), counts.join(' · ')];
}
