/** Runs a user's query, which may only read. */
import {
  DuckDBDecimalValue,
  type DuckDBValueConverter,
  type Json,
  JsonDuckDBValueConverter,
  StatementType,
} from '@duckdb/node-api';
import { InputError } from '../../shared/errors.js';
import type { Database } from '../database.js';
import { openReadOnly } from '../file/open.js';

export type Value = Json;

export interface Answer {
  columns: string[];
  /** The rows, a few at a time, so that a large result is never held twice. */
  chunks: AsyncIterable<Value[][]>;
}

export async function runQuery<T>(path: string, sql: string, use: (answer: Answer) => Promise<T>): Promise<T> {
  const database = await openReadOnly(path);
  try {
    const result = await start(database, sql).catch(fail);
    return await use({
      columns: result.deduplicatedColumnNames(),
      chunks: result.yieldConvertedRows(withNumbers),
    });
  } finally {
    database.close();
  }
}

async function start({ connection }: Database, sql: string) {
  if (/^[\s;]*$/.test(sql)) throw new Error('it is empty');
  const statements = await connection.extractStatements(sql);
  if (statements.count > 1) throw new Error('give one statement. A PIVOT counts as one only with an IN list');
  const statement = await statements.prepare(0);
  // A read-only file is not enough: other statements could still attach or fill a database in memory.
  if (statement.statementType !== StatementType.SELECT) throw new Error('useless sql is read-only, so give a SELECT');
  // Not streamed: a stream that fails midway just ends, and would look like a complete result.
  return statement.run();
}

function fail({ message }: Error): never {
  // After its message DuckDB quotes the query, with an arrow below the place.
  const cause = message.replace(/^Failed to extract statements: |\n+LINE \d+:.*/gs, '').replace(/\s*\n\s*/g, ' ');
  throw new InputError(`cannot run the query: ${cause.replace(/\.?\s*$/, '')}.`);
}

/** DuckDB's JSON conversion makes strings of counts and sums. Here only those too large for a number are strings. */
const withNumbers: DuckDBValueConverter<Json> = (value, type, converter) => {
  if (value instanceof DuckDBDecimalValue) return value.toDouble();
  if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) return Number(value);
  return JsonDuckDBValueConverter(value, type, converter);
};
