/** Bookkeeping for stored repositories: their identity, whether their rows are current, and their cached facts. */
import type { FailedRepo, Lookup, RepoRecord, UsedFacts } from '../shared/records.js';
import type { Database } from './database.js';

/** What distinguishes two repositories with the same name. */
export interface Identity {
  /** A name from a manifest was chosen by the user, so it takes precedence over a folder's name. */
  namedBy: 'folder' | 'manifest';
  /** A hash of its git remote; null without one. */
  remote: string | null;
  /** The path from git's top level to the root: '' or 'packages/a/'. */
  prefix: string;
}

export type RepoToStore = RepoRecord & Partial<Identity> & { lookups?: Lookup[] };

/** A row of `repos`. The identity is null for benchmark cases, and where format 1 did not record it. */
export interface RepoRow {
  repo: string;
  root: string;
  commit: string | null;
  url: string | null;
  fingerprint: string | null;
  failure: string | null;
  /** It has a `failure`, and its other columns and rows are from the last run that could read it. */
  stale: boolean;
  namedBy: Identity['namedBy'] | null;
  remote: string | null;
  prefix: string | null;
}

export interface StoredRepo extends RepoRow {
  /** The number of its files plus the number of its tests. */
  subjects: number;
}

export function readRepos(database: Database): Promise<StoredRepo[]> {
  return database.select(`
    select repos.*, coalesce(subjects, 0)::integer as subjects
    from repos left join (select repo, count(*) as subjects from signals group by repo) using (repo)
    order by repo`);
}

export function readLookups(database: Database, repo: string): Promise<Lookup[]> {
  return database.select('select kind, file, specifier from lookups where repo = $repo', repo);
}

export function readContentHashes(database: Database, repo: string): Promise<{ file: string; contentHash: string }[]> {
  return database.select('select file, content_hash from stored.files where repo = $repo', repo);
}

/** Earlier rows are kept and marked stale. Clearing the fingerprint makes the next successful run replace them. */
export async function storeFailure(database: Database, { name: repo, root, url, failure }: FailedRepo): Promise<void> {
  await database.execute('delete from repos where repo = $repo and failure is not null and not stale', repo);
  await database.execute('update repos set failure = $failure, stale = true, fingerprint = null where repo = $repo', {
    repo,
    failure,
  });
  await database.execute(
    `insert into repos (repo, root, url, failure, stale, named_by)
     select $repo, $root, $url, $failure, false, 'manifest' where $repo not in (select repo from repos)`,
    { repo, root, url, failure },
  );
}

/** No repository may be named `to` yet. */
export async function renameRepo(database: Database, from: string, to: string, hasCache: boolean): Promise<void> {
  for (const table of [...(await repoTables(database)), ...(hasCache ? ['cache.facts'] : [])]) {
    await database.execute(`update ${table} set repo = $renamed where repo = $repo`, { repo: from, renamed: to });
  }
}

/** Deletes all rows of these repositories, except their cached facts. */
export async function forget(database: Database, repos: string[]): Promise<void> {
  if (repos.length === 0) return;
  for (const table of await repoTables(database)) {
    await database.execute(`delete from ${table} where repo in $repos`, repos);
  }
}

const REPO_TABLES = `
  select table_name as name from duckdb_tables()
  where database_name = current_database() and schema_name = 'stored' and regexp_matches(sql, '[( ]repo VARCHAR')
  order by name`;

const tableNames = new WeakMap<Database, string[]>();

/** The tables that have a `repo` column. They come from the catalogue, so a new table needs no registration. */
export async function repoTables(database: Database): Promise<string[]> {
  const tables =
    tableNames.get(database) ?? (await database.select<{ name: string }>(REPO_TABLES)).map(({ name }) => name);
  tableNames.set(database, tables);
  return tables;
}

/** The facts that the repository's last analysis used, as opaque JSON by cache key. */
export async function readFacts(database: Database, repo: string): Promise<Map<string, string>> {
  const rows = await database.select<{ key: string; json: string }>('from cache.facts where repo = $repo', repo);
  return new Map(rows.map(({ key, json }) => [key, json]));
}

/** Leaves in the cache exactly the facts that the latest analysis used. */
export async function keepFacts(database: Database, repo: string, { kept, added }: UsedFacts): Promise<void> {
  await database.execute(
    "delete from cache.facts where repo = $repo and key not in (select unnest(string_split($kept, ' ')))",
    { repo, kept: [...kept].join(' ') },
  );
  await database.append('cache.facts', [...added], { repo: () => repo, key: ([key]) => key, json: ([, json]) => json });
}

export function dropFacts(database: Database, repos: string[]): Promise<void> {
  return database.execute('delete from cache.facts where repo in $repos', repos);
}
