import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { csvOf } from '../../../../src/main/commands/sql/run.js';
import { file, repo } from '../../../store/builders.js';
import { ask, newDb, scratch, withStore } from './support.js';

let db: string;
let outside: string;

beforeAll(async () => {
  [db, outside] = [newDb(), scratch({ 'notes.csv': 'a\n1\n' })];
  await withStore(db, (store) => store.load(repo([file('a'), file('b')])));
});

test('counts and sums are numbers, unless a number cannot hold them', async () => {
  expect(await ask(db, 'select count(*), sum(lines), 1.5, [2::bigint], 9007199254740993 from files;')).toEqual([
    [2, 200, 1.5, [2], '9007199254740993'],
  ]);
});

test('a query can neither write nor reach outside', async () => {
  const before = readFileSync(db);
  const queries = [
    'delete from signals',
    'select 1; delete from signals',
    'create temp table t as select 1',
    `copy files to '${outside}/out.csv'`,
    `from '${outside}/notes.csv'`,
    `from read_text('${outside}/notes.csv')`,
    `from glob('${outside}/*')`,
    `attach '${outside}/other.duckdb'`,
    "attach ':memory:' as other",
    'load json',
    'set enable_external_access = true',
  ];
  for (const query of queries) await expect(ask(db, query), query).rejects.toThrow('cannot run the query');
  expect(readFileSync(db).equals(before)).toBe(true);
  expect([readdirSync(outside), readdirSync(dirname(db))]).toEqual([['notes.csv'], ['corpus.duckdb']]);
});

test.each([
  ['select scor from files', /"scor" not found.*"score"/],
  ['selec 1', /syntax error/],
  [' ', /it is empty/],
  ['select file::integer from files', /Could not convert/],
])('%j gets one line', async (query, cause) => {
  await expect(ask(db, query)).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(cause) });
  await expect(ask(db, query)).rejects.toThrow(/^[^\n]*$/);
});

test('CSV keeps text from being run, and numbers as they are', async () => {
  const rows = [['=1+1', '-2', -2, ' @a', 'a;=b', 'say "é"\n', null, '', ['x']]];
  let text = '';
  for await (const piece of csvOf({ columns: ['+a'], chunks: [rows] })) text += piece;
  expect(text).toBe(`'+a\n'=1+1,'-2,-2,' @a,"a;=b","say ""é""\n",,"","[""x""]"\n`);
});
