import type { Statistics } from '../../../../store/corpus/statistics.js';
import { jsonDocument } from '../../../output/json.js';
import { type Page, renderPage } from '../../../output/page.js';
import { print, warn } from '../../../output/print.js';
import { describeProblem } from '../../../output/problems.js';
import { corpusLines, STALE_NOTE, statisticsPages } from './statistics.js';

/** Thousands of repositories have more unread files than anyone would scroll past. */
const PROBLEMS_SHOWN = 20;

interface CorpusReport {
  statistics: Statistics;
  /** What this command did: a page for people, and the same as fields for JSON. */
  news: Page;
  fields: Record<string, unknown>;
}

export async function presentCorpus({ statistics, news, fields }: CorpusReport, format?: 'md' | 'json'): Promise<void> {
  warnOfUnread(statistics);
  if (format === 'json') return print(jsonDocument({ ...fields, ...statistics }));
  const pages = [{ heading: corpusLines(statistics) }, news, ...statisticsPages(statistics)];
  const rendered = await Promise.all(pages.map((page) => renderPage(page, process.stdout, format === 'md')));
  return print([rendered.join('\n')]);
}

function warnOfUnread({ problems, failures }: Statistics): void {
  for (const problem of problems.slice(0, PROBLEMS_SHOWN)) warn(`${problem.repo}: ${describeProblem(problem)}`);
  const more = problems.length - PROBLEMS_SHOWN;
  if (more > 0) warn(`${more} more like these are in the table "problems", and under --format json.`);
  for (const { repo, cause, stale } of failures) warn(`${repo}: failed: ${cause}${stale ? ` ${STALE_NOTE}` : ''}`);
}
