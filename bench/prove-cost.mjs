// Times a plain run of some test files beside `useless prove` and, with MUTANTS set, `useless mutate` on the same files.
// Usage, in a project whose packages are installed: node bench/prove-cost.mjs proof.json 'RUNNER.js FLAGS' FILE...
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { inTurns, measure } from './speed/measure.mjs';

const [out, plain, ...files] = process.argv.slice(2);
const cli = fileURLToPath(new URL('../dist/main/cli.js', import.meta.url));
const runner = plain.split(' ');
const report = (name, { wall }, base) =>
  console.log(`${name}: ${wall.toFixed(1)} s${base ? `, ${(wall / base.wall).toFixed(1)} plain runs` : ''}`);

const suite = measure([...runner, ...files]);
report('plain run', suite);
report('prove', measure([cli, 'prove', '--out', out, ...files]), suite);

const caught = JSON.parse(readFileSync(out, 'utf8')).tests.filter(({ verdict }) => verdict === 'catches');
const { file, line } = caught[caught.length >> 1];
const { ownFile, ownProof } = inTurns(3, {
  ownFile: () => measure([...runner, file]),
  ownProof: () => measure([cli, 'prove', `${file}:${line}`]),
});
report(`prove ${file}:${line}`, ownProof, ownFile);

if (process.env.MUTANTS) {
  const filter = `^(?:${files.map((each) => each.replaceAll('.', '\\.')).join('|')})$`;
  const options = ['--max', process.env.MUTANTS, '--filter', filter, '--out', `${out}.mutation.json`];
  report(`mutate, ${process.env.MUTANTS} mutants`, measure([cli, 'mutate', ...options]), suite);
}
