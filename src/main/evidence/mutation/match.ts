/** Matches the tests of one mutation report to tests in the source: by full title, then by line. */

import { groupBy, memoize } from '../../../shared/collections.js';
import type { Signals } from '../../../shared/signals.js';
import { ANY_SUITES } from '../../../worker/javascript/titles.js';
import { fold } from '../matching/paths.js';
import { indexTitles, type ReportedTitle, type Site, stepsOf, type TitleIndex } from '../matching/titles.js';
import { type Dialect, dialectOf } from './attribution.js';
import { findOverlay, type Overlay } from './overlay.js';
import type { MutationReport, ReportedTest } from './report.js';
import { lineFinder, tellApart } from './tell-apart.js';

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
  /** Drops skipped sites, unless all are skipped. */
  running(sites: Site[]): Site[];
  /** The sites that are in a function which any suite can call. */
  shared(sites: Site[]): Site[];
}

export function indexScan(rows: Signals[], root: string): Scan {
  const titles = indexTitles(rows.map(({ file, units = [] }) => ({ file, units })));
  const byFile = { rows: new Map(rows.map((row) => [row.file, row])) };
  // Memoised: thousands of titles can match the same list of thousands of sites.
  const running = memoize((sites: Site[]) => {
    const live = sites.filter((site) => !unitAt(site, byFile)?.skipped);
    return live.length > 0 ? live : sites;
  });
  const shared = memoize((sites: Site[]) =>
    sites.filter((site) => unitAt(site, byFile)?.titlePattern?.startsWith(ANY_SUITES)),
  );
  return { root, titles, running, shared, ...byFile };
}

export function matchTests(report: MutationReport, scan: Scan): { tests: MatchedTest[]; overlay: Overlay | null } {
  const { testFiles = {}, projectRoot, config } = report;
  const dialect = dialectOf(report);
  const titlesUnder = memoize(
    (key: string) => testFiles[key]?.tests.map(({ name }) => titleOf(name, key, dialect)) ?? [],
  );
  const support = (key: string, file: string) => {
    const fitting = scan.titles.inFile(titlesUnder(key), file).filter(({ sites }) => sites.length > 0);
    // An exact path is weak evidence even without a matching title: some runners name only files.
    return fitting.length + (endsWithPath(key, file) ? 0.5 : 0);
  };
  const keys = Object.keys(testFiles).filter(isPath);
  const overlay = findOverlay(keys, [...scan.rows.keys()], { root: scan.root, projectRoot }, support);
  const rowAt = rowFinder(scan);

  const tests = Object.entries(testFiles).flatMap(([key, { tests: listed }]) => {
    const row = rowAt(isPath(key) ? overlay?.(key) : null);
    if (row) return matchInFile(listed, key, row, scan, dialect);
    // Tests under a path that matches no scanned file stay unmatched, even if their titles occur elsewhere.
    const anywhere = (name: string) => (isPath(key) ? [] : scan.titles.anywhere(titleOf(name, key, dialect)));
    return listed.map((test) => ({ ...test, key, file: null, sites: scan.running(anywhere(test.name)) }));
  });
  if (dialect === 'javascript' && config?.testRunner !== 'vitest') addMergedDuplicates(tests, scan);
  return { tests, overlay };
}

function endsWithPath(key: string, file: string): boolean {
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
  const matches = scan.titles.inFile(
    listed.map(({ name }) => titleOf(name, key, dialect)),
    file,
  );
  const unitsOf = memoize((sites: Site[]) => scan.running(sites).map(({ unit }) => unit));
  const sitesOf = memoize((indexes: number[]) => indexes.map((unit) => ({ file, unit })));
  // A wrapper may repeat its tests, and the line that the runner gives may be one of the wrapper's own file.
  const fits = matches.map(({ sites, isWrapped }, index) => ({
    units: isWrapped ? [] : unitsOf(sites),
    line: listed[index]?.location?.start.line,
  }));
  const narrowed = tellApart(fits, units);
  const byTitle = matches.map(({ sites, isWrapped }, index) => (isWrapped ? unitsOf(sites) : (narrowed[index] ?? [])));
  // Line numbers change with every edit, so they never override a match by exact title.
  const claimed = new Set([...new Set(byTitle)].flat());
  const siteAt = lineFinder(
    [...units.keys()].filter((unit) => !claimed.has(unit) || units[unit]?.titlePattern),
    units,
  );

  return listed.map((test, index) => {
    const byLine = siteAt(test.location?.start.line);
    const here = byTitle[index]?.length ? byTitle[index] : byLine === undefined ? [] : [byLine];
    return { ...test, key, file, sites: here.length > 0 ? sitesOf(here) : definedElsewhere(test, key, scan, dialect) };
  });
}

/** A file can run tests that are written in another: those of a shared function, a base class or an extension. */
function definedElsewhere({ name }: ReportedTest, key: string, scan: Scan, dialect: Dialect): Site[] {
  const anywhere = scan.titles.anywhere(titleOf(name, key, dialect));
  const sites = dialect === 'javascript' ? scan.shared(anywhere) : anywhere;
  return sites.length === 1 ? sites : [];
}

/**
 * Jest and mocha give tests with equal full names one id, even across files, and list it under one file. Another file
 * is taken to have run if it is listed too, or if all its tests were merged in this way.
 */
function addMergedDuplicates(tests: MatchedTest[], scan: Scan): void {
  const listedFiles = new Set(tests.map(({ file }) => file));
  const byName = groupBy(tests, ({ name }) => name);
  const ran = memoize(
    (file: string) =>
      listedFiles.has(file) ||
      scan.rows.get(file)?.units?.every(({ fullName, skipped }) => skipped > 0 || byName.has(fullName)),
  );
  const taken = new Set(distinctSites(tests).map(siteKey));
  const unitsByName = groupBy(
    [...scan.rows.values()].flatMap(({ file, units = [] }) => units.map((titled, unit) => ({ file, unit, titled }))),
    ({ titled }) => titled.fullName,
  );

  for (const [name, [test, ...others]] of byName) {
    if (!test?.file || test.sites.length === 0 || others.length > 0) continue;
    const merged = (unitsByName.get(name) ?? []).filter(
      (site) => site.titled.skipped === 0 && !taken.has(siteKey(site)) && ran(site.file),
    );
    if (merged.length > 0) test.sites = [...test.sites, ...merged];
  }
}

/** The sites of these tests. Many tests can share one long list of them. */
export function distinctSites(tests: MatchedTest[]): Site[] {
  const all = [...new Set(tests.map(({ sites }) => sites))].flat();
  return [...new Map(all.map((site) => [siteKey(site), site])).values()];
}

export function unitAt({ file, unit }: Site, { rows }: Pick<Scan, 'rows'>) {
  return rows.get(file)?.units?.[unit];
}

export function siteKey({ file, unit }: Site): string {
  return `${unit}:${file}`;
}

/** Whether a key of `testFiles` is a path. Other keys are class names, or empty. */
export function isPath(key: string): boolean {
  return /[\\/]|\.(?:[cm]?[jt]sx?|cs|fs|vb|swift)$/.test(key);
}

/** The candidate titles of a test that is listed under `key`. */
export function titleOf(name: string, key: string, dialect: Dialect): ReportedTitle {
  if (dialect === 'javascript') return { fullNames: [name] };
  const steps = stepsOf(name);
  if (steps.length === 1 && !isPath(key)) steps.unshift(...stepsOf(key));
  // A site's full name may leave out the module or namespace, and outer types.
  const tails = steps.map((_, start) => steps.slice(start).join('.'));
  return { fullNames: [name, ...tails], name: steps.at(-1) };
}
