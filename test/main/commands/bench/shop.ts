/** A repository of six files, each with one test, in which the tests that score worse kill less. */
import { join } from 'node:path';
import { makeRepo } from '../../../support/repo.js';
import { report } from '../../evidence/mutation/builders.js';

export const PARTS = [0, 1, 2, 3, 4, 5];

/** Part n has n weak assertions among five. */
function testOf(part) {
  const checks = [0, 1, 2, 3, 4].map(
    (i) => `  expect(part${part}(${i})).${i < part ? 'toBeDefined()' : `toBe(${i + part})`};\n`,
  );
  return `import { part${part} } from './part${part}.js';\ntest('adds ${part}', () => {\n${checks.join('')}});\n`;
}

export function shopFiles(folder = '') {
  return Object.fromEntries(
    PARTS.flatMap((part) => [
      [`${folder}src/part${part}.js`, `export const part${part} = (n) => n + ${part};\n`],
      [`${folder}src/part${part}.test.js`, testOf(part)],
    ]),
  );
}

/** Each source has ten mutants. Its test covers them all, and kills as many as `kills` says. */
export function shopReport(kills = [10, 9, 8, 7, 6, 5], rest = {}) {
  const mutants = (part) => Array.from({ length: 10 }, (_, i) => [[part], i < kills[part] ? [part] : []]);
  return report(
    Object.fromEntries(PARTS.map((part) => [`src/part${part}.test.js`, [`adds ${part}`]])),
    Object.fromEntries(PARTS.map((part) => [`src/part${part}.js`, mutants(part)])),
    rest,
  );
}

/** A folder with bench.json and shop.json, whose one case is the shop with `fields` laid over it. */
export function makeBench(fields = {}, files = {}) {
  const shop = makeRepo(shopFiles(), { commit: true });
  const commit = shop.git('rev-parse', 'HEAD');
  const entry = { name: 'shop', root: shop.root, mutation: 'shop.json', commit, ...fields };
  const folder = makeRepo({ 'shop.json': JSON.stringify(shopReport()), ...files }, { git: false });
  const list = (...cases) => folder.write({ 'bench.json': JSON.stringify({ cases }) });
  list(entry);
  return { shop, folder, entry, list, manifest: join(folder.root, 'bench.json') };
}
