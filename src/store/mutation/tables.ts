import type { DuckDBConnection } from '@duckdb/node-api';
import type { Evidence } from '../../shared/mutation.js';
import type { Database } from '../database.js';

/** A file's place for a test that has none. */
const NOWHERE = { file: null, source: null, unit: null };

/**
 * Fills the `mutation` schema of any database. Its views `test_kills`, by file and unit, and `file_kills` can then be
 * joined to scores.
 */
export async function loadEvidence(database: Database, { tests, mutants }: Evidence): Promise<void> {
  await database.define('mutation/schema', 'mutation/test-kills', 'mutation/file-kills', 'mutation/totals');
  const { connection } = database;
  await append(connection, 'places', tests, ({ places, attributed, sampled }, test) =>
    (places.length > 0 ? places : [NOWHERE]).map(({ file, source, unit }) => [
      test,
      attributed,
      sampled,
      file,
      source,
      unit,
    ]),
  );
  // DuckDB parses a list from text far faster than its client converts one item by item.
  await append(connection, 'mutants', mutants, ({ source, status, attributed, coveredBy, killedBy }, mutant) => [
    [mutant, source, status, attributed, `[${coveredBy}]`, `[${killedBy}]`],
  ]);
}

async function append<Item>(
  connection: DuckDBConnection,
  table: string,
  items: Item[],
  rowsOf: (item: Item, index: number) => (string | number | boolean | null)[][],
): Promise<void> {
  const appender = await connection.createAppender(table, 'mutation');
  try {
    for (const [index, item] of items.entries()) {
      for (const row of rowsOf(item, index)) {
        for (const value of row) {
          if (value === null) appender.appendNull();
          else appender.appendVarchar(String(value));
        }
        appender.endRow();
      }
    }
  } finally {
    appender.closeSync();
  }
}
