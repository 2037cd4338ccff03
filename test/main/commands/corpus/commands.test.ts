import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { rankRepo } from '../../../../src/main/pipeline/repo.js';
import { CLI, useless, uselessJson } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';
import { SHOP } from '../scan/shop.js';
import { ask, contents, SLACK, scratch, withStore } from './support.js';

let cwd: string;
let roots: Record<string, string>;
let whole: Awaited<ReturnType<typeof useless>>;

const json = (file) => JSON.parse(readFileSync(join(cwd, file), 'utf8'));
const stored = (db) => withStore(join(cwd, db), contents);

beforeAll(async () => {
  const [shop, slack] = [makeRepo(SHOP), makeRepo(SLACK, { commit: true })];
  roots = { shop: shop.root, slack: slack.root };
  const repos = [
    { name: 'shop', commit: shop.commit(), url: pathToFileURL(shop.root).href },
    { name: 'slack', path: slack.root },
    { name: 'bare', path: scratch({ 'a.js': '' }) },
    { name: 'broken', url: './nowhere.git' },
  ];
  cwd = scratch({ 'corpus.json': JSON.stringify({ repos }), 'weights.json': '{ "cost": 100000 }' });
  whole = await useless(cwd, 'corpus', '--db', 'whole.duckdb', '--json', 'whole.json');
});

test('the rows equal those of separate scans', async () => {
  const scans = await Promise.all(
    Object.entries(roots).map(async ([repo, root]) => (await rankRepo({ root })).rows.map((row) => ({ repo, ...row }))),
  );
  expect(json('whole.json')).toEqual(scans.flat());
});

test('a repository that cannot be cloned is named, and the exit code says so', () => {
  expect(whole.status).toBe(2);
  expect(whole.stderr).toMatch(/^useless: broken: failed: cannot clone .*nowhere\.git.*\n$/);
  expect(whole.stdout).toContain('3 repositories · 6 test files');
  expect(whole.stdout).toContain('1 repository failed');
});

test('the statistics are by repository, language and runner', async () => {
  const columns = 'scope, name, files, flagged_share, cannot_fail, flagged_standing';
  expect(await ask(join(cwd, 'whole.duckdb'), `select ${columns} from statistics order by all`)).toEqual([
    ['corpus', null, 6, 0.8333, 1, 0],
    ['language', 'javascript', 6, 0.8333, 1, 0],
    ['repo', 'bare', 0, null, 0, null],
    ['repo', 'shop', 2, 0.5, 0, 0],
    ['repo', 'slack', 4, 1, 1, 1],
    ['runner', 'vitest', 6, 0.8333, 1, 0],
  ]);
});

test('shards, merged twice, equal the whole', async () => {
  const shards = ['1', '2'].map((shard) => `it's [shard]=${shard}`);
  for (const [i, folder] of shards.entries()) await useless(cwd, 'corpus', '--shard', `${i + 1}/2`, '--export', folder);
  const { merged } = await uselessJson(cwd, 'merge', ...shards, ...shards, '--db', 'merged.duckdb');
  expect(merged.sort()).toEqual(['bare', 'broken', 'shop', 'slack']);
  expect(await stored('merged.duckdb')).toEqual(await stored('whole.duckdb'));

  rmSync(join(cwd, shards[0], 'signals.parquet'));
  expect((await useless(cwd, 'merge', ...shards, '--db', 'none.duckdb')).stderr).toContain(
    'signals.parquet is missing',
  );
  expect(existsSync(join(cwd, 'none.duckdb'))).toBe(false);
});

test('an empty shard is valid', async () => {
  const { corpus } = await uselessJson(cwd, 'corpus', '--shard', '1/999', '--export', 'empty', '--json', 'empty.json');
  expect([corpus.files, json('empty.json')]).toEqual([0, []]);
  expect((await uselessJson(cwd, 'merge', 'empty', '--db', 'empty.duckdb')).merged).toEqual([]);
});

test('score needs no checkout, shows what moved, and agrees with a scan', async () => {
  const long = `it('is long', () => {\n${'  expect(next()).toBe(1);\n'.repeat(99)}});\n`;
  const repo = makeRepo({ 'a.test.js': long });
  const { rows } = await rankRepo({ root: repo.root, weights: { cost: 100_000 } });
  await rankRepo({ root: repo.root, db: join(cwd, 'long.duckdb') });
  repo.remove('.');
  const { moved } = await uselessJson(
    cwd,
    'score',
    '--db',
    'long.duckdb',
    '--weights',
    'weights.json',
    '--json',
    'long.json',
  );
  const move = { file: 'a.test.js', findingBefore: 'clean', finding: 'review' };
  expect(moved).toMatchObject([
    { ...move, line: null },
    { ...move, test: 'is long' },
  ]);
  expect(json('long.json')).toMatchObject(rows);
  expect((await useless(cwd, 'score', '--db', 'long.duckdb')).stdout).toContain('| `a.test.js` | review → clean |');
});

test('sql prints a title that looks like a formula as text', async () => {
  const query = 'select test, line from findings where gates';
  const print = async (format) => (await useless(cwd, 'sql', '--db', 'whole.duckdb', '--format', format, query)).stdout;
  expect(await print('csv')).toBe("test,line\n'=totals,3\n");
  expect(await print('md')).toBe('| test | line |\n|---|---:|\n| =totals | 3 |\n');
});

test('the queries of the manual run', async () => {
  const manual = readFileSync(new URL('../../../../docs/guide/many-repositories.md', import.meta.url), 'utf8');
  const queries = [...manual.matchAll(/```sql\n(.*?)```/gs)].map(([, query]) => query);
  const answers = await Promise.all(queries.map((query) => ask(join(cwd, 'whole.duckdb'), query)));
  expect(answers.map((rows) => rows.length > 0)).toEqual([true, true, true, true, true]);
});

test('after being killed at any stage, a run completes to the same rows', async () => {
  const db = join(cwd, 'killed.duckdb');
  const logSize = () => statSync(`${db}.wal`, { throwIfNoEntry: false })?.size ?? 0;
  const stages = [
    ['SIGKILL', () => readdirSync(cwd).some((file) => file.startsWith('killed.duckdb'))],
    ['SIGINT', () => logSize() > 0],
    ['SIGKILL', (before) => logSize() > before],
  ];
  for (const [signal, isReached] of stages) {
    const before = logSize();
    const run = spawn(process.execPath, [CLI, 'corpus', '--db', db], { cwd, stdio: 'ignore' });
    const ended = once(run, 'exit');
    while (run.exitCode === null && !isReached(before)) await setTimeout(2);
    run.kill(signal);
    await ended;
  }
  await useless(cwd, 'corpus', '--db', db);
  expect(await stored('killed.duckdb')).toEqual(await stored('whole.duckdb'));
});

test('a repository that left the manifest goes only under --prune', async () => {
  const folder = scratch({ 'corpus.json': '{ "repos": [] }', 'a.duckdb': readFileSync(join(cwd, 'whole.duckdb')) });
  expect((await useless(folder, 'corpus', '--db', 'a.duckdb')).stderr).toContain('also has 4 repositories');
  await useless(folder, 'corpus', '--db', 'a.duckdb', '--prune');
  expect(await ask(join(folder, 'a.duckdb'), 'select repo from repos union select repo from cache.facts')).toEqual([]);
});
