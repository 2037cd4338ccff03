/** The table `repos`: what identifies each repository, and whether its rows are current. */

import type { FailedRepo, Lookup, RepoRecord, UsedFacts } from '../shared/records.js';
import { type Database, literal } from './database.js';

/** What tells two repositories of one name apart. */
export interface Identity {
  /** A name from a manifest is the user's choice. One from a folder is a default, and gives way. */
  namedBy: 'folder' | 'manifest';
  /** A hash of its git remote; null without one. */
  remote: string | null;
  /** The way from git's top level to the root: '' or 'packages/a/'. */
  prefix: string;
}

export type RepoToStore = RepoRecord & Partial<Identity> & { lookups?: Lookup[] };

/** A row of `repos`. The identity is null in one of `bench`, and where format 1 did not record it. */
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

export function hasRows({ failure, stale }: RepoRow): boolean {
  return failure === null || stale;
}

/** Marks the rows that the repository has as stale, or else stores the failure alone. */
export async function storeFailure(database: Database, { name, root, url, failure }: FailedRepo): Promise<void> {
  await database.run('corpus/store-failure', { repo: name, root, url, failure });
}

export async function renameRepo(database: Database, from: string, to: string, hasCache: boolean): Promise<void> {
  for (const table of [...(await repoTables(database)), ...(hasCache ? ['cache.facts'] : [])]) {
    await database.execute(`update ${table} set repo = ${literal(to)} where repo = $repo`, from);
  }
}

export function readLookups(database: Database, repo: string): Promise<Lookup[]> {
  return database.objects<Lookup>('corpus/lookups', repo);
}

export function readContentHashes(database: Database, repo: string): Promise<{ file: string; contentHash: string }[]> {
  return database.objects('corpus/content-hashes', repo);
}

const known = new WeakMap<Database, string[]>();

/** The tables that have a `repo` column. The catalogue is asked, so that a new table needs listing nowhere. */
export async function repoTables(database: Database): Promise<string[]> {
  const tables =
    known.get(database) ?? (await database.objects<{ name: string }>('repo-tables')).map(({ name }) => name);
  known.set(database, tables);
  return tables;
}

/** Removes all that was observed and judged of some repositories. Their cached facts stay. */
export async function forget(database: Database, repos: string[]): Promise<void> {
  if (repos.length === 0) return;
  for (const table of await repoTables(database)) {
    await database.execute(`delete from ${table} where repo in $repos`, repos);
  }
}

export async function readFacts(database: Database, repo: string): Promise<Map<string, string>> {
  const rows = await database.objects<{ key: string; json: string }>('file/facts', repo);
  return new Map(rows.map(({ key, json }) => [key, json]));
}

export async function keepFacts(database: Database, repo: string, { kept, added }: UsedFacts): Promise<void> {
  await database.run('file/drop-unused-facts', { repo, kept: [...kept].join(' ') });
  await database.append('cache.facts', [...added], { repo: () => repo, key: ([key]) => key, json: ([, json]) => json });
}

export interface StoredRepo extends RepoRow {
  /** Its files and tests together. */
  subjects: number;
}

/** By name. */
export function readRepos(database: Database): Promise<StoredRepo[]> {
  return database.objects<StoredRepo>('repos');
}
