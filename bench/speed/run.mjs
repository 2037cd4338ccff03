// Times useless, its peers and a bare parse on the same files, in one run. docs/measurements.md has the method.
// Usage: npm ci --prefix bench/speed && USELESS_CORPUS=folder node bench/speed/run.mjs [runs] [large repository]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withImported } from './imported.mjs';
import { measure } from './measure.mjs';
import { PEERS, versionOf } from './peers.mjs';

const REPOS =
  'zod hono trpc axios socket.io react-hook-form date-fns excalidraw express fastify kit immer got mermaid'.split(' ');

const runs = Number(process.argv[2] ?? 3);
const corpus = resolve(process.env.USELESS_CORPUS ?? '.useless-corpus');
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const cli = here('../../dist/main/cli.js');
const scratch = mkdtempSync(join(tmpdir(), 'useless-speed-'));
const db = join(scratch, 'corpus.duckdb');

function timeCorpus() {
  const only = REPOS.flatMap((name) => ['--only', name]);
  const args = [cli, 'corpus', '--manifest', here('../../corpus.json'), '--dir', corpus, '--db', db, ...only];
  return {
    cold: measure(args, { runs, before: () => rmSync(db, { force: true }) }),
    again: measure(args, { runs }),
    score: measure([cli, 'score', '--db', db], { runs }),
  };
}

async function timeOthers() {
  const query = "select repo, file from files where language = 'javascript' order by all";
  const rows = JSON.parse(measure([cli, 'sql', '--db', db, '--format', 'json', query]).stdout);
  const tests = rows.map(({ repo, file }) => join(repo, file));
  const parsed = [];
  for (const name of REPOS) {
    const own = rows.filter(({ repo }) => repo === name).map(({ file }) => file);
    parsed.push(...(await withImported(join(corpus, name), own)));
  }
  writeFileSync(join(scratch, 'parsed.json'), JSON.stringify(parsed));
  console.log(`${tests.length} test files; ${parsed.length} with the modules that they import`);
  return {
    floor: measure([here('floor.mjs'), join(scratch, 'parsed.json')], { runs }),
    oxlint: measure([...PEERS.oxlint.args, ...tests], { runs, cwd: corpus }),
    // Slow enough for one run to be steady.
    ESLint: measure([...PEERS.ESLint.args, ...tests], { cwd: corpus }),
  };
}

function timeStart() {
  const root = join(scratch, 'small');
  mkdirSync(root);
  for (const n of [1, 2, 3, 4, 5]) {
    writeFileSync(join(root, `part${n}.test.js`), `it('adds ${n}', () => {\n  expect(add(${n}, 0)).toBe(${n});\n});\n`);
  }
  execFileSync('git', ['init', '--quiet', root]);
  const often = { runs: 4 * runs + 1, cwd: root };
  return { node: measure(['-e', ''], often), scan: measure([cli], often), audit: measure([cli, 'audit'], often) };
}

/** Explains the longest test file of one large repository. */
function timeExplain() {
  const cwd = resolve(process.argv[3] ?? join(corpus, 'mermaid'));
  const rows = JSON.parse(measure([cli, '--format', 'json', '--top', '0'], { cwd }).stdout).rows;
  const [{ file }] = rows.sort((a, b) => b.lines - a.lines);
  console.log(`explain ${file}, one of ${rows.length} test files`);
  return {
    'whole audit': measure([cli, 'audit'], { runs, cwd }),
    explain: measure([cli, 'explain', file], { runs, cwd }),
  };
}

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}`);
console.log(['oxlint', 'eslint', '@vitest/eslint-plugin'].map((name) => `${name} ${versionOf(name)}`).join(', '));
const times = { ...timeCorpus(), ...(await timeOthers()), ...timeExplain(), ...timeStart() };
rmSync(scratch, { recursive: true });

console.table(
  Object.fromEntries(Object.entries(times).map(([name, { wall, cpu }]) => [name, { wall, cpu: +cpu.toFixed(2) }])),
);
const ratio = (a, b) => console.log(`${a} / ${b}: ${(times[a].wall / times[b].wall).toPrecision(2)}`);
ratio('cold', 'floor');
ratio('ESLint', 'cold');
for (const ours of ['cold', 'again', 'score']) ratio(ours, 'oxlint');
ratio('explain', 'whole audit');
for (const ours of ['scan', 'audit']) ratio(ours, 'node');
console.log(`cores kept busy by cold: ${(times.cold.cpu / times.cold.wall).toFixed(2)}`);
for (const [name, { accused }] of Object.entries(PEERS)) {
  console.log(`${name}'s expect-expect accuses ${accused(JSON.parse(times[name].stdout))} tests`);
}
