/** Matches the cases of timing reports to scanned files and tests. */
import { posix } from 'node:path';
import { groupBy, memoize } from '../../../shared/collections.js';
import type { Timing } from '../../../shared/signals.js';
import type { Checkout } from '../../checkout/checkout.js';
import { indexBySuffix, normalise, stemOf } from '../matching/paths.js';
import { indexTitles, type Site, type TitledFile, type TitleIndex, type TitleMatch } from '../matching/titles.js';
import type { ReportedCase, ReportedGroup, TimingReport } from './report.js';

interface MatchedTimings {
  files: Map<string, Timing>;
  /** For each file that the report covers, by unit index. Null for a test that did not run or was not found. */
  units: Map<string, (Timing | null)[]>;
  cases: number;
  /** Cases that belong to no scanned file, or could belong to several. */
  unmatched: number;
}

/** A group of cases and the file it belongs to, if one was found. */
interface Placed {
  file: string | null;
  group: ReportedGroup;
}

export function matchTimings(
  report: TimingReport,
  checkout: Checkout,
  files: (TitledFile & { hosts?: string[] })[],
): MatchedTimings {
  const titles = indexTitles(files);
  const scanned = new Set(files.map(({ file }) => file));
  const filesOf = memoize((sites: Site[]) => new Set(sites.map(({ file }) => file)));
  const matchPath = indexPaths(checkout);
  const baseFiles = groupBy(
    files.flatMap(({ file, hosts = [] }) => hosts.map((host) => ({ file, host }))),
    ({ host }) => host,
  );
  const placeByFile = (match: PathMatch, groups: ReportedGroup[]): Placed[] => {
    const bases = match.files.flatMap((file) => baseFiles.get(file) ?? []).map(({ file }) => file);
    const { own, inherited } = takeInherited(groups, match.files, bases, titles);
    return [...placeByPath(match, own, titles, scanned), ...inherited];
  };
  const placed = [...groupBy(report.groups, ({ file }) => file)].flatMap(([path, groups]) =>
    path === null
      ? groups.flatMap((group) => placeByTitles(group, (reported) => filesOf(titles.anywhere(reported))))
      : placeByFile(matchPath(path), groups),
  );
  const placedByFile = groupBy(placed, ({ file }) => file);

  const cases = casesOf(report.groups).length;
  const matched: MatchedTimings = { files: new Map(), units: new Map(), cases, unmatched: cases };
  for (const titled of files) {
    const groups = placedByFile.get(titled.file)?.map(({ group }) => group);
    if (!groups) continue;
    const timing = total(groups.map(timingOfGroup));
    if (timing) matched.files.set(titled.file, timing);
    matched.units.set(titled.file, unitTimings(titled, casesOf(groups), titles));
    matched.unmatched -= casesOf(groups).length;
  }
  return matched;
}

/** A report lists an inherited test under the file of the subclass. Its time goes to the file where it is written. */
function takeInherited(groups: ReportedGroup[], paths: string[], bases: string[], titles: TitleIndex) {
  if (bases.length === 0) return { own: groups, inherited: [] };
  const cases = casesOf(groups);
  const exact = cases.map(({ fullNames }) => ({ fullNames }));
  const homes = new Map<ReportedCase, string>();
  // The reported file comes last, so that its own tests stay with it.
  for (const file of [...bases, ...paths]) {
    titles.inFile(exact, file).forEach(({ sites }, index) => {
      if (sites.length > 0) homes.set(cases[index] as ReportedCase, file);
    });
  }
  const moved = new Map([...homes].filter(([, file]) => !paths.includes(file)));
  const own = groups.map((group) => ({ ...group, cases: group.cases.filter((reported) => !moved.has(reported)) }));
  const inherited = [...moved].map(([reported, file]): Placed => ({ file, group: { file: null, cases: [reported] } }));
  return { own, inherited };
}

/**
 * Two packages of one run can report the same relative path, so if it matches several files, each group is placed
 * separately.
 */
function placeByPath(match: PathMatch, groups: ReportedGroup[], titles: TitleIndex, scanned: Set<string>): Placed[] {
  const fileOfAll = chooseFile(match, casesOf(groups), titles, scanned);
  return groups.map((group) => {
    const own =
      match.files.length > 1 ? chooseFile({ ...match, spelledOut: null }, group.cases, titles, scanned) : null;
    return { file: own ?? fileOfAll, group };
  });
}

/** Titles decide between files that match the path equally well, and can rule out a file that matches only in part. */
function chooseFile(
  { files, spelledOut }: PathMatch,
  cases: ReportedCase[],
  titles: TitleIndex,
  scanned: Set<string>,
): string | null {
  if (files.length === 1 && (spelledOut !== null || cases.length === 0)) return files[0] ?? null;
  // The titles of a file that was not scanned are unknown, so nothing can rule it out.
  if (!files.every((file) => scanned.has(file))) return spelledOut;
  const hits = files.map((file) => titles.inFile(cases, file).filter(({ sites }) => sites.length > 0).length);
  const most = Math.max(...hits, 1);
  const best = files.filter((_, index) => hits[index] === most);
  if (best.length === 1) return best[0] ?? null;
  return best.length === 0 || best.some((file) => file === spelledOut) ? spelledOut : null;
}

/** Assigns a group to the only file that has its titles, or else each case to the only file that has it. */
function placeByTitles(group: ReportedGroup, filesWith: (reported: ReportedCase) => Set<string>): Placed[] {
  const homes = group.cases.map(filesWith);
  const known = homes.filter((files) => files.size > 0);
  const [fewest = [], ...others] = [...new Set(known)].sort((a, b) => a.size - b.size);
  const common = others.length > 0 ? [...fewest].filter((file) => others.every((files) => files.has(file))) : fewest;
  const [only, rival] = common;
  // A single shared title may be a coincidence, with the group's real file not scanned.
  if (only && !rival && known.length * 2 > homes.length) return [{ file: only, group }];
  return group.cases.map((reported, index) => {
    const [file = null, other] = homes[index] ?? [];
    return { file: other ? null : file, group: { file: null, cases: [reported] } };
  });
}

function timingOfGroup({ durationMs, failed = false, cases }: ReportedGroup): Timing | null {
  const ofCases = total(cases.map(({ timing }) => timing));
  const wasSkipped = ofCases === null && !failed && (cases.length > 0 || durationMs === undefined);
  if (wasSkipped) return null;
  return { durationMs: durationMs ?? ofCases?.durationMs ?? 0, failed: failed || ofCases?.failed === true };
}

function unitTimings({ file, units }: TitledFile, cases: ReportedCase[], titles: TitleIndex): (Timing | null)[] {
  const timings = units.map((): (Timing | null)[] => []);
  const byTitle = [...groupBy(cases, ({ fullNames }) => fullNames.join('\n')).values()];
  const matches = titles.inFile(
    byTitle.map(([first]) => first as ReportedCase),
    file,
  );
  for (const [index, sameTitle] of byTitle.entries()) {
    const { sites, isWrapped } = matches[index] as TitleMatch;
    // Sites with one title run in source order, but only if each of them ran can they be told apart.
    if (sameTitle.length % sites.length !== 0 || (isWrapped && sites.length > 1)) continue;
    sameTitle.forEach(({ timing }, turn) => {
      const site = sites[turn % sites.length];
      if (site) timings[site.unit]?.push(timing);
    });
  }
  return timings.map(total);
}

/** Rounded to the microsecond, below which sums show only floating-point noise. */
function total(timings: (Timing | null)[]): Timing | null {
  const ran = timings.filter((timing) => timing !== null);
  if (ran.length === 0) return null;
  const durationMs = ran.reduce((sum, timing) => sum + timing.durationMs, 0);
  return { durationMs: Math.round(durationMs * 1000) / 1000, failed: ran.some(({ failed }) => failed) };
}

function casesOf(groups: ReportedGroup[]): ReportedCase[] {
  return groups.flatMap(({ cases }) => cases);
}

interface PathMatch {
  /** The files whose paths share the longest suffix with the reported one. */
  files: string[];
  /** The one among them whose full path, from the root or from git's top level, ends the reported path. */
  spelledOut: string | null;
}

/**
 * Maps paths from another machine or folder to files of the checkout. Unscanned files are indexed too, so that a report
 * on one package cannot match a file of the same name in another.
 */
function indexPaths({ top, prefix, files }: Checkout): (reported: string) => PathMatch {
  const byStem = groupBy(files, stemOf);
  const indexesFor = memoize((stem: string) => {
    const candidates = byStem.get(stem) ?? [];
    return { sameName: indexBySuffix(candidates, (file) => file), sameStem: indexBySuffix(candidates, posix.dirname) };
  });
  const here = `${normalise(top)}/`;

  return (reported) => {
    const path = normalise(reported);
    const local = path.slice(here.length);
    if (path.startsWith(here) && files.has(local)) return { files: [local], spelledOut: local };

    // A runner may have run the compiled `cart.test.js` of `cart.test.ts`.
    const { sameName, sameStem } = indexesFor(stemOf(path));
    const best = sameName(path)[0] ?? sameStem(posix.dirname(path))[0] ?? byStem.get(stemOf(path)) ?? [];
    const from = (base: string) =>
      best.find((file) => file.startsWith(base) && `/${path}`.endsWith(`/${file.slice(base.length)}`));
    return { files: best, spelledOut: from(prefix) ?? from('') ?? null };
  };
}
