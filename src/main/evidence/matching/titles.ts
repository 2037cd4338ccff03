/** Matches the titles that a runner reported to sites, the places in the source that define a test. */
import { groupBy, memoize } from '../../../shared/collections.js';
import { javascriptPaths } from '../../checkout/test-paths.js';
import { fixedPartsOf, indexByText } from './text-index.js';
import { wrappedMatcher } from './wrapped.js';

interface TitledUnit {
  name: string;
  /** Suite titles and name, joined by spaces. */
  fullName: string;
  /** Regex source for the whole of `fullName`, unanchored, when titles are built at run time. */
  titlePattern?: string | null;
  skipped?: number | boolean;
}

export interface TitledFile {
  file: string;
  units: TitledUnit[];
}

export interface ReportedTitle {
  /** Candidates for the full title, likeliest first. Formats differ in where they put the suites. */
  fullNames: string[];
  /** The title without its suites. */
  name?: string;
  /** Full titles of the enclosing suites, innermost first, for runners in which a suite can be a test with subtests. */
  parents?: string[];
}

export interface Site {
  file: string;
  /** The index into that file's units. */
  unit: number;
}

export interface TitleMatch {
  /** In source order. Titles that fit the same sites get the same array. */
  sites: Site[];
  /** A wrapper added text to the title, so it is unknown how often and in what order its sites ran. */
  isWrapped: boolean;
}

export interface TitleIndex {
  /** For each of the titles that were reported for a file, its sites there that fit best. */
  inFile(titles: ReportedTitle[], file: string): TitleMatch[];
  /** The best matching sites in any file. Stricter than `inFile`, because no path supports the match. */
  anywhere(title: ReportedTitle): Site[];
}

/** The sites that share a pattern. */
interface Pattern {
  id: number;
  source: string;
  regex: RegExp;
  sites: Site[];
}

/** The sites that share a full title. */
interface SameTitle {
  name: string;
  fullName: string;
  sites: Site[];
}

interface Found {
  sites: Site[];
  /** The length of the literal text in the matching pattern; Infinity for an exact match. */
  fixed: number;
}

type TitledSite = Site & { titles: TitledUnit };

const NOTHING: Found = { sites: [], fixed: 0 };
/** A pattern that matches this fits any title, and so identifies no file. */
const NO_WORDS = Array(8).fill('\0').join(' ');

export function indexTitles(files: TitledFile[]): TitleIndex {
  const byPath = new Map(files.map(({ file, units }) => [file, units.map((titles, unit) => ({ file, unit, titles }))]));
  const matcherOf = memoize((file: string) => fileMatcher(file, byPath.get(file) ?? []));
  let findAnywhere: ((title: ReportedTitle) => Found) | undefined;
  return {
    inFile: (titles, file) => matcherOf(file)(titles),
    anywhere(title) {
      findAnywhere ??= finder([...byPath.values()].flat(), (regex) => !regex.test(NO_WORDS));
      return findAnywhere({ ...title, name: undefined }).sites;
    },
  };
}

function fileMatcher(file: string, sites: TitledSite[]): (titles: ReportedTitle[]) => TitleMatch[] {
  const find = finder(sites);
  // Only JavaScript's tests are registered by calls that a project can wrap.
  const unwrap = javascriptPaths.extension.test(file) ? wrappedMatcher(groupByTitle(sites)) : null;
  return (titles) => {
    const found = titles.map(find);
    const matches = found.map(({ sites }) => ({ sites, isWrapped: false }));
    if (!unwrap || found.every(({ fixed }) => fixed === Infinity)) return matches;

    // A test that already matched a title is not wrapped, and a skipped test did not run.
    const claimed = new Set([...new Set(found.map(({ sites }) => sites))].flat().map(({ unit }) => unit));
    const isFree = memoize(
      (among: Site[]) =>
        among.some(({ unit }) => !sites[unit]?.titles.skipped) && among.every(({ unit }) => !claimed.has(unit)),
    );
    const readings = titles.reduce((most, { fullNames }) => Math.max(most, fullNames.length), 0);
    for (let reading = 0; reading < readings; reading++) {
      const open = [...titles.keys()].filter((index) => !matches[index]?.isWrapped && found[index]?.fixed !== Infinity);
      const byTitle = groupBy(open, (index) => normalise(titles[index]?.fullNames[reading] ?? ''));
      // A pattern such as `.*` also matches the titles of wrapped tests, so the match with more literal text wins.
      const beatsPattern = (fixed: number, title: string) => fixed > (found[byTitle.get(title)?.[0] ?? -1]?.fixed ?? 0);
      const wrapped = unwrap(
        [...byTitle.keys()],
        (test, title) => isFree(test.sites) && beatsPattern(fixedLength(test.fullName), title),
      );
      for (const [title, indexes] of byTitle) {
        const byPattern = () => {
          const fits = wrapped.readings(title).map((bare) => find({ fullNames: [bare] }));
          const [only, rival] = new Set(fits.filter((fit) => fit.sites.length > 0));
          const isBetter = only && !rival && only.fixed !== Infinity && beatsPattern(only.fixed, title);
          return isBetter && isFree(only.sites) ? only.sites : undefined;
        };
        const own = wrapped.tests.get(title)?.sites ?? byPattern();
        if (own) for (const index of indexes) matches[index] = { sites: own, isWrapped: true };
      }
    }
    return matches;
  };
}

function groupByTitle(all: TitledSite[]): SameTitle[] {
  return [...groupBy(all, ({ titles }) => normalise(titles.fullName))].map(([fullName, sites]) => ({
    name: normalise(sites[0]?.titles.name ?? ''),
    fullName,
    sites,
  }));
}

function finder(all: TitledSite[], isSpecific = (_: RegExp) => true): (title: ReportedTitle) => Found {
  const byFullName = groupBy(all, ({ titles }) => normalise(titles.fullName));
  const byName = groupBy(all, ({ titles }) => normalise(titles.name));
  const certain = (sites: Site[] | undefined): Found => (sites ? { sites, fixed: Infinity } : NOTHING);
  const exactly = (title: string) => certain(byFullName.get(title));
  const bySoleName = (title: string) => (byName.get(title)?.length === 1 ? certain(byName.get(title)) : NOTHING);
  const byPattern = patternFinder(all, isSpecific);

  return ({ fullNames, name, parents = [] }) => {
    const attempts: [string[], (title: string) => Found][] = [
      [fullNames, exactly],
      [fullNames, byPattern],
      [name ? [name] : [], bySoleName],
      [parents, exactly],
      [parents, byPattern],
    ];
    for (const [titles, find] of attempts) {
      for (const title of titles) {
        const found = find(normalise(title));
        if (found.sites.length > 0) return found;
      }
    }
    return NOTHING;
  };
}

function patternFinder(all: TitledSite[], isSpecific: (regex: RegExp) => boolean): (title: string) => Found {
  const patterned = all.filter(({ titles }) => titles.titlePattern);
  const patterns = [...groupBy(patterned, ({ titles }) => sourceOf(titles.titlePattern ?? ''))]
    .map(([source, sites], id): Pattern => ({ id, source, regex: new RegExp(`^(?:${source})$`, 's'), sites }))
    .filter(({ regex }) => isSpecific(regex));
  const candidates = indexByText(patterns, ({ source }) => fixedPartsOf(source));
  const known = new Map<string, Found>();
  const lists = new Map<string, Found>();
  return (title) => {
    const fitting = candidates(title).filter(({ regex }) => regex.test(title));
    const key = fitting.map(({ id }) => id).join();
    if (!known.has(key)) {
      const best = mostSpecific(fitting);
      const list = JSON.stringify(best.sites.map(({ file, unit }) => [file, unit]));
      if (!lists.has(list)) lists.set(list, best);
      known.set(key, lists.get(list) as Found);
    }
    return known.get(key) as Found;
  };
}

/** Titles are trimmed, so a placeholder that expands to nothing also removes its space. */
function sourceOf(pattern: string): string {
  return normalise(pattern)
    .replace(/ \.\*\?(?= |$)/g, '(?: .*?)?')
    .replace(/^\.\*\? /, '(?:.*? )?');
}

/** Within a file, `adds .* to a cart` wins over `adds .*`. Matches in different files are all kept. */
function mostSpecific(patterns: Pattern[]): Found {
  const best = new Map<string, Found>();
  const ranked = patterns.map(({ source, sites }) => ({ sites, fixed: fixedLength(source.replace(/\\./g, '')) }));
  for (const { sites, fixed } of ranked.sort((a, b) => b.fixed - a.fixed)) {
    for (const site of sites) {
      const own = best.get(site.file) ?? { sites: [], fixed };
      if (own.fixed === fixed) own.sites.push(site);
      best.set(site.file, own);
    }
  }
  const sites = [...best.values()].flatMap((own) => own.sites.sort((a, b) => a.unit - b.unit));
  return { sites, fixed: ranked[0]?.fixed ?? 0 };
}

function fixedLength(text: string): number {
  return text.replace(/[^\p{L}\p{N}]/gu, '').length;
}

/** Runners join titles with a space, ">" or "›", and XML attributes do not keep line breaks. */
function normalise(title: string): string {
  return title.replace(/\s+(?:[>›]\s+)*/g, ' ').trim();
}

/**
 * Splits a name such as `Shop.Outer+CartTests(1).Adds<Int32>(price: 1.5)` or `ShopTests.CartTests/adds(price:)` into
 * its parts, without arguments.
 */
export function stepsOf(name: string): string[] {
  return name
    .replace(/^([^(]+)\((?:"[^"]*"|[^"()])*\)\./, '$1.')
    .replace(/\s*[(<[].*$/s, '')
    .replace(/`\d+(?=[.+]|$)|`/g, '')
    .split(/[.+/]/)
    .filter(Boolean);
}
