// Checks a saved result of `useless prove` on a pytest suite. It writes each fault's diff into the source, runs the one
// test in a fresh process, and restores the file. Half of the pairs are catches, and half are survivors.
// Usage, in a copy of the project that may be edited: node bench/prove-agreement.mjs proof.json [seed] [pairs]
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { drawing } from './seeded.mjs';

const [proof, seed = '1', wanted = '200'] = process.argv.slice(2);
const draw = drawing(seed);

/** Null where the report shortened the diff, or has none, as for a forced throw. */
function withFault(source, { line, before, after }) {
  const lines = source.split('\n');
  const isWhole = before.length > 0 && ![...before, ...after].includes('…');
  if (!isWhole || !before.every((text, at) => lines[line - 1 + at]?.endsWith(text))) return null;
  const indent = lines[line - 1].slice(0, lines[line - 1].length - before[0].length);
  return lines
    .toSpliced(line - 1, before.length, ...(after.length > 0 ? after : ['pass']).map((text) => indent + text))
    .join('\n');
}

const { tests } = JSON.parse(readFileSync(proof, 'utf8'));
const pairsOf = (fails, faultsOf) =>
  tests
    .flatMap((test) =>
      faultsOf(test).map((fault) => ({ test, fault, fails, source: readFileSync(fault.file, 'utf8') })),
    )
    .filter(({ source, fault }) => withFault(source, fault) !== null)
    .map((pair) => ({ ...pair, order: draw(pair.test.test, pair.fault.file, pair.fault.line, pair.fault.change) }))
    .sort((a, b) => a.order - b.order)
    .slice(0, wanted / 2);
const pairs = [
  ...pairsOf(true, ({ killer }) => (killer ? [killer] : [])),
  ...pairsOf(false, ({ survivors }) => survivors),
];

let agreeing = 0;
for (const { test, fault, fails, source } of pairs) {
  writeFileSync(fault.file, withFault(source, fault));
  const args = ['-B', '-m', 'pytest', '-xq', '-p', 'no:cacheprovider', `${test.file}::${test.test}`];
  const { status } = spawnSync('python', args, { timeout: 30_000 });
  writeFileSync(fault.file, source);
  if ((status !== 0) === fails) agreeing++;
  else
    console.log(
      `differs: ${test.test} ${fails ? 'failed' : 'passed'} when ${fault.change} (${fault.file}:${fault.line})`,
    );
}
console.log(`${agreeing} of ${pairs.length} pairs agree`);
