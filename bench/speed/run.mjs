// Times useless, its peers and a bare parse on the same files, in one run. docs/measurements.md has the method.
// Usage: npm ci --prefix bench/speed && USELESS_CORPUS=folder node bench/speed/run.mjs [runs] [large repository]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withImported } from './imported.mjs';
import { CORPUS, inTurns, measure, REPOS } from './measure.mjs';
import { PEERS, versionOf } from './peers.mjs';

const runs = Number(process.argv[2] ?? 3);
const manyRuns = 4 * runs + 1;
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const cli = here('../../dist/main/cli.js');
const scratch = mkdtempSync(join(tmpdir(), 'useless-speed-'));
const db = join(scratch, 'corpus.duckdb');

async function timeCorpus() {
  const only = REPOS.flatMap((name) => ['--only', name]);
  const args = [cli, 'corpus', '--manifest', here('../../corpus.json'), '--dir', CORPUS, '--db', db, ...only];
  // Untimed: it clones what is missing, and says which files are tests.
  measure(args);
  const query = "select repo, file from files where language = 'javascript' order by all";
  const rows = JSON.parse(measure([cli, 'sql', '--db', db, '--format', 'json', query]).stdout);
  const tests = rows.map(({ repo, file }) => join(repo, file));
  const parsed = [];
  for (const name of REPOS) {
    const own = rows.filter(({ repo }) => repo === name).map(({ file }) => file);
    parsed.push(...(await withImported(join(CORPUS, name), own)));
  }
  writeFileSync(join(scratch, 'parsed.json'), JSON.stringify(parsed));
  console.log(`${tests.length} test files; ${parsed.length} with the modules that they import`);

  const cold = () => {
    rmSync(db);
    return measure(args);
  };
  return {
    ...inTurns(runs, { cold, floor: () => measure([here('floor.mjs'), join(scratch, 'parsed.json')]) }),
    ...inTurns(manyRuns, {
      again: () => measure(args),
      score: () => measure([cli, 'score', '--db', db]),
      oxlint: () => measure([...PEERS.oxlint.args, ...tests], CORPUS),
    }),
    // Slow enough for one run to be steady.
    ESLint: measure([...PEERS.ESLint.args, ...tests], CORPUS),
  };
}

function timeStart() {
  const root = join(scratch, 'small');
  mkdirSync(root);
  for (const n of [1, 2, 3, 4, 5]) {
    writeFileSync(join(root, `part${n}.test.js`), `it('adds ${n}', () => {\n  expect(add(${n}, 0)).toBe(${n});\n});\n`);
  }
  execFileSync('git', ['init', '--quiet', root]);
  return inTurns(manyRuns, {
    node: () => measure(['-e', ''], root),
    scan: () => measure([cli], root),
    audit: () => measure([cli, 'audit'], root),
  });
}

/** Explains the longest test file of one large repository. */
function timeExplain() {
  const cwd = resolve(process.argv[3] ?? join(CORPUS, 'mermaid'));
  const rows = JSON.parse(measure([cli, '--format', 'json', '--top', '0'], cwd).stdout).rows;
  const [{ file }] = rows.sort((a, b) => b.lines - a.lines);
  console.log(`explain ${file}, one of ${rows.length} test files`);
  return inTurns(runs, {
    'whole audit': () => measure([cli, 'audit'], cwd),
    explain: () => measure([cli, 'explain', file], cwd),
  });
}

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}`);
console.log(['oxlint', 'eslint', '@vitest/eslint-plugin'].map((name) => `${name} ${versionOf(name)}`).join(', '));
const times = { ...(await timeCorpus()), ...timeExplain(), ...timeStart() };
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
