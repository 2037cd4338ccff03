import type { Problem } from '../../store/records.js';
import { counted } from './text.js';

const OUTCOMES: Record<Problem['kind'], string> = {
  syntax: 'read in part',
  unread: 'not read',
  unsupported: 'not supported',
};

export function describeProblem({ file, line, kind, cause }: Problem): string {
  return `${file}${line === null ? '' : `:${line}`}: ${OUTCOMES[kind]}: ${cause}`;
}

/** `2 files read in part`, `1 file not read`. */
export function countProblems(problems: Problem[]): string[] {
  return Object.entries(OUTCOMES).flatMap(([kind, outcome]) => {
    const count = problems.filter((problem) => problem.kind === kind).length;
    return count > 0 ? [`${counted(count, 'file')} ${outcome}`] : [];
  });
}
