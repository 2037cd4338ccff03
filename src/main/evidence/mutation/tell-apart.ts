/** Chooses between sites of one file that a title fits equally well. */

import { groupBy, memoize } from '../../../shared/collections.js';
import type { UnitSignals } from '../../../shared/signals.js';
import { escapePattern } from '../../../shared/title-pattern.js';

interface Fit {
  /** Indexes into the file's units. */
  units: number[];
  /** Where the runner says that the test starts. */
  line: number | undefined;
}

/**
 * Narrows each match to one site, by its line or else by run order. The narrowing is kept only if every candidate site
 * gets a test: a site left without one means that the runner merged equal titles.
 */
export function tellApart(fits: Fit[], units: UnitSignals[]): number[][] {
  const choices = chooseInOrder(fits, units);
  const narrowed = fits.map((fit) => fit.units);
  const keyOf = memoize((among: number[]) => among.join());
  for (const rivals of groupBy(fits.keys(), (index) => keyOf(fits[index]?.units ?? [])).values()) {
    const chosen = new Set(rivals.map((index) => choices[index]));
    if (chosen.has(undefined) || chosen.size !== narrowed[rivals[0] ?? 0]?.length) continue;
    for (const index of rivals) narrowed[index] = [choices[index] as number];
  }
  return narrowed;
}

/** Finds the innermost of these sites that holds a line. */
export function lineFinder(among: number[], units: UnitSignals[]): (line: number | undefined) => number | undefined {
  const siteAt = new Map<number | undefined, number>();
  for (const site of among) {
    const { line: first, endLine } = units[site] as UnitSignals;
    for (let line = first; line <= endLine; line++) siteAt.set(line, site);
  }
  return (line) => siteAt.get(line);
}

/**
 * Whether a site's cases run consecutively. They interleave with those of other sites if an enclosing suite repeats, or
 * if the sites share a loop, which equal case counts suggest.
 */
function runsConsecutively(site: number, rivalsByCases: Map<unknown, number[]>, units: UnitSignals[]): boolean {
  const { fullName, name, titlePattern, staticCases } = units[site] as UnitSignals;
  const suites = fullName.slice(0, fullName.length - name.length);
  const hasFixedSuites = titlePattern?.startsWith(escapePattern(suites)) ?? true;
  const mayShareLoop = (rivalsByCases.get(staticCases)?.length ?? 0) > 1;
  return typeof staticCases === 'number' && hasFixedSuites && !mayShareLoop;
}

function chooseInOrder(fits: Fit[], units: UnitSignals[]): (number | undefined)[] {
  const seen = units.map(() => 0);
  const casesLeft = (site: number) => {
    const cases = site < 0 ? 0 : units[site]?.staticCases;
    return typeof cases === 'number' ? cases - (seen[site] ?? 0) : undefined;
  };
  const rivalsOf = memoize((among: number[]) => ({
    all: new Set(among),
    byCases: groupBy(among, (site) => units[site]?.staticCases),
    siteAt: lineFinder(among, units),
  }));
  const after = (last: number, among: number[]): number | undefined => {
    const { all, byCases } = rivalsOf(among);
    if (all.has(last) && casesLeft(last) !== 0) return runsConsecutively(last, byCases, units) ? last : undefined;
    // Unless the last site is done, or the next one repeats as often, a loop may have gone back to its start.
    const movesOn = casesLeft(last) === 0 || units[last]?.staticCases === units[last + 1]?.staticCases;
    return movesOn && all.has(last + 1) ? last + 1 : undefined;
  };

  let last: number | undefined = -1;
  return fits.map(({ units: among, line }) => {
    if (among.length === 0) return undefined;
    const byOrder = last === undefined ? undefined : after(last, among);
    last = among.length === 1 ? among[0] : (rivalsOf(among).siteAt(line) ?? byOrder);
    if (last !== undefined) seen[last] = (seen[last] ?? 0) + 1;
    return last;
  });
}
