/** Finds the registration sites behind the titles that a runner reported. */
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
  /** Readings of the full title, likeliest first. Formats differ in where they put the suites. */
  fullNames: string[];
  /** The title without its suites. */
  name?: string;
  /** Full titles of what encloses it, innermost first, where that can be a test with subtests. */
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
  /** The title holds text that the source does not show, so nothing says how often or in what order its sites ran. */
  isWrapped: boolean;
}

export interface TitleIndex {
  /** For each of the titles that were reported for a file, its sites there that fit best. */
  inFile(titles: ReportedTitle[], file: string): TitleMatch[];
  /** The sites of any file that fit best. Stricter, because no path backs the match. */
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
interface Namesakes {
  name: string;
  fullName: string;
  sites: Site[];
}

interface Found {
  sites: Site[];
  /** How much of the title is fixed text of theirs; Infinity unless they were found by a pattern. */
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
  const unwrap = javascriptPaths.extension.test(file) ? wrappedMatcher(namesakesOf(sites)) : null;
  return (titles) => {
    const found = titles.map(find);
    const matches = found.map(({ sites }) => ({ sites, isWrapped: false }));
    if (!unwrap || found.every(({ fixed }) => fixed === Infinity)) return matches;

    // A test that has answered to a title of its own is not wrapped, and one that is skipped did not run.
    const claimed = new Set([...new Set(found.map(({ sites }) => sites))].flat().map(({ unit }) => unit));
    const isFree = memoize(
      (among: Site[]) =>
        among.some(({ unit }) => !sites[unit]?.titles.skipped) && among.every(({ unit }) => !claimed.has(unit)),
    );
    const readings = titles.reduce((most, { fullNames }) => Math.max(most, fullNames.length), 0);
    for (let reading = 0; reading < readings; reading++) {
      const open = [...titles.keys()].filter((index) => !matches[index]?.isWrapped && found[index]?.fixed !== Infinity);
      const byTitle = groupBy(open, (index) => normalise(titles[index]?.fullNames[reading] ?? ''));
      // A pattern such as `.*` fits every title of a wrapped test too, and gives way to a test with more to show.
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

function namesakesOf(all: TitledSite[]): Namesakes[] {
  return [...groupBy(all, ({ titles }) => normalise(titles.fullName))].map(([fullName, sites]) => ({
    name: normalise(sites[0]?.titles.name ?? ''),
    fullName,
    sites,
  }));
}

function finder(all: TitledSite[], isTelling = (_: RegExp) => true): (title: ReportedTitle) => Found {
  const byFullName = groupBy(all, ({ titles }) => normalise(titles.fullName));
  const byName = groupBy(all, ({ titles }) => normalise(titles.name));
  const certain = (sites: Site[] | undefined): Found => (sites ? { sites, fixed: Infinity } : NOTHING);
  const exactly = (title: string) => certain(byFullName.get(title));
  const bySoleName = (title: string) => (byName.get(title)?.length === 1 ? certain(byName.get(title)) : NOTHING);
  const byPattern = patternFinder(all, isTelling);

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

function patternFinder(all: TitledSite[], isTelling: (regex: RegExp) => boolean): (title: string) => Found {
  const patterned = all.filter(({ titles }) => titles.titlePattern);
  const patterns = [...groupBy(patterned, ({ titles }) => sourceOf(titles.titlePattern ?? ''))]
    .map(([source, sites], id): Pattern => ({ id, source, regex: new RegExp(`^(?:${source})$`, 's'), sites }))
    .filter(({ regex }) => isTelling(regex));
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

/** A word that is filled in with nothing takes its space with it, since titles are trimmed. */
function sourceOf(pattern: string): string {
  return normalise(pattern)
    .replace(/ \.\*\?(?= |$)/g, '(?: .*?)?')
    .replace(/^\.\*\? /, '(?:.*? )?');
}

/** In each file, `adds .* to a cart` is meant sooner than `adds .*`. Between files, both stay possible. */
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

/** The steps of `Shop.Outer+CartTests(1).Adds<Int32>(price: 1.5)` or `ShopTests.CartTests/adds(price:)`, without the arguments. */
export function stepsOf(name: string): string[] {
  return name
    .replace(/^([^(]+)\((?:"[^"]*"|[^"()])*\)\./, '$1.')
    .replace(/\s*[(<[].*$/s, '')
    .replace(/`\d+(?=[.+]|$)|`/g, '')
    .split(/[.+/]/)
    .filter(Boolean);
}
