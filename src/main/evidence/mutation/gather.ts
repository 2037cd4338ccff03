/** Matches mutation reports to a scan, and produces the evidence that the store measures. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { groupBy, sum } from '../../../shared/collections.js';
import type { Evidence, EvidenceTest, MutationSummary, Place, Sample } from '../../../shared/mutation.js';
import type { Signals } from '../../../shared/signals.js';
import { counted } from '../../output/wording.js';
import { fold, sharedSteps } from '../matching/paths.js';
import { attributionOf, isJudged, mutantsOf, type ReportedSample, sampleOf } from './attribution.js';
import { distinctSites, indexScan, type MatchedTest, matchTests, type Scan, siteKey, unitAt } from './match.js';
import { mergeMutants } from './mutants.js';
import { findOverlay, fullPath, type Overlay } from './overlay.js';
import type { MutationReport } from './report.js';

export interface Gathered extends Pick<MutationSummary, 'tests' | 'coveringTests' | 'matchedTests' | 'notes'> {
  evidence: Evidence;
  /** The reports that are samples, each with a sentence that says so. */
  samples: (Sample & { note: string })[];
}

type MatchedReport = ReturnType<typeof matchReport>;

export function gatherEvidence(rows: Signals[], reports: MutationReport[], root: string): Gathered {
  const scan = indexScan(rows, resolve(root));
  const matched = reports.map((report) => matchReport(report, scan));
  const attributed = new Set(matched.flatMap(({ knows, usable }) => (knows === 'kills' ? usable : [])));
  const { tests, indexOf } = poolTests(
    matched.flatMap(({ usable }) => usable),
    attributed,
    scan,
  );
  const sources = matched.map(({ report, knows, usable, pathOf }) => ({
    report,
    attributed: knows === 'kills',
    testOf: new Map(usable.map((test) => [test.id, indexOf.get(test) as number])),
    pathOf,
  }));
  const covering = matched.flatMap((each) => each.covering);
  const poolsOf = (listed: MatchedTest[]) => listed.map((test) => indexOf.get(test) as number);
  const samples = matched.filter(
    (each): each is MatchedReport & { sample: ReportedSample } =>
      each.knows === 'kills' && each.sample !== null && !matched.some((other) => supersedes(other, each, poolsOf)),
  );
  const sampled = new Set(samples.flatMap(({ usable }) => poolsOf(usable)));
  const say = (each: MatchedReport, limit: string) =>
    `${matched.length > 1 ? `Mutation report ${matched.indexOf(each) + 1}` : 'The mutation report'} ${limit}`;
  return {
    evidence: {
      tests: tests.map((test, index) => ({ sampled: sampled.has(index), ...test })),
      mutants: mergeMutants(sources, tests.length),
    },
    tests: sum(matched, ({ listed }) => listed),
    coveringTests: covering.length,
    matchedTests: covering.filter(({ sites }) => sites.length > 0).length,
    notes: matched.flatMap((each) => [...each.limits, ...mismatchOf(each)].map((limit) => say(each, limit))),
    samples: samples.map((each) => {
      const { tested, total, limit } = each.sample;
      return { tested, total, note: say(each, limit) };
    }),
  };
}

/** A complete run over the same sources and tests makes a sampled run irrelevant. */
function supersedes(
  complete: MatchedReport,
  sample: MatchedReport,
  poolsOf: (tests: MatchedTest[]) => number[],
): boolean {
  if (complete.sample !== null || complete.knows !== 'kills') return false;
  const sourcesOf = ({ report, pathOf }: MatchedReport) => Object.keys(report.files).map(pathOf);
  const [sources, tests] = [new Set(sourcesOf(complete)), new Set(poolsOf(complete.usable))];
  return (
    sourcesOf(sample).every((source) => sources.has(source)) &&
    poolsOf(sample.covering).every((test) => tests.has(test))
  );
}

function matchReport(report: MutationReport, scan: Scan) {
  const attribution = attributionOf(report);
  const { tests, overlay } = matchTests(report, scan);
  const used = usedIds(report);
  // A killer that is not listed as a test, such as a mocha hook, still makes other tests' kills non-unique.
  const known = new Set(tests.map(({ id }) => id));
  const unlisted = [...used].filter((id) => !known.has(id)).map(unlistedTest);
  const usable = attribution.knows === 'nothing' ? [] : [...joinRepeats(tests), ...unlisted];
  const covering = usable.filter(({ id }) => known.has(id) && used.has(id));
  const pathOf = sourcePaths(report, overlay, scan);
  return { ...attribution, report, sample: sampleOf(report), listed: known.size, usable, covering, pathOf };
}

function usedIds(report: MutationReport): Set<string> {
  const used = new Set<string>();
  for (const { coveredBy = [], killedBy = [] } of mutantsOf(report).filter(isJudged)) {
    for (const id of coveredBy) used.add(id);
    for (const id of killedBy) used.add(id);
  }
  return used;
}

function unlistedTest(id: string): MatchedTest {
  return { id, name: id, key: '', file: null, sites: [] };
}

/** Merges tests with equal names that are listed separately under one id. */
function joinRepeats(tests: MatchedTest[]): MatchedTest[] {
  return [...groupBy(tests, ({ id }) => id).values()].map((same) => {
    const last = same.at(-1) as MatchedTest;
    return same.length === 1 ? last : { ...last, sites: distinctSites(same) };
  });
}

/** Source paths are mapped like test paths, unless the tests were compiled into another folder or have no paths. */
export function sourcePaths({ files, projectRoot }: MutationReport, ofTests: Overlay | null, { root, rows }: Scan) {
  const roots = { root, projectRoot };
  const keys = Object.keys(files);
  const sources = [...new Set([...rows.values()].flatMap(({ source }) => source ?? []))];
  const spellings = new Map(sources.map((source) => [fold(source), source]));
  const isThere = (path: string | null) =>
    path !== null && (spellings.has(fold(path)) || existsSync(resolve(root, path)));
  const support = (key: string, source: string) =>
    Number(sharedSteps(fullPath(key, roots), source) >= Math.min(2, source.split('/').length));
  const overlay = ofTests && keys.map(ofTests).some(isThere) ? ofTests : findOverlay(keys, sources, roots, support);
  return (key: string) => {
    const path = overlay?.(key) ?? fullPath(key, roots);
    return spellings.get(fold(path)) ?? path;
  };
}

function mismatchOf({ covering }: MatchedReport): string[] {
  const unmatched = covering.filter(({ sites }) => sites.length === 0).length;
  if (unmatched === 0) return [];
  if (unmatched === covering.length) return ['matches no scanned test. Was it made for this repository and root?'];
  return [
    `has ${counted(unmatched, 'test')} without a site in this scan, of the ${covering.length} that cover a mutant.`,
  ];
}

interface Pools {
  tests: Omit<EvidenceTest, 'sampled'>[];
  /** The index into `tests`. */
  indexOf: Map<MatchedTest, number>;
}

/**
 * Groups reported tests that cannot be measured apart: all cases of one site, and all sites that share a reported
 * test. `attributed` holds those of `matched` whose report names every killer.
 */
function poolTests(matched: MatchedTest[], attributed: Set<MatchedTest>, scan: Scan): Pools {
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
    tests: pools.map((pool) => ({
      ...describePool(pool, scan),
      attributed: pool.some((test) => attributed.has(test)),
    })),
    indexOf: new Map(pools.flatMap((pool, index) => pool.map((test) => [test, index] as const))),
  };
}

function describePool(pool: MatchedTest[], scan: Scan): Omit<EvidenceTest, 'attributed' | 'sampled'> {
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
    lines: sum(units, ({ lines }) => lines),
    durationMs: durations.length > 0 ? durations.reduce((a, b) => a + b) : null,
  };
}
