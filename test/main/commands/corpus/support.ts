import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { updateCorpus } from '../../../../src/main/commands/corpus/update.js';
import { withAnswer } from '../../../../src/store/index.js';
import { Session, storeOf } from '../../../../src/store/store.js';
import { makeRepo } from '../../../support/repo.js';
import { SHOP } from '../scan/shop.js';

/** The shop, with a copied file and a test that cannot fail. */
export const SLACK = {
  ...SHOP,
  'test/copy.test.js': SHOP['test/cart.test.js'],
  'test/unchecked.test.js':
    "import { it } from 'vitest';\nimport { total } from '../src/cart.js';\nit('=totals', () => {\n  total([]);\n});\n",
};

export const scratch = (files = {}) => makeRepo(files, { git: false }).root;

export const newDb = () => join(scratch(), 'corpus.duckdb');

/** The store also exposes its session, so that `select` can run SQL on it. */
export async function withStore(db, work, options?) {
  const session = await Session.open(db, options);
  const store = { ...storeOf(session), session };
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

/** Builds a database once, and returns a function that makes a copy of it. Copying is quicker than building. */
export async function copyingDb(fill) {
  const template = newDb();
  await withStore(template, fill);
  return () => join(scratch({ 'corpus.duckdb': readFileSync(template) }), 'corpus.duckdb');
}

/** Runs the corpus over `{ name: repo }`. */
export function update(store, repos, options = {}) {
  const entries = Object.entries(repos).map(([name, { root, url, commit }]) => ({
    name,
    root,
    url,
    commit: typeof commit === 'string' ? commit : undefined,
  }));
  return updateCorpus(store, entries, options);
}

/** A server of our own on the loopback. Gives the host and path of a repository on it. */
export async function served(respond) {
  const server = createServer(respond);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  return `127.0.0.1:${server.address().port}/repo`;
}

/** The bytes of every file below a folder, by path. */
export function filesIn(folder): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, 'latin1')]));
}

export function filesWith(folder, text): string[] {
  return Object.entries(filesIn(folder)).flatMap(([path, bytes]) => (bytes.includes(text) ? path : []));
}

export function select(store, sql) {
  return store.session.scored(async ({ connection }) => (await connection.runAndReadAll(sql)).getRowObjectsJson())();
}

/** Every row of every table that belongs to a repository. */
export async function contents(store) {
  const tables = await store.corpus.tables();
  return Object.fromEntries(
    await Promise.all(tables.map(async (table) => [table, await select(store, `from ${table} order by all`)])),
  );
}

/** What `useless sql` gives. */
export function ask(db, sql) {
  return withAnswer(db, sql, async ({ chunks }) => {
    const rows = [];
    for await (const chunk of chunks) rows.push(...chunk);
    return rows;
  });
}
