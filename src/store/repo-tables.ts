import type { Database } from './database.js';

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
