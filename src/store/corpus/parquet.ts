/** Exports and imports repositories, as one Parquet file for each table that has a `repo` column. */
import { resolve } from 'node:path';
import { type Database, literal } from '../database.js';
import { currentRepoRow } from '../file/migrations.js';
import { forget, type RepoRow, repoTables, storeFailure } from '../repos.js';
import { judgeMany } from '../score/judge.js';

export interface Exported {
  folder: string;
  /** The format version that wrote it. */
  version: number;
  tables: string[];
}

/** Returns the names of the tables that it wrote. */
export async function exportRepos(database: Database, folder: string, repos: string[]): Promise<string[]> {
  const tables = await repoTables(database);
  for (const table of tables) {
    const target = literal(fileOf(folder, table));
    await database.execute(`copy (from ${table} where repo in $repos) to ${target} (format parquet)`, repos);
  }
  return tables;
}

/** The export's repositories, sorted by name and migrated to the current format. */
export async function exportedRepos(database: Database, { folder, version }: Exported): Promise<RepoRow[]> {
  const rows = await database.select<RepoRow>(`from ${reader(folder, 'repos')} order by repo`);
  return rows.map((row) => currentRepoRow(row, version));
}

/** Replaces the repositories that the export holds, and returns their names. One that failed keeps its stored rows. */
export async function importRepos(database: Database, exported: Exported): Promise<string[]> {
  const repos = await exportedRepos(database, exported);
  const filled = repos.filter(({ failure, stale }) => failure === null || stale);
  const names = filled.map(({ repo }) => repo);
  await forget(database, names);
  await database.append('repos', filled);
  for (const { repo, root, url, failure, stale } of repos) {
    if (failure !== null && !stale) await storeFailure(database, { name: repo, root, url: url ?? undefined, failure });
  }
  for (const table of await repoTables(database)) {
    if (table === 'repos' || !exported.tables.includes(table)) continue;
    await database.execute(`insert into ${table} by name from ${reader(exported.folder, table)}`);
  }
  // The export may have been scored with other weights.
  await judgeMany(database, new Set(names));
  return repos.map(({ repo }) => repo);
}

function fileOf(folder: string, table: string): string {
  return resolve(folder, `${table}.parquet`);
}

/** DuckDB would take `[` or `*` in a path for a pattern, and a folder named `shard=1` for a column. */
function reader(folder: string, table: string): string {
  return `read_parquet(${literal(fileOf(folder, table).replace(/[[*?]/g, '[$&]'))}, hive_partitioning = false)`;
}
