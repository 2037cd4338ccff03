/** Finds the registration sites behind the titles that a runner reported. */
import { groupBy } from '../../group-by.js';

interface TitledUnit {
  name: string;
  /** Suite titles and name, joined by spaces. */
  fullName: string;
  /** Regex source for the whole of `fullName`, unanchored, when titles are built at run time. */
  titlePattern?: string | null;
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

export interface TitleIndex {
  /** The sites of one file that fit best, in source order. */
  inFile(title: ReportedTitle, file: string): Site[];
  /** The sites of any file that fit best. Stricter, because no path backs the match. */
  anywhere(title: ReportedTitle): Site[];
}

interface PatternSite extends Site {
  regex: RegExp;
}

interface Table {
  byFullName: Map<string, Site[]>;
  byName: Map<string, Site[]>;
  patterns: PatternSite[];
}

/** A pattern that matches this fits any title, and so identifies no file. */
const NO_WORDS = Array(8).fill('\0').join(' ');

export function indexTitles(files: TitledFile[]): TitleIndex {
  const tables = new Map(files.map((file) => [file.file, tableOf([file])]));
  const all = tableOf(files);
  all.patterns = all.patterns.filter(({ regex }) => !regex.test(NO_WORDS));
  all.byName.clear();
  return {
    inFile(title, file) {
      const table = tables.get(file);
      return table ? lookUp(table, title) : [];
    },
    anywhere: (title) => lookUp(all, title),
  };
}

function tableOf(files: TitledFile[]): Table {
  const sites = files.flatMap(({ file, units }) => units.map((titles, unit) => ({ file, unit, titles })));
  return {
    byFullName: groupBy(sites, ({ titles }) => normalise(titles.fullName)),
    byName: groupBy(sites, ({ titles }) => normalise(titles.name)),
    patterns: sites.flatMap(({ file, unit, titles: { titlePattern } }) =>
      titlePattern ? { file, unit, regex: compile(titlePattern) } : [],
    ),
  };
}

/** A word that is filled in with nothing takes its space with it, since titles are trimmed. */
function compile(pattern: string): RegExp {
  const source = normalise(pattern)
    .replace(/ \.\*\?(?= |$)/g, '(?: .*?)?')
    .replace(/^\.\*\? /, '(?:.*? )?');
  return new RegExp(`^(?:${source})$`, 's');
}

function lookUp({ byFullName, byName, patterns }: Table, { fullNames, name, parents = [] }: ReportedTitle): Site[] {
  const exactly = (title: string) => byFullName.get(title) ?? [];
  const byPattern = (title: string) => mostSpecific(patterns.filter(({ regex }) => regex.test(title)));
  const bySoleName = (title: string) => (byName.get(title)?.length === 1 ? (byName.get(title) ?? []) : []);
  const attempts: [string[], (title: string) => Site[]][] = [
    [fullNames, exactly],
    [fullNames, byPattern],
    [name ? [name] : [], bySoleName],
    [parents, exactly],
    [parents, byPattern],
  ];
  for (const [titles, find] of attempts) {
    for (const title of titles) {
      const sites = find(normalise(title));
      if (sites.length > 0) return sites;
    }
  }
  return [];
}

/** In each file, `adds .* to a cart` is meant sooner than `adds .*`. Between files, both stay possible. */
function mostSpecific(sites: PatternSite[]): Site[] {
  const fixedLength = ({ regex }: PatternSite) => regex.source.replace(/\\.|[^\p{L}\p{N}]/gu, '').length;
  return sites.filter(
    (site) => !sites.some((other) => other.file === site.file && fixedLength(other) > fixedLength(site)),
  );
}

/** Runners join titles with a space, ">" or "›", and XML attributes do not keep line breaks. */
function normalise(title: string): string {
  return title.replace(/\s+(?:[>›]\s+)*/g, ' ').trim();
}
