/** Turns the mutants of several reports into one list, with tests as indexes, since ids collide between reports. */
import type { EvidenceMutant } from '../../../shared/mutation.js';
import { dialectOf, isJudged, lacksKiller } from './attribution.js';
import { replacementHashOf } from './reduce.js';
import type { MutationReport, ReportedMutant } from './report.js';

interface MutantSource {
  report: MutationReport;
  attributed: boolean;
  /** The index of the test that each of the report's ids stands for. */
  testOf: Map<string, number>;
  pathOf(key: string): string;
}

const NO_TESTS = new Int32Array();

export function mergeMutants(sources: MutantSource[], testCount: number): EvidenceMutant[] {
  const merged = new Map<string, EvidenceMutant>();
  for (const { report, attributed, testOf, pathOf } of sources) {
    const dialect = dialectOf(report);
    const testsOf = testFinder(testOf, testCount);
    const listed = (ids: string[] | undefined, everyTest: string[]) =>
      dialect === 'dotnet' && ids?.length === 0 ? everyTest : (ids ?? []);
    const everyTest = [...testOf.keys()];

    for (const [key, { mutants }] of Object.entries(report.files)) {
      const source = pathOf(key);
      const repeats = new Map<string, number>();
      for (const mutant of mutants) {
        const coverers = isJudged(mutant) ? listed(mutant.coveredBy, everyTest) : [];
        const killers = mutant.status === 'Killed' ? listed(mutant.killedBy, coverers) : [];
        const found: EvidenceMutant = {
          source,
          status: mutant.status,
          attributed: attributed && !lacksKiller(mutant, dialect),
          // A static mutant runs against every test, whether or not that uses the code. Only a kill shows that one does.
          coveredBy: testsOf(mutant.static && !mutant.coveredBy?.length ? [] : coverers, killers),
          killedBy: testsOf(killers),
          change: { line: mutant.location?.start.line, mutator: mutant.mutatorName, replacement: mutant.replacement },
        };
        const identity = `${source}\n${changeOf(mutant)}`;
        repeats.set(identity, (repeats.get(identity) ?? 0) + 1);
        const nth = `${identity}\n${repeats.get(identity)}`;
        merged.set(nth, combine(merged.get(nth), found));
      }
    }
  }
  return [...merged.values()];
}

/** Maps lists of ids to sorted, distinct test indexes. A `Set` per list is too slow for a large report. */
function testFinder(testOf: Map<string, number>, testCount: number): (...lists: string[][]) => Int32Array {
  const found = new Int32Array(testCount);
  const seenInTurn = new Int32Array(testCount);
  let turn = 0;
  return (...lists) => {
    let count = 0;
    turn++;
    for (const ids of lists) {
      for (const id of ids) {
        const test = testOf.get(id);
        if (test === undefined || seenInTurn[test] === turn) continue;
        seenInTurn[test] = turn;
        found[count++] = test;
      }
    }
    return count === 0 ? NO_TESTS : found.slice(0, count).sort();
  };
}

/** One operator makes several mutants of one expression. Without their replacements, only ids tell them apart. */
function changeOf(mutant: ReportedMutant): string {
  const { id, location, mutatorName } = mutant;
  const replacement = replacementHashOf(mutant);
  const { start, end } = location ?? {};
  const isDescribed = start?.column !== undefined && replacement !== undefined;
  return JSON.stringify([
    start?.line,
    start?.column,
    end?.line,
    end?.column,
    mutatorName,
    isDescribed ? [replacement] : id,
  ]);
}

/** Two results for one mutant are merged if they are equally informative. Otherwise the more informative one wins. */
function combine(earlier: EvidenceMutant | undefined, later: EvidenceMutant): EvidenceMutant {
  if (!earlier) return later;
  const lead = informativeness(later) - informativeness(earlier);
  if (lead !== 0 || !isJudged(later)) return lead > 0 ? later : earlier;
  const union = (a: Int32Array, b: Int32Array) => Int32Array.from(new Set([...a, ...b])).sort();
  return {
    ...(later.status === 'Killed' ? later : earlier),
    coveredBy: union(earlier.coveredBy, later.coveredBy),
    killedBy: union(earlier.killedBy, later.killedBy),
  };
}

function informativeness(mutant: EvidenceMutant): number {
  if (isJudged(mutant)) return mutant.attributed ? 3 : 2;
  return mutant.status === 'Timeout' ? 1 : 0;
}
