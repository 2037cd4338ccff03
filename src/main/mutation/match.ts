/** Finds the sites behind the tests of one report: by full title, then by line. */

import { groupBy } from '../../group-by.js';
import type { Signals } from '../../store/signals.js';
import { ANY_SUITES } from '../../worker/javascript/titles.js';
import { fold } from '../matching/paths.js';
import { indexTitles, type Site, type TitleIndex } from '../matching/titles.js';
import { type Dialect, dialectOf } from './attribution.js';
import { isPath, titleOf } from './names.js';
import { findOverlay, type Overlay } from './overlay.js';
import type { MutationReport, ReportedTest } from './report.js';
import { siteAtLine, tellApart } from './tell-apart.js';

export interface MatchedTest extends ReportedTest {
  key: string;
  /** The scanned file that it is listed under. */
  file: string | null;
  /** Several when the report cannot tell them apart. */
  sites: Site[];
}

/** A scan, indexed once for all reports. */
export interface Scan {
  root: string;
  rows: Map<string, Signals>;
  titles: TitleIndex;
}

export function indexScan(rows: Signals[], root: string): Scan {
  const titles = indexTitles(rows.map(({ file, units = [] }) => ({ file, units })));
  return { root, rows: new Map(rows.map((row) => [row.file, row])), titles };
}

export function matchTests(report: MutationReport, scan: Scan): { tests: MatchedTest[]; overlay: Overlay | null } {
  const { testFiles = {}, projectRoot, config } = report;
  const dialect = dialectOf(report);
  const support = (key: string, file: string) => {
    const fits = ({ name }: ReportedTest) => scan.titles.inFile(titleOf(name, key, dialect), file).length > 0;
    // A path that is spelled out counts for a little even without a title: some runners name only files.
    return (testFiles[key]?.tests.filter(fits).length ?? 0) + (spellsOut(key, file) ? 0.5 : 0);
  };
  const keys = Object.keys(testFiles).filter(isPath);
  const overlay = findOverlay(keys, [...scan.rows.keys()], { root: scan.root, projectRoot }, support);
  const rowAt = rowFinder(scan);

  const tests = Object.entries(testFiles).flatMap(([key, { tests: listed }]) => {
    const row = rowAt(isPath(key) ? overlay?.(key) : null);
    if (row) return matchInFile(listed, key, row, scan, dialect);
    // A path that leads to no scanned file is another file, whatever titles it has.
    const anywhere = (name: string) => (isPath(key) ? [] : scan.titles.anywhere(titleOf(name, key, dialect)));
    return listed.map((test) => ({ ...test, key, file: null, sites: running(anywhere(test.name), scan) }));
  });
  if (dialect === 'javascript' && config?.testRunner !== 'vitest') addMergedNamesakes(tests, scan);
  return { tests, overlay };
}

function spellsOut(key: string, file: string): boolean {
  return `/${key.replaceAll('\\', '/')}`.endsWith(`/${file}`);
}

/** Finds a row by its path, in any letter case, or by the path of what it compiles to. */
function rowFinder({ rows }: Scan): (path: string | null | undefined) => Signals | undefined {
  const loosely = (path: string) => fold(path).replace(/\.[cm]?[jt]sx?$/, '');
  const byLoosePath = groupBy(rows.values(), ({ file }) => loosely(file));
  return (path) => {
    if (!path) return undefined;
    const [row, rival] = byLoosePath.get(loosely(path)) ?? [];
    return rows.get(path) ?? (rival ? undefined : row);
  };
}

function matchInFile(listed: ReportedTest[], key: string, row: Signals, scan: Scan, dialect: Dialect): MatchedTest[] {
  const { file, units = [] } = row;
  const fits = listed.map(({ name, location }) => ({
    units: running(scan.titles.inFile(titleOf(name, key, dialect), file), scan).map(({ unit }) => unit),
    line: location?.start.line,
  }));
  const byTitle = tellApart(fits, units);
  // Lines go stale with every edit, so one never takes a site that has answered to its exact title.
  const claimed = new Set(byTitle.flat());
  const free = [...units.keys()].filter((unit) => !claimed.has(unit) || units[unit]?.titlePattern);

  return listed.map((test, index) => {
    const byLine = siteAtLine(test.location?.start.line, free, units);
    const here = byTitle[index]?.length ? byTitle[index] : byLine === undefined ? [] : [byLine];
    const sites = here.length > 0 ? here.map((unit) => ({ file, unit })) : borrowed(test, key, scan, dialect);
    return { ...test, key, file, sites };
  });
}

/** A file can run tests that are written in another: those of a shared function, a base class or an extension. */
function borrowed({ name }: ReportedTest, key: string, scan: Scan, dialect: Dialect): Site[] {
  const sites = scan.titles
    .anywhere(titleOf(name, key, dialect))
    .filter((site) => dialect !== 'javascript' || unitAt(site, scan)?.titlePattern?.startsWith(ANY_SUITES));
  return sites.length === 1 ? sites : [];
}

/**
 * Jest and mocha give equal full names one id, even across files, and list it under one of them. The other file ran
 * if it is listed too, or if this is what became of all its tests.
 */
function addMergedNamesakes(tests: MatchedTest[], scan: Scan): void {
  const listedFiles = new Set(tests.map(({ file }) => file));
  const byName = groupBy(tests, ({ name }) => name);
  const ran = (file: string) =>
    listedFiles.has(file) ||
    scan.rows.get(file)?.units?.every(({ fullName, skipped }) => skipped > 0 || byName.has(fullName));
  const taken = new Set(tests.flatMap(({ sites }) => sites.map(siteKey)));

  for (const [name, [test, ...others]] of byName) {
    if (!test?.file || test.sites.length === 0 || others.length > 0) continue;
    const isMerged = (site: Site) => {
      const unit = unitAt(site, scan);
      return unit?.fullName === name && unit.skipped === 0 && !taken.has(siteKey(site)) && ran(site.file);
    };
    test.sites = [...test.sites, ...scan.titles.anywhere({ fullNames: [name] }).filter(isMerged)];
  }
}

/** A skipped site is not the one that ran, unless there is no other. */
function running(sites: Site[], scan: Scan): Site[] {
  const live = sites.filter((site) => !unitAt(site, scan)?.skipped);
  return live.length > 0 ? live : sites;
}

export function unitAt({ file, unit }: Site, { rows }: Scan) {
  return rows.get(file)?.units?.[unit];
}

export function siteKey({ file, unit }: Site): string {
  return `${unit}:${file}`;
}
