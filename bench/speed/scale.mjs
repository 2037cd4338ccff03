// Times one repository of 2,000 and of 20,000 test files, many of them alike, and the corpus once and ten times over.
// Usage: USELESS_CORPUS=folder node bench/speed/scale.mjs
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CORPUS, measure, REPOS } from './measure.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'useless-scale-'));
const PEAK =
  'data:text/javascript,process.on("exit", () => process.stdout.write("\\n" + process.resourceUsage().maxRSS))';

/** All files share a set-up, each tenth is a copy, and the rest differ from fifty others by one line. */
function testFile(n) {
  const own = n % 10 === 0 ? 0 : n;
  const test = (part) => `  it('prices part ${part}', () => {
    const cart = shop.cart(${n % 50}, ${part});
    expect(cart.total()).toBe(${(n % 50) * 100 + part});
  });\n`;
  return `import { beforeEach, describe, expect, it } from 'vitest';
describe('cart', () => {
  let shop;
  beforeEach(() => {
    shop = openShop({ currency: 'EUR' });
    shop.stock('rye', 12);
    shop.stock('spelt', 4);
  });
${[1, 2, 3].map(test).join('')}  it('has a number', () => expect(shop.number(${own})).toBe(${own}));
});\n`;
}

function oneRepository(files) {
  const root = join(scratch, `files-${files}`);
  for (let n = 0; n < files; n++) {
    mkdirSync(join(root, `part${n % 100}`), { recursive: true });
    writeFileSync(join(root, `part${n % 100}`, `cart${n}.test.js`), testFile(n));
  }
  execFileSync('git', ['init', '--quiet', root]);
  return ['--root', root];
}

/** The copies share no cached facts, since those are kept for each repository. */
function corpusTimes(copies) {
  const copy = (n) => REPOS.map((name) => ({ name: `${name}-${n}`, path: join(CORPUS, name) }));
  const manifest = join(scratch, `corpus-${copies}.json`);
  writeFileSync(manifest, JSON.stringify({ repos: Array.from({ length: copies }, (_, n) => copy(n)).flat() }));
  return ['corpus', '--manifest', manifest, '--db', join(scratch, `corpus-${copies}.duckdb`)];
}

const runs = [
  ['2,000 files', () => oneRepository(2000)],
  ['20,000 files', () => oneRepository(20_000)],
  ['the corpus', () => corpusTimes(1)],
  ['ten times the corpus', () => corpusTimes(10)],
];
for (const [name, prepare] of runs) {
  const { wall, cpu, stdout } = measure(['--import', PEAK, here('../../dist/main/cli.js'), ...prepare()]);
  const megabytes = Math.round(Number(stdout.split('\n').at(-1)) / 1024);
  console.log(`${name}: ${wall.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU, ${megabytes} MB`);
}
rmSync(scratch, { recursive: true });
