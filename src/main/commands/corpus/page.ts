import { groupBy } from '../../../shared/collections.js';
import type { Statistics } from '../../../store/corpus/statistics.js';
import type { StoredRepo } from '../../../store/repos.js';
import type { Store } from '../../../store/store.js';
import type { Checkout } from '../../checkout/checkout.js';
import { readExplainData, Sources } from '../../explanation/explain-data.js';
import { htmlDocument, packed } from '../../html/document.js';
import { SOURCE_ALLOWANCE } from '../../html/excerpts.js';
import { type RepoResults, repoData, withoutLocalPaths } from '../../html/repo-data.js';
import { repositories } from '../../output/wording.js';
import { withCache } from '../../pipeline/cache.js';
import { type Extract, withPool } from '../../pipeline/pool.js';
import { STALE_NOTE } from './report.js';
import type { Outcome } from './update.js';

/** It starts from the store, so a repository that this run left unchanged is shown like any other. */
export async function corpusPage(store: Store, statistics: Statistics, outcomes: Outcome[], jobs?: number) {
  const stored = new Map((await store.repos()).map((repo) => [repo.repo, repo]));
  const warningsOf = new Map(outcomes.map(({ name, warnings }) => [name, warnings]));
  const leftOut = groupBy(statistics.leftOut, ({ repo }) => repo);
  const { corpus } = statistics;

  const repos: string[] = [];
  await withPool({ jobs, lazy: true }, async (parse) => {
    for (const { name, lines, stale } of statistics.repos) {
      const results = await resultsOf(store, stored.get(name as string) as StoredRepo, parse);
      const warnings = stale ? [STALE_NOTE] : (warningsOf.get(results.record.name) ?? []);
      const record = { ...results.record, leftOut: leftOut.get(results.record.name) };
      const data = { stale, ...repoData({ ...results, record, warnings }, (SOURCE_ALLOWANCE * lines) / corpus.lines) };
      repos.push(packed(data));
    }
  });
  const failures = statistics.failures.map(({ repo, cause, stale }) => ({
    repo,
    stale,
    cause: withoutLocalPaths(cause, (stored.get(repo) as StoredRepo).root),
  }));
  const { median, p90 } = corpus;
  return htmlDocument({ title: repositories(outcomes.length), isCorpus: true, median, p90, failures }, repos);
}

async function resultsOf(store: Store, stored: StoredRepo, parse: Extract): Promise<Omit<RepoResults, 'warnings'>> {
  const { repo: name, root, commit, stale } = stored;
  const rows = await store.rows(name);
  const { extract } = withCache(parse, await store.facts(name));
  const files = rows.map(({ file }) => file).sort();
  // Whatever is at the root of a stale repository is not what its rows describe.
  const sources = stale ? new Sources({} as Checkout, []) : await Sources.linkAgain(root, files, extract);
  return {
    record: { name, root, commit, problems: await store.problems(name) },
    rows,
    summary: await store.summary(name),
    explainData: await readExplainData(store, name, sources),
  };
}
