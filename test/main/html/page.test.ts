import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { useless } from '../../support/cli.js';
import { makeRepo } from '../../support/repo.js';
import { outcome, report } from '../evidence/mutation/builders.js';
import { CHROMIUM, cells, open } from './browser.js';

const HOSTILE = '</script><img src=x onerror=alert(1)><!-- & $&';
const MANY = Array.from({ length: 40 }, (_, n) => `adds ${n}`);

describe.skipIf(!CHROMIUM)('the page, in Chromium', () => {
  let saved = '';

  beforeAll(async () => {
    const kills = [outcome([0, 1]), ...Array(4).fill(outcome([0, 1], [0]))];
    const { root } = makeRepo({
      'test/<b>.test.js': `test('${HOSTILE}', () => {\n  expect(run('<svg onload=alert(2)>')).toBeDefined();\n});\n`,
      'test/many.test.js': MANY.map((title, n) => `test('${title}', () => { expect(add(${n})).toBe(${n}); });\n`).join(
        '',
      ),
      'test/binary.test.js': '\0test',
      'mutants.json': JSON.stringify(report({ 'test/many.test.js': MANY.slice(0, 2) }, { 'src/cart.js': kills })),
    });
    cpSync(new URL('../../../examples/shop', import.meta.url), root, { recursive: true });
    saved = join(root, 'report.html');
    await useless(root, '--html', saved, '--mutation', 'mutants.json');
  });

  const files = (page) => cells(page, 'Files', '.path');

  test('the summary says what was found, and what was not read', async () => {
    const page = await open(saved);
    expect(await page.textContent('.headline')).toBe(
      '3 of 8 test files are flagged for a closer look, and 2 tests fail the audit. Some input could not be read, so there may be more.',
    );
    expect(await page.textContent('.gap')).toContain('test/binary.test.js: not read');
    const rules = await cells(page, 'Audit findings', '.finding');
    expect(rules.slice(0, 2)).toEqual(['recomputed-expectation', 'zero-assertion']);
    expect(await page.locator('.scatter .dot').count()).toBe(2);
  });

  test('it sorts, filters and searches', async () => {
    const page = await open(saved);
    expect((await files(page)).slice(0, 2)).toEqual(['test/discount.test.js', 'test/checkout.test.js']);
    await page.click('#ranking th:has-text("Tests") button');
    expect((await files(page))[0]).toBe('test/many.test.js');
    await page.click('#ranking th:has-text("Tests") button');
    expect((await files(page)).at(-1)).toBe('test/many.test.js');

    await page.selectOption('#ranking select', 'gating');
    expect(await files(page)).toEqual(['test/discount.test.js']);
    await page.selectOption('#ranking select', '');
    await page.fill('#search', 'MAILS receipt');
    await page.click('#ranking .opener');
    expect(await cells(page, 'Tests of test/checkout.test.js', '.title')).toEqual(['checkout mails a receipt :20']);
    await page.fill('#search', 'nowhere');
    expect(await page.textContent('#ranking .more')).toBe('Nothing matches.');

    await page.click('[aria-label="zero-assertion: 1 file"]');
    expect(await files(page)).toEqual(['test/discount.test.js']);
    await page.click('.bin[aria-label^="Score 40 to 45"]');
    expect(await files(page)).toEqual(['test/payments.test.js', 'test/checkout.test.js']);
  });

  test('single tests are drawn in parts, and can be narrowed to those that kill nothing', async () => {
    const page = await open(saved);
    await page.click('#ranking .switcher :text("Tests")');
    expect(await cells(page, 'Tests', '.title')).toHaveLength(25);
    await page.click('#ranking .more button');
    expect(await cells(page, 'Tests', '.title')).toHaveLength(58);
    await page.selectOption('#ranking select', 'no-kills');
    expect(await cells(page, 'Tests', '.title')).toEqual(['adds 1']);
  });

  test('the keyboard opens a file and marks the lines of each term', async () => {
    const page = await open(saved);
    const marked = () => page.locator('#ranking .marked .number').allTextContents();
    await page.keyboard.press('/');
    await page.keyboard.type('checkout');
    while (!(await page.locator('.opener:focus').count())) await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await marked()).toEqual(['17', '22', '23']);
    for (const key of ['Tab', 'Tab', 'Tab', 'Space']) await page.keyboard.press(key);
    expect(await marked()).toEqual(['7', '8', '9']);
  });

  test('a hostile title, path and source stay text', async () => {
    const page = await open(saved);
    await page.fill('#search', 'onerror');
    expect(await files(page)).toEqual(['test/<b>.test.js']);
    await page.click('#ranking .opener');
    await page.click('#ranking .inner .opener');
    expect(await page.textContent('.inner .title')).toBe(`${HOSTILE} :1`);
    expect(await page.textContent('.inner mark')).toContain('<svg onload=alert(2)>');
    expect(await page.locator('img, [onload], .path b').count()).toBe(0);
  });

  test('it follows the theme of the system until switched, and fits a phone', async () => {
    const page = await open(saved, { colorScheme: 'dark', viewport: { width: 375, height: 700 } });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe('rgb(18, 20, 23)');
    await page.click('.theme');
    expect(await background()).toBe('rgb(246, 246, 243)');
    await page.click('#ranking .opener');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  });

  test('a corpus is shown side by side, with the source of repositories that were not parsed again', async () => {
    const weak = makeRepo({ 'a.test.js': "test('a', () => {\n  expect(a()).toBeDefined();\n});\n" }, { commit: true });
    const bare = makeRepo({ 'README.md': '' }, { commit: true });
    const repos = [
      { name: 'weak', path: weak.root },
      { name: 'bare', path: bare.root },
      { name: 'gone', path: join(bare.root, 'gone') },
    ];
    const { root } = makeRepo({ 'corpus.json': JSON.stringify({ repos }) });
    await useless(root, 'corpus', '--db', 'kept.duckdb');
    expect((await useless(root, 'corpus', '--db', 'kept.duckdb', '--html', 'all.html')).stdout).toContain(
      '2 unchanged',
    );

    const page = await open(join(root, 'all.html'));
    expect(await cells(page, 'Repositories', '.name')).toEqual(['weak', 'bare']);
    expect(await page.textContent('.gap')).toMatch(/^gone: [a-z ]+ …\/gone: no such file/);
    await page.click('#repositories :text-is("weak")');
    expect(await page.textContent('h1')).toBe('weak');
    await page.click('#ranking .opener');
    expect(await page.textContent('mark')).toBe('  expect(a()).toBeDefined();');
    await page.selectOption('.top select', 'bare');
    expect(await page.textContent('.headline')).toBe('No test file was examined, so this is not a clean result.');
  });
});
