import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import {
  type DuckDBConnection,
  DuckDBDataChunk,
  DuckDBInstance,
  type DuckDBPreparedStatement,
  type DuckDBValue,
  type JS,
  LIST,
  listValue,
  VARCHAR,
} from '@duckdb/node-api';

/** The most rows that DuckDB takes in one chunk. */
const CHUNK_ROWS = 2048;

/** Below this many values, optimising a query takes longer than running it as written. */
const OPTIMISE_FROM_VALUES = 10_000;

/** A string is bound to `$repo`, a list to `$repos`, and an object's fields to parameters of the same names. */
type Bound = string | string[] | Record<string, unknown>;

/** DuckDB cannot infer the type of an empty list. */
const PARAMETER_TYPES = { repos: LIST(VARCHAR) };

type Computed<T> = Record<string, (row: T, index: number) => unknown>;

/** A row and its key, kept apart because copying each row to add the key would double the memory used. */
export interface Keyed<T> {
  row: T;
  file: string;
  unit: number;
}

/** Runs the store's `.sql` files, and maps the camelCase fields of objects to snake_case columns. */
export class Database {
  private readonly fields = new Map<string, string[]>();
  private readonly scripts = new Map<string, DuckDBPreparedStatement[]>();
  private expectedValues = 0;

  private constructor(
    private readonly instance: DuckDBInstance,
    readonly connection: DuckDBConnection,
  ) {}

  /** An empty in-memory database. file/open.ts adds the tables or attaches a file. */
  static async start(): Promise<Database> {
    const instance = await DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      // By default a large query spills into the working directory, which is the user's repository.
      temp_directory: '',
    });
    return new Database(instance, await instance.connect());
  }

  /** Reports roughly how many values are about to be added, and turns the optimiser on once there are enough. */
  async expect(values: number): Promise<void> {
    const wasSmall = this.expectedValues < OPTIMISE_FROM_VALUES;
    this.expectedValues += values;
    if (!wasSmall || this.expectedValues < OPTIMISE_FROM_VALUES) return;
    await this.connection.run('set enable_optimizer = true');
    for (const statement of [...this.scripts.values()].flat()) statement.destroySync();
    this.scripts.clear();
  }

  /** Runs a script's statements. */
  async run(script: string, bound?: Bound): Promise<void> {
    for (const statement of await this.prepared(script, bound)) await statement.run();
  }

  /** Parses scripts ahead of their first run. */
  async prepare(scripts: string[]): Promise<void> {
    for (const script of scripts) await this.prepared(script, undefined);
  }

  /** Runs scripts that define tables and views, which are not worth preparing. */
  async define(...scripts: string[]): Promise<void> {
    await this.connection.run(scripts.map(sqlOf).join('\n'));
  }

  /** Runs inline SQL: a statement too short for a file of its own, or one that names a table or a file. */
  async execute(sql: string, bound?: Bound): Promise<void> {
    await this.runInline(sql, bound);
  }

  /** Yields the rows of a query a chunk at a time, so that a large result is never held twice. */
  async *query(script: string, bound?: Bound): AsyncGenerator<{ fields: string[]; rows: JS[][] }> {
    for (const statement of await this.prepared(script, bound)) {
      const result = await statement.run();
      const fields = result.columnNames().map(camelCase);
      for await (const rows of result.yieldRowsJs()) yield { fields, rows };
    }
  }

  /** The whole result of a script that holds one small query. */
  objects<Row>(script: string, bound?: Bound): Promise<Row[]> {
    return this.select(sqlOf(script), bound);
  }

  /** The whole result of an inline query. */
  async select<Row>(sql: string, bound?: Bound): Promise<Row[]> {
    const rows = await (await this.runInline(sql, bound)).getRowObjectsJS();
    return rows.map(
      (row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [camelCase(key), value])) as Row,
    );
  }

  /** For a table whose rows belong to a file or a test of `repo`. */
  appendKeyed<T extends object>(table: string, repo: string, keyed: Keyed<T>[], computed: Computed<T> = {}) {
    const rows = keyed.map(({ row }) => row);
    return this.append(table, rows, {
      repo: () => repo,
      file: (_, i) => keyed[i]?.file,
      unit: (_, i) => keyed[i]?.unit,
      ...computed,
    });
  }

  /** Each column is filled by the function of its name in `computed`, else by the row's field, else with null. */
  async append<T extends object>(table: string, rows: readonly T[], computed: Computed<T> = {}): Promise<void> {
    if (rows.length === 0) return;
    const readers = (await this.fieldsOf(table)).map((field) => computed[field] ?? ((row: T) => row[field as keyof T]));
    const [name, schema = 'stored'] = table.split('.').reverse();
    const appender = await this.connection.createAppender(name as string, schema);
    try {
      const types = readers.map((_, i) => appender.columnType(i));
      for (let start = 0; start < rows.length; start += CHUNK_ROWS) {
        const batch = rows.slice(start, start + CHUNK_ROWS);
        const chunk = DuckDBDataChunk.create(types, batch.length);
        chunk.setColumns(readers.map((read) => batch.map((row, i) => toValue(read(row, start + i)))));
        appender.appendDataChunk(chunk);
        // Threads that are parsing the next repository wait on this one for their next file.
        if (start + CHUNK_ROWS < rows.length) await setImmediate();
      }
    } finally {
      appender.closeSync();
    }
  }

  async transaction<T>(work: () => Promise<T>): Promise<T> {
    await this.connection.run('begin');
    const result = await work().catch(async (error) => {
      await this.connection.run('rollback');
      throw error;
    });
    await this.connection.run('commit');
    return result;
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }

  private runInline(sql: string, bound: Bound | undefined) {
    return this.connection.run(sql, bound === undefined ? undefined : parametersOf(bound), PARAMETER_TYPES);
  }

  private async prepared(script: string, bound: Bound | undefined): Promise<DuckDBPreparedStatement[]> {
    let statements = this.scripts.get(script);
    if (!statements) {
      const parsed = await this.connection.extractStatements(sqlOf(script));
      statements = [];
      for (let i = 0; i < parsed.count; i++) statements.push(await parsed.prepare(i));
      this.scripts.set(script, statements);
    }
    if (bound !== undefined) for (const statement of statements) bind(statement, parametersOf(bound));
    return statements;
  }

  private async fieldsOf(table: string): Promise<string[]> {
    const fields =
      this.fields.get(table) ?? (await this.connection.run(`from ${table} limit 0`)).columnNames().map(camelCase);
    this.fields.set(table, fields);
    return fields;
  }
}

function sqlOf(script: string): string {
  return readFileSync(new URL(`${script}.sql`, import.meta.url), 'utf8');
}

/** Quotes a string, for statements that cannot take parameters. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A statement of a script need not use all of the script's parameters. */
function bind(statement: DuckDBPreparedStatement, parameters: Record<string, DuckDBValue>): void {
  const used = Array.from({ length: statement.parameterCount }, (_, i) => statement.parameterName(i + 1));
  statement.bind(
    Object.fromEntries(Object.entries(parameters).filter(([name]) => used.includes(name))),
    PARAMETER_TYPES,
  );
}

function parametersOf(bound: Bound): Record<string, DuckDBValue> {
  if (typeof bound === 'string') return { repo: bound };
  if (Array.isArray(bound)) return { repos: listValue(bound) };
  return Object.fromEntries(Object.entries(bound).map(([name, value]) => [name, toValue(value)]));
}

function camelCase(column: string): string {
  return column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

function toValue(value: unknown): DuckDBValue {
  return Array.isArray(value) ? listValue(value) : ((value ?? null) as DuckDBValue);
}
