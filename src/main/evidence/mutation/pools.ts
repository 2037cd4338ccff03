/**
 * Groups reported tests that cannot be measured apart: all cases of one site, and all sites that share a reported test.
 */

import { groupBy } from '../../../shared/collections.js';
import type { EvidenceTest, Place } from '../../../shared/mutation.js';
import { distinctSites, type MatchedTest, type Scan, siteKey, unitAt } from './match.js';

interface Pools {
  tests: Omit<EvidenceTest, 'sampled'>[];
  /** The index into `tests`. */
  indexOf: Map<MatchedTest, number>;
}

/** `attributed` holds those of `matched` whose report names every killer. */
export function poolTests(matched: MatchedTest[], attributed: Set<MatchedTest>, scan: Scan): Pools {
  const leaders = new Map<string, string>();
  const leaderOf = (key: string): string => {
    let leader = key;
    while (leaders.has(leader)) leader = leaders.get(leader) as string;
    return leader;
  };
  for (const sites of new Set(matched.map((test) => test.sites))) {
    const [first, ...others] = new Set(sites.map((site) => leaderOf(siteKey(site))));
    for (const other of others) leaders.set(other, first as string);
  }

  const poolKey = ({ sites: [site], file, key, name }: MatchedTest) =>
    site ? leaderOf(siteKey(site)) : JSON.stringify([file ?? key, name]);
  // Sorted, so that ties do not depend on the order of the reports.
  const pools = [...groupBy(matched, poolKey)]
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .map(([, pool]) => pool);
  return {
    tests: pools.map((pool) => ({ ...describe(pool, scan), attributed: pool.some((test) => attributed.has(test)) })),
    indexOf: new Map(pools.flatMap((pool, index) => pool.map((test) => [test, index] as const))),
  };
}

function describe(pool: MatchedTest[], scan: Scan): Omit<EvidenceTest, 'attributed' | 'sampled'> {
  const sites = distinctSites(pool);
  const place = (file: string, unit: number | null): Place => ({
    file,
    unit,
    source: scan.rows.get(file)?.source ?? null,
  });
  const file = pool[0]?.file;
  const units = sites.flatMap((site) => unitAt(site, scan) ?? []);
  const durations = units.flatMap(({ durationMs }) => durationMs ?? []);
  return {
    places: sites.length === 0 && file ? [place(file, null)] : sites.map((site) => place(site.file, site.unit)),
    lines: units.reduce((sum, { lines }) => sum + lines, 0),
    durationMs: durations.length > 0 ? durations.reduce((a, b) => a + b) : null,
  };
}
