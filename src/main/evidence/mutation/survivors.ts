import type { Evidence, Survivor } from '../../../shared/mutation.js';
import { byPlace } from '../../../shared/rows.js';

/** The mutants that a file, or the test at this index of its units, covers and does not kill. In source order. */
export function survivorsOf({ tests, mutants }: Evidence, file: string, unit?: number): Survivor[] {
  const isOurs = tests.map(({ places }) => places.some((at) => at.file === file && (unit ?? at.unit) === at.unit));
  const includesOurs = (among: Int32Array) => among.some((test) => isOurs[test]);
  return mutants
    .filter(({ status, attributed }) => status === 'Survived' || (status === 'Killed' && attributed))
    .filter(({ coveredBy, killedBy }) => includesOurs(coveredBy) && !includesOurs(killedBy))
    .map(({ source, status, change }) => ({ file: source, ...change, killedByOthers: status === 'Killed' }))
    .sort(byPlace);
}
