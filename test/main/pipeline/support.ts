import { type ExamineOptions, examineRepo } from '../../../src/main/pipeline/examine.js';
import { withPool } from '../../../src/main/pipeline/pool.js';

export const SOUND = "import { sum } from './sum.js';\nit('adds', () => { expect(sum(1, 2)).toBe(3); });\n";

export function examine(root: string, options: Partial<ExamineOptions> = {}) {
  return withPool({ jobs: 1 }, (extract) => examineRepo(extract, { root, ...options }));
}
