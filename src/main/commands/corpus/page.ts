import { groupBy } from '../../../shared/collections.js';
import type { Statistics, Store, StoredRepo } from '../../../store/index.js';
import type { Checkout } from '../../checkout/checkout.js';
import { readExplainData, Sources } from '../../explanation/explain-data.js';
import { htmlDocument, packed } from '../../html/document.js';
import { SOURCE_ALLOWANCE } from '../../html/excerpts.js';
import { type RepoResults, repoData, withoutLocalPaths } from '../../html/repo-data.js';
import { repositories } from '../../output/wording.js';
import { examineRepo } from '../../pipeline/examine.js';
import { withCache } from '../../pipeline/facts.js';
import { type Extract, withPool } from '../../pipeline/pool.js';
import { STALE_NOTE } from './report.js';
import { type Outcome, optionsFor } from './update.js';

/** Built from the store, so that repositories which this run left unchanged are shown too. */
export async function corpusPage(store: Store, statistics: Statistics, outcomes: Outcome[], jobs?: number) {
  const stored = new Map((await store.repos.list()).map((repo) => [repo.repo, repo]));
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
  // Whatever is now at the root of a stale repository is not what its rows describe.
  const sources = stale ? new Sources({} as Checkout, []) : await sourcesOf(store, stored, parse);
  return {
    record: { name, root, commit, problems: await store.problems(name) },
    rows: await store.rows(name),
    summary: await store.summary(name),
    explainData: await readExplainData(store, name, sources),
  };
}

/** The page shows source lines and the position of each fact. Neither is stored, but cached facts save the parsing. */
async function sourcesOf(store: Store, { repo, root }: StoredRepo, parse: Extract): Promise<Sources> {
  const { extract } = withCache(parse, await store.repos.facts(repo));
  const { checkout, linked } = await examineRepo(extract, await optionsFor(root, false));
  return new Sources(checkout, linked);
}
