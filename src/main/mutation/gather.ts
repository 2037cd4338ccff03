/** Matches reports to a scan. What comes out is ready for the store. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Evidence, MutationSummary } from '../../store/mutation/evidence.js';
import type { Signals } from '../../store/signals.js';
import { fold, sharedSteps } from '../matching/paths.js';
import { counted } from '../report/text.js';
import { attributionOf, isJudged } from './attribution.js';
import { indexScan, type MatchedTest, matchTests, type Scan } from './match.js';
import { mergeMutants } from './mutants.js';
import { findOverlay, fullPath, type Overlay } from './overlay.js';
import { poolTests } from './pools.js';
import type { MutationReport } from './report.js';

export interface Gathered extends Pick<MutationSummary, 'tests' | 'coveringTests' | 'matchedTests' | 'notes'> {
  evidence: Evidence;
}

type Reading = ReturnType<typeof readReport>;

export function gatherEvidence(rows: Signals[], reports: MutationReport[], root: string): Gathered {
  const scan = indexScan(rows, resolve(root));
  const readings = reports.map((report) => readReport(report, scan));
  const attributed = new Set(readings.flatMap(({ knows, usable }) => (knows === 'kills' ? usable : [])));
  const { tests, indexOf } = poolTests(
    readings.flatMap(({ usable }) => usable),
    attributed,
    scan,
  );
  const sources = readings.map(({ report, knows, usable, pathOf }) => ({
    report,
    attributed: knows === 'kills',
    testOf: new Map(usable.map((test) => [test.id, indexOf.get(test) as number])),
    pathOf,
  }));
  const covering = readings.flatMap((reading) => reading.covering);
  return {
    evidence: { tests, mutants: mergeMutants(sources, tests.length) },
    tests: readings.reduce((sum, { listed }) => sum + listed, 0),
    coveringTests: covering.length,
    matchedTests: covering.filter(({ sites }) => sites.length > 0).length,
    notes: readings.flatMap((reading, index) => {
      const subject = readings.length > 1 ? `Mutation report ${index + 1}` : 'The mutation report';
      return [...reading.limits, ...mismatchOf(reading)].map((limit) => `${subject} ${limit}`);
    }),
  };
}

function readReport(report: MutationReport, scan: Scan) {
  const attribution = attributionOf(report);
  const { tests, overlay } = matchTests(report, scan);
  const used = usedIds(report);
  // A killer that is not listed, such as one of mocha's hooks, still shares the kills that it makes.
  const known = new Set(tests.map(({ id }) => id));
  const unlisted = [...used].filter((id) => !known.has(id)).map(unlistedTest);
  const usable = attribution.knows === 'nothing' ? [] : [...joinRepeats(tests), ...unlisted];
  const covering = usable.filter(({ id }) => known.has(id) && used.has(id));
  return { ...attribution, report, listed: known.size, usable, covering, pathOf: sourcePaths(report, overlay, scan) };
}

function usedIds({ files }: MutationReport): Set<string> {
  const used = new Set<string>();
  for (const { coveredBy = [], killedBy = [] } of Object.values(files).flatMap(({ mutants }) =>
    mutants.filter(isJudged),
  )) {
    for (const id of coveredBy) used.add(id);
    for (const id of killedBy) used.add(id);
  }
  return used;
}

function unlistedTest(id: string): MatchedTest {
  return { id, name: id, key: '', file: null, sites: [] };
}

/** Tests with equal names can be listed one by one, yet under one id. */
function joinRepeats(tests: MatchedTest[]): MatchedTest[] {
  const byId = new Map<string, MatchedTest>();
  for (const test of tests) byId.set(test.id, { ...test, sites: [...(byId.get(test.id)?.sites ?? []), ...test.sites] });
  return [...byId.values()];
}

/** Sources lie as the tests do, unless those were compiled into another folder or are listed without paths. */
export function sourcePaths({ files, projectRoot }: MutationReport, ofTests: Overlay | null, { root, rows }: Scan) {
  const terrain = { root, projectRoot };
  const keys = Object.keys(files);
  const sources = [...new Set([...rows.values()].flatMap(({ source }) => source ?? []))];
  const spellings = new Map(sources.map((source) => [fold(source), source]));
  const isThere = (path: string | null) =>
    path !== null && (spellings.has(fold(path)) || existsSync(resolve(root, path)));
  const support = (key: string, source: string) =>
    Number(sharedSteps(fullPath(key, terrain), source) >= Math.min(2, source.split('/').length));
  const overlay = ofTests && keys.map(ofTests).some(isThere) ? ofTests : findOverlay(keys, sources, terrain, support);
  return (key: string) => {
    const path = overlay?.(key) ?? fullPath(key, terrain);
    return spellings.get(fold(path)) ?? path;
  };
}

function mismatchOf({ covering }: Reading): string[] {
  const unmatched = covering.filter(({ sites }) => sites.length === 0).length;
  if (unmatched === 0) return [];
  if (unmatched === covering.length) return ['matches no scanned test. Was it made for this repository and root?'];
  return [
    `has ${counted(unmatched, 'test')} without a site in this scan, of the ${covering.length} that cover a mutant.`,
  ];
}
