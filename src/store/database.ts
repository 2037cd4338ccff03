import { readFileSync } from 'node:fs';
import {
  type DuckDBConnection,
  DuckDBDataChunk,
  DuckDBInstance,
  type DuckDBValue,
  type JS,
  listValue,
} from '@duckdb/node-api';

/** The most rows that DuckDB takes in one chunk. */
const CHUNK_ROWS = 2048;

export type Row = Record<string, JS>;

/** A connection that speaks in .sql files and in objects whose camelCase fields are snake_case columns. */
export class Database {
  private readonly fields = new Map<string, string[]>();

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
  ) {}

  static async open(): Promise<Database> {
    const instance = await DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      // By default a large query spills into the working directory, which is the user's repository.
      temp_directory: '',
    });
    const database = new Database(instance, await instance.connect());
    await database.run('schema');
    return database;
  }

  /**
   * Points the .sql files at one repository, which they read as `getvariable('repo')`.
   * A parameter would do the same, but DuckDB plans a prepared statement twice.
   */
  async focus(repo: string): Promise<void> {
    await this.connection.run('set variable repo = $1', [repo]);
  }

  async run(script: string): Promise<void> {
    await this.connection.run(sqlOf(script));
  }

  async query(script: string): Promise<Row[]> {
    const result = await this.connection.runAndReadAll(sqlOf(script));
    const fields = result.columnNames().map(camelCase);
    return result.getRowsJS().map((values) => Object.fromEntries(fields.map((field, i) => [field, values[i] ?? null])));
  }

  /** A field that a row lacks is stored as null; one that the table lacks is ignored. */
  async append(table: string, rows: readonly object[]): Promise<void> {
    if (rows.length === 0) return;
    const fields = await this.fieldsOf(table);
    const appender = await this.connection.createAppender(table);
    try {
      const types = fields.map((_, i) => appender.columnType(i));
      for (let start = 0; start < rows.length; start += CHUNK_ROWS) {
        const batch = rows.slice(start, start + CHUNK_ROWS);
        const chunk = DuckDBDataChunk.create(types, batch.length);
        chunk.setColumns(fields.map((field) => batch.map((row) => toValue(Reflect.get(row, field)))));
        appender.appendDataChunk(chunk);
      }
    } finally {
      appender.closeSync();
    }
  }

  async transaction<T>(work: () => Promise<T>): Promise<T> {
    await this.connection.run('begin');
    try {
      const result = await work();
      await this.connection.run('commit');
      return result;
    } catch (error) {
      await this.connection.run('rollback');
      throw error;
    }
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }

  private async fieldsOf(table: string): Promise<string[]> {
    const fields =
      this.fields.get(table) ?? (await this.connection.run(`from ${table} limit 0`)).columnNames().map(camelCase);
    this.fields.set(table, fields);
    return fields;
  }
}

function sqlOf(script: string): string {
  return readFileSync(new URL(`sql/${script}.sql`, import.meta.url), 'utf8');
}

function camelCase(column: string): string {
  return column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function toValue(value: DuckDBValue | DuckDBValue[] | undefined): DuckDBValue {
  return Array.isArray(value) ? listValue(value) : (value ?? null);
}
