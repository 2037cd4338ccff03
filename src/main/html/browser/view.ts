/** Everything that the reader has chosen, and its serialisation as the fragment of the URL. */
import { BAND_WIDTH, type Filter, findingChoices, type Level, NO_FILTER } from './filters.js';
import type { Report } from './report.js';

const SECTIONS = ['summary', 'repositories', 'ranking', 'audit', 'mutation'] as const;
const TABLES = ['repositories', 'files', 'tests', 'audit'];
const MAX_QUERY_LENGTH = 1000;

export type Section = (typeof SECTIONS)[number];

export interface View extends Filter {
  /** Where the last choice was made, and so where the URL opens. */
  section: Section;
  /** Empty for all repositories. */
  repo: string;
  /** What the histogram counts. */
  chart: Level;
  /** The rule that the audit is narrowed to. */
  rule: string;
  /** The ids of the open rows, the latest last. */
  open: string[];
  /** The chosen term, by the id of its row. */
  term: Record<string, string>;
  /** A column's title, after a `-` if descending, by the id of its table. A file's table of tests has the file's id. */
  sort: Record<string, string>;
  /** How many rows are drawn, by the id of the table. */
  rows: Record<string, string>;
}

export const DEFAULT_VIEW: View = {
  section: 'summary',
  repo: '',
  ...NO_FILTER,
  chart: 'files',
  rule: '',
  open: [],
  term: {},
  sort: {},
  rows: {},
};

/** As in `#ranking?level=tests&query=cart`. Defaults are left out. */
export function fragmentOf({ section, ...choices }: View): string {
  const parameters = Object.entries(choices).flatMap(([name, value]) => {
    if (value === DEFAULT_VIEW[name as keyof View]) return [];
    if (Array.isArray(value)) return value.map((id) => [name, id]);
    if (typeof value === 'object') return Object.entries(value ?? {}).map((pair) => [name, pair.join(':')]);
    return [[name, String(value)]];
  });
  const readable = `${new URLSearchParams(parameters)}`.replace(/%2F|%3A/g, decodeURIComponent);
  return `#${section}${readable && `?${readable}`}`;
}

/** Anyone can write a URL, and it may be for an older report. A value that this report lacks gives the default. */
export function parseView(fragment: string, report: Report): View {
  const [section, ...rest] = fragment.slice(1).split('?');
  const parameters = new URLSearchParams(rest.join('?'));
  const oneOf = <Value>(name: string, allowed: readonly Value[]) =>
    allowed.find((value) => String(value) === parameters.get(name));
  const pairs = (name: string, pattern: RegExp) =>
    Object.fromEntries(
      parameters.getAll(name).flatMap((pair) => {
        const [id, value] = [pair.slice(0, pair.lastIndexOf(':')), pair.slice(pair.lastIndexOf(':') + 1)];
        return (TABLES.includes(id) || report.byId.has(id)) && pattern.test(value) ? [[id, value]] : [];
      }),
    );
  const repos = report.isCorpus ? report.repos.map(({ name }) => name) : [];
  const findings = findingChoices(report).map(([finding]) => finding);
  const bands = Array.from({ length: 100 / BAND_WIDTH }, (_, index) => index * BAND_WIDTH);
  const rules = report.repos.flatMap(({ audit }) => audit.map(({ rule }) => rule));
  return {
    section: SECTIONS.find((name) => name === section) ?? DEFAULT_VIEW.section,
    repo: oneOf('repo', repos) ?? DEFAULT_VIEW.repo,
    level: oneOf<Level>('level', ['tests']) ?? DEFAULT_VIEW.level,
    query: parameters.get('query')?.slice(0, MAX_QUERY_LENGTH) ?? DEFAULT_VIEW.query,
    finding: oneOf('finding', findings) ?? DEFAULT_VIEW.finding,
    band: oneOf('band', bands) ?? DEFAULT_VIEW.band,
    chart: oneOf<Level>('chart', ['tests']) ?? DEFAULT_VIEW.chart,
    rule: oneOf('rule', rules) ?? DEFAULT_VIEW.rule,
    open: [...new Set(parameters.getAll('open'))].filter((id) => report.byId.has(id)),
    term: pairs('term', /^[\w-]+$/),
    sort: pairs('sort', /^-?[\w ]+$/),
    rows: pairs('rows', /^[1-9]\d{1,3}$/),
  };
}

export function without(record: Record<string, string>, ids: string[]): Record<string, string> {
  return Object.fromEntries(Object.entries(record).filter(([id]) => !ids.includes(id)));
}
