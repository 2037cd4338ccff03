/** Repositories out of a database and into another: one Parquet file for each table that has a `repo` column. */
import { resolve } from 'node:path';
import { type Database, literal } from '../database.js';
import { judgeMany } from '../judge.js';
import { forget, repoTables } from '../repo-tables.js';

/** Gives the names of the tables that it wrote. */
export async function exportRepos(database: Database, folder: string, repos: string[]): Promise<string[]> {
  const tables = await repoTables(database);
  for (const table of tables) {
    const target = literal(fileOf(folder, table));
    await database.execute(`copy (from ${table} where repo in $repos) to ${target} (format parquet)`, repos);
  }
  return tables;
}

/** Replaces the repositories that the folder holds, and gives their names. `exported` are the tables that it has. */
export async function importRepos(database: Database, folder: string, exported: string[]): Promise<string[]> {
  const listed = await database.connection.runAndReadAll(`select repo from ${reader(folder, 'repos')} order by repo`);
  const repos = listed.getRowsJS().map(([repo]) => String(repo));
  await forget(database, repos);
  for (const table of await repoTables(database)) {
    if (exported.includes(table)) await database.execute(`insert into ${table} by name from ${reader(folder, table)}`);
  }
  // The export may have been judged by other weights.
  await judgeMany(database, new Set(repos));
  return repos;
}

function fileOf(folder: string, table: string): string {
  return resolve(folder, `${table}.parquet`);
}

/** DuckDB would take `[` or `*` in a path for a pattern, and a folder named `shard=1` for a column. */
function reader(folder: string, table: string): string {
  return `read_parquet(${literal(fileOf(folder, table).replace(/[[*?]/g, '[$&]'))}, hive_partitioning = false)`;
}
