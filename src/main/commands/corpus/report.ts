import { FINDING_ORDER } from '../../../shared/rows.js';
import type { Figures, Statistics, Store } from '../../../store/index.js';
import { jsonArray, jsonDocument } from '../../output/json.js';
import { leftOutLines } from '../../output/left-out.js';
import { type Page, renderPage } from '../../output/page.js';
import { print, warn } from '../../output/print.js';
import { countProblems, describeProblem } from '../../output/problems.js';
import { type Column, tableOf } from '../../output/table.js';
import { counted, repositories } from '../../output/wording.js';
import { save } from '../../system/write-output.js';

/** Thousands of repositories have more unread files than anyone would scroll past. */
const PROBLEMS_SHOWN = 20;

interface CorpusReport {
  statistics: Statistics;
  /** What this command did, as text for people. `fields` holds the same for JSON output. */
  summary: Page;
  fields: Record<string, unknown>;
}

export async function presentCorpus(
  { statistics, summary, fields }: CorpusReport,
  format?: 'md' | 'json',
): Promise<void> {
  warnOfProblems(statistics);
  if (format === 'json') return print(jsonDocument({ ...fields, ...statistics }));
  const pages = [{ heading: corpusLines(statistics) }, summary, ...statisticsPages(statistics)];
  const rendered = await Promise.all(pages.map((page) => renderPage(page, process.stdout, format === 'md')));
  return print([rendered.join('\n')]);
}

function warnOfProblems({ problems, failures }: Statistics): void {
  for (const problem of problems.slice(0, PROBLEMS_SHOWN)) warn(`${problem.repo}: ${describeProblem(problem)}`);
  const more = problems.length - PROBLEMS_SHOWN;
  if (more > 0) warn(`${more} more like these are in the table "problems", and under --format json.`);
  for (const { repo, cause, stale } of failures) warn(`${repo}: failed: ${cause}${stale ? ` ${STALE_NOTE}` : ''}`);
}

export const STALE_NOTE = 'Its rows are stale: they are from the last run that could read it.';

function figure(title: string, of: (row: Figures) => number | null, decimals?: number): Column<Figures> {
  return { title, numeric: true, decimals, fit: 'optional', cell: (row) => ({ text: of(row) ?? '' }) };
}

function asPercent(share: number | null, decimals: number): number | null {
  return share === null ? null : Number((100 * share).toFixed(decimals));
}

function findingsOf({ findings }: Figures): string[] {
  return FINDING_ORDER.filter((finding) => findings[finding]).map((finding) => `${finding}: ${findings[finding]}`);
}

const MEASURES = [
  figure('files', (row) => row.files),
  figure('tests', (row) => row.tests),
  figure('median', (row) => row.median, 1),
  figure('p90', (row) => row.p90, 1),
  figure('flagged%', (row) => asPercent(row.flaggedShare, 1), 1),
  figure('cannot fail', (row) => row.cannotFail),
  figure('duplicated setup', (row) => row.duplicatedSetupLines),
];
const STANDING = figure('standing', (row) => asPercent(row.p90Standing, 0));
const FINDINGS: Column<Figures> = {
  title: 'findings',
  fit: 'below',
  cell: (row) => ({ text: findingsOf(row).join(', ') }),
};

/** The whole corpus in a few lines. */
function corpusLines({ corpus, repos, failures, problems, leftOut }: Statistics): string[] {
  const hasFiles = corpus.files > 0;
  const stale = failures.filter(({ stale }) => stale).length;
  const lines = [
    [
      repositories(repos.length),
      counted(corpus.files, 'test file'),
      counted(corpus.lines, 'line'),
      counted(corpus.tests, 'test call site'),
    ],
    hasFiles && [
      `score median ${corpus.median}`,
      `p90 ${corpus.p90}`,
      `${counted(corpus.flagged, 'file')} flagged (${asPercent(corpus.flaggedShare, 1)}%)`,
      `${counted(corpus.cannotFail, 'test')} cannot fail`,
      `${counted(corpus.duplicatedSetupLines, 'line')} of setup duplicated across ${counted(corpus.duplicatedSetupFiles, 'file')}`,
    ],
    findingsOf(corpus),
    [
      ...(failures.length > 0 ? [`${repositories(failures.length)} failed`] : []),
      ...(stale > 0 ? [`${repositories(stale)} counted with stale rows`] : []),
      ...countProblems(problems),
    ],
  ];
  const omitted = leftOutLines(leftOut.map((entry) => ({ ...entry, path: `${entry.repo}: ${entry.path}` })));
  return [...lines.map((parts) => (parts || []).join(' · ')).filter(Boolean), ...omitted];
}

/** One table each for repositories, languages and runners. */
function statisticsPages({ repos, languages, runners }: Statistics): Page[] {
  const page = (title: string, rows: Figures[], ...last: Column<Figures>[]): Page => {
    const name: Column<Figures> = {
      title,
      fit: 'wrap',
      cell: (row) => ({ text: `${row.name ?? ''}${row.scope === 'repo' && row.stale ? ' (stale)' : ''}` }),
    };
    return { heading: [], table: tableOf([name, ...MEASURES, ...last], rows) };
  };
  const hints = ['standing: the percentage of the other repositories whose p90 is lower.'];
  const pages = [
    { ...page('repository', repos, STANDING, FINDINGS), hints },
    page('language', languages),
    page('runner', runners),
  ];
  return pages.filter(({ table }) => table?.length);
}

/** Writes the rows of `scan --json` with `repo` and `stale` added, by repository and worst first within each. */
export function saveRows(path: string, store: Store, repos: string[]): Promise<void> {
  return save(path, jsonArray(rowsOf(store, repos)));
}

async function* rowsOf(store: Store, repos: string[]) {
  const stale = new Set((await store.repos.list()).filter(({ stale }) => stale).map(({ repo }) => repo));
  for (const repo of repos.toSorted()) {
    const key = stale.has(repo) ? { repo, stale: true } : { repo };
    yield (await store.rows(repo)).map((row) => Object.assign({}, key, row));
  }
}
