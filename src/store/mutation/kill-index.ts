import { type Evidence, sitesOf } from '../../shared/mutation.js';

/** Who kills what, in both directions. Only tests that have a site are in it: the others may no longer exist. */
export interface KillIndex {
  /** By kill, which is a mutant that one of these tests kills. */
  killersOf: Int32Array[];
  /** By test, in ascending order. */
  killsOf: number[][];
}

export function indexKills({ tests, mutants }: Evidence): KillIndex {
  const hasSite = tests.map((test) => sitesOf(test).length > 0);
  const allHaveSites = hasSite.every(Boolean);
  const killersOf = mutants
    .filter(({ attributed }) => attributed)
    .map(({ killedBy }) => (allHaveSites ? killedBy : killedBy.filter((test) => hasSite[test])))
    .filter((killers) => killers.length > 0)
    // The searches start with the kills that few tests make, since those rule out the most.
    .sort((a, b) => a.length - b.length);
  const killsOf = tests.map((): number[] => []);
  for (const [kill, killers] of killersOf.entries()) for (const test of killers) killsOf[test]?.push(kill);
  return { killersOf, killsOf };
}
