import { groupBy } from '../../shared/collections.js';
import type { Problem } from '../../shared/records.js';
import { counted, someOf } from './wording.js';

const OUTCOMES: Record<Problem['kind'], string> = {
  syntax: 'read in part',
  unread: 'not read',
  unsupported: 'not supported',
};

const MAX_LISTED = 10;

export function describeProblem({ file, line, kind, cause }: Problem): string {
  return `${file}${line === null ? '' : `:${line}`}: ${OUTCOMES[kind]}: ${cause}`;
}

/** One line for each problem. Many files with the same unsupported format share one line. */
export function problemLines(problems: Problem[]): string[] {
  const groups = groupBy(problems, (problem) =>
    problem.kind === 'unsupported' && problem.line === null ? problem.cause : describeProblem(problem),
  );
  return [...groups].flatMap(([cause, alike]) => {
    if (alike.length <= MAX_LISTED) return alike.map(describeProblem);
    return `${someOf(alike.map(({ file }) => file))}: ${OUTCOMES.unsupported}: ${cause}`;
  });
}

/** `2 files read in part`, `1 file not read`. */
export function countProblems(problems: Problem[]): string[] {
  return Object.entries(OUTCOMES).flatMap(([kind, outcome]) => {
    const count = problems.filter((problem) => problem.kind === kind).length;
    return count > 0 ? [`${counted(count, 'file')} ${outcome}`] : [];
  });
}
