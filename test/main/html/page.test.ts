import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { hashOfTest } from '../../../src/main/pipeline/proofs.js';
import { useless } from '../../support/cli.js';
import { makeRepo } from '../../support/repo.js';
import { outcome, report } from '../evidence/mutation/builders.js';
import { CHROMIUM, cells, isInSight, open } from './browser.js';

const HOSTILE = '</script><img src=x onerror=alert(1)><!-- & $&';
const MANY = Array.from({ length: 40 }, (_, n) => `adds ${n}`);

/** The text of the page, and the state of its controls. */
function snapshot(page) {
  return page.evaluate(() => ({
    text: document.querySelector('main').textContent,
    values: [...document.querySelectorAll('input, select')].map(({ value }) => value),
    pressed: [...document.querySelectorAll('[aria-pressed="true"], [aria-sort]')].map((each) => each.textContent),
  }));
}

function goBack(page) {
  return page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener('popstate', () => resolve(), { once: true });
        history.back();
      }),
  );
}

/** As if pasted into the address bar of the open page. */
function visit(page, fragment) {
  return page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener('hashchange', () => resolve(), { once: true });
        location.hash = hash;
      }),
    fragment,
  );
}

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
      '2 tests cannot fail, and 3 of 8 test files are flagged for a closer look. Some input could not be read, so there may be more.',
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
    for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Space']) await page.keyboard.press(key);
    expect(await marked()).toEqual(['7', '8', '9']);
  });

  test('a hostile title, path and source stay text', async () => {
    const page = await open(saved);
    await page.fill('#search', 'onerror');
    expect(await files(page)).toEqual(['test/<b>.test.js']);
    await page.click('#ranking .opener');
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
    const weak = makeRepo(
      {
        'a.test.js': "test('a', () => {\n  expect(a()).toBeDefined();\n});\n",
        'b.test.js': "test('b', () => {\n  b();\n});\n",
      },
      { commit: true },
    );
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
    await page.fill('#search', 'weak/a.test.js');
    expect(await files(page)).toEqual(['weak · a.test.js']);
    await page.click('#repositories :text-is("weak")');
    expect(await page.textContent('h1')).toBe('weak');
    expect(await page.inputValue('#search')).toBe('weak/a.test.js');
    await page.click('#ranking .opener');
    expect(await page.textContent('mark')).toBe('  expect(a()).toBeDefined();');
    await page.selectOption('.top select', 'bare');
    expect(await page.textContent('.headline')).toBe('No test file was examined, so this is not a clean result.');

    await goBack(page);
    await page.selectOption('#audit select', { index: 1 });
    await page.click('#audit .opener');
    const chosen = await snapshot(page);
    await page.reload();
    await page.waitForSelector('h1');
    expect(await snapshot(page)).toEqual(chosen);
    expect(await page.inputValue('.top select')).toBe('weak');
    expect(await isInSight(page, '#audit .open .title')).toBe(true);
  });
});

describe.skipIf(!CHROMIUM)('the page of a proved suite, in Chromium', () => {
  const BLIND = "test('makes a token', () => {\n  expect(token()).not.toBe(1);\n});";
  const STEPS = Array.from({ length: 60 }, (_, n) => `  step(${n});\n`).join('');
  const PHONE = { width: 375, height: 700 };
  let saved = '';

  beforeAll(async () => {
    const { root } = makeRepo({
      'test/token.test.js': `${BLIND}\n`,
      'test/long.test.js': `test("doesn't stop", () => {\n${STEPS}  expect(done('${'x'.repeat(150)}')).toBeDefined();\n});\n`,
      'test/many.test.js': [
        ...MANY.map((title, n) => `test('${title}', () => { expect(add(${n})).toBe(${n}); });\n`),
        "test('twin', () => { expect(add(1)).toBe(1); });\n",
        "test('twin', () => {\n  add(2);\n});\n",
      ].join(''),
      'test/test_tax.py': 'class TestTax:\n    def test_rate(self):\n        assert rate(1) == 2\n',
      'test/TaxTests.cs':
        'namespace Shop.Tests;\npublic class TaxTests {\n  [Fact]\n  public void Rounds() { Assert.Equal(2, Tax.Of(1)); }\n}\n',
      'mutants.json': JSON.stringify(
        report({ 'test/many.test.js': MANY.slice(0, 2) }, { 'src/cart.js': Array(5).fill(outcome([0, 1], [0])) }),
      ),
    });
    cpSync(new URL('../../../examples/shop', import.meta.url), root, { recursive: true });
    const proved = {
      file: 'test/token.test.js',
      line: 1,
      test: 'makes a token',
      verdict: 'blind',
      gates: true,
      tried: 1,
      caught: 0,
      reason: 'passes although `token()` returns <b>undefined</b>',
      lift: null,
      survivors: [],
      killer: null,
      hash: hashOfTest(BLIND),
    };
    writeFileSync(join(root, 'proof.json'), JSON.stringify({ version: 1, tests: [proved] }));
    saved = join(root, 'report.html');
    await useless(root, '--html', saved, '--mutation', 'mutants.json', '--proof', 'proof.json');
  });

  const texts = (page, selector) => page.locator(selector).allTextContents();

  test('the first screen names the tests that cannot fail, with the evidence of prove, and the worst files', async () => {
    const page = await open(saved);
    const [tests, files] = ['[aria-label="Tests that cannot fail"]', '[aria-label="Worst files"]'];
    const names = await texts(page, `${tests} a`);
    expect(names[0]).toBe('makes a token');
    expect(names.slice(1).sort()).toEqual([
      'discount ignores an unknown code',
      'discount takes a tenth off in spring',
      'twin',
    ]);
    expect(names[3]).toBe('discount takes a tenth off in spring');
    expect(await texts(page, '.evidence')).toEqual([
      'Proof · blind: passes although token() returns <b>undefined</b>.',
    ]);
    expect(await texts(page, `${files} a`)).toEqual((await cells(page, 'Files', '.path')).slice(0, 4));
    expect([await isInSight(page, `${tests} li:last-child`), await isInSight(page, files)]).toEqual([true, true]);

    await page.click(`${tests} a`);
    expect(await texts(page, '.open .title')).toEqual(['makes a token']);
    expect(await isInSight(page, '.marked')).toBe(true);
    await goBack(page);
    await expect.poll(() => isInSight(page, 'h1')).toBe(true);
    await page.selectOption('#ranking select', 'blind');
    expect(await cells(page, 'Files', '.found')).toEqual(['makes a token']);
  });

  test('Back undoes each choice, a typed search is one step, and a reload keeps them all', async () => {
    const page = await open(saved);
    const click = (selector) => () => page.locator(selector).first().dispatchEvent('click');
    const choices = [
      click('#summary .switcher :text("Tests")'),
      click('#ranking .switcher :text("Tests")'),
      click('#ranking .more button'),
      click('.bin[aria-label^="Score 0 to 5"]'),
      click('.chip'),
      () => page.selectOption('#ranking select', 'flagged'),
      () => page.locator('#search').pressSequentially('disc'),
      click('#ranking th:has-text("Strength") button'),
      click('#ranking .opener'),
      click('#ranking .term'),
      () => page.selectOption('#audit select', 'zero-assertion'),
      click('#audit .opener'),
    ];
    const views = [];
    for (const choose of choices) {
      views.push(await snapshot(page));
      await choose();
      expect(await snapshot(page)).not.toEqual(views.at(-1));
    }
    const last = await snapshot(page);
    await page.reload();
    await page.waitForSelector('h1');
    expect(await snapshot(page)).toEqual(last);
    for (const earlier of views.reverse()) {
      await goBack(page);
      expect(await snapshot(page)).toEqual(earlier);
    }
  });

  test("a row's link opens that row, even past the first page or beside a test of the same title", async () => {
    const page = await open(saved, { fragment: '#audit' });
    expect(await isInSight(page, '#audit h2')).toBe(true);
    const links = [await page.getAttribute('#audit .permalink', 'href')];
    await visit(page, '#ranking?level=tests&query=twin');
    links.push(await page.getAttribute('tr:has-text(":41") .permalink', 'href'));
    links.push(await page.getAttribute('tr:has-text(":42") .permalink', 'href'));
    const opened = [];
    for (const link of links) {
      await visit(page, link);
      opened.push(...(await texts(page, '.open .path')));
      expect(await isInSight(page, '.open .title')).toBe(true);
    }
    expect(opened).toEqual(['test/discount.test.js:5', 'test/many.test.js:41', 'test/many.test.js:42']);
    await visit(page, links[1]);
    expect(await cells(page, 'Tests', '.title')).toHaveLength(26);
  });

  test('a hostile or stale URL gives the default view, and never markup', async () => {
    const fields = ['repo', 'level', 'finding', 'band', 'chart', 'rule', 'open', 'term', 'sort', 'rows', '__proto__'];
    const all = (value) => `#${value}?${fields.map((name) => `${name}=${encodeURIComponent(value)}`).join('&')}`;
    const page = await open(saved, { fragment: all(HOSTILE) });
    const first = await snapshot(page);
    await visit(page, '#summary');
    expect(await snapshot(page)).toEqual(first);
    const values = ['constructor', '__proto__:1', 'files:-1', 'files:Points', 'files:1e9', '7', 'test/gone.test.js'];
    for (const fragment of [...values.map(all), '#%E0%A4%A?%=%&&=', '#mutation??']) {
      await visit(page, fragment);
      expect(await snapshot(page), fragment).toEqual(first);
    }
    await visit(page, `#ranking?query=${encodeURIComponent(HOSTILE)}`);
    expect(await page.inputValue('#search')).toBe(HOSTILE);
    expect(await page.locator('img').count()).toBe(0);
  });

  test('the search takes a name as a runner prints it, quotes, and a path with a line', async () => {
    const page = await open(saved, { fragment: '#ranking?level=tests' });
    const receipt = ['checkout mails a receipt'];
    const searches = {
      'checkout > mails a receipt': receipt,
      ' FAIL  test/checkout.test.js > checkout > mails a receipt': receipt,
      '● checkout › mails a receipt': receipt,
      '✕ mails a receipt (5 ms)': receipt,
      '"checkout > mails a receipt"': receipt,
      "'a receipt'": receipt,
      '“a receipt': receipt,
      '"receipt mails"': [],
      './test/checkout.test.js:22:5': receipt,
      '.\\test\\token.test.js': ['makes a token'],
      [`${await page.textContent('h1')} token`]: ['makes a token'],
      "doesn't stop": ["doesn't stop"],
      'FAILED test/test_tax.py::TestTax::test_rate[1-2]': ['TestTax::test_rate'],
      'Shop.Tests.TaxTests.Rounds': [expect.stringContaining('Rounds')],
    };
    for (const [query, titles] of Object.entries(searches)) {
      await page.fill('#search', query);
      expect(await cells(page, 'Tests', '.title'), query).toEqual(titles);
    }
  });

  test.each([
    ['its name', 'query=many.test.js:43'],
    ['a rule', 'finding=zero-assertion&query=many'],
    ["a search for a rule's name", 'query=zero-assertion+many'],
  ])('a file that is found through a test, by %s, shows the finding and the lines of that test', async (_, filter) => {
    const page = await open(saved, { fragment: `#ranking?${filter}` });
    expect(await cells(page, 'Files', '.found')).toEqual(['twin']);
    expect(await cells(page, 'Files', '.finding .badge')).toEqual(['cannot-fail', 'zero-assertion']);
    await page.click('#ranking .opener');
    expect(await texts(page, '.inner .title')).toEqual(['twin :42']);
    expect(await texts(page, '#ranking .number')).toEqual(['42', '43', '44']);
    expect(await texts(page, '#ranking .marked .number')).toEqual(['42']);
    await page.click('.whole-file a');
    expect(await texts(page, '.inner .title')).toHaveLength(10);
  });

  test('"Kills none" lists the files that hold such a test', async () => {
    const page = await open(saved, { fragment: '#ranking?finding=no-kills' });
    expect(await cells(page, 'Files', '.opener')).toEqual(['test/many.test.jsadds 1']);
    expect(await page.textContent('#ranking .count')).toBe('1 of 11 files, with 1 matching test');
    expect(await page.textContent('#ranking option:checked')).toBe('Kills none of 5+ mutants');
  });

  test('"Kills none" says so when the mutants are a sample', async () => {
    const mutants = report({ 'a.test.js': MANY.slice(0, 2) }, { 'a.js': Array(5).fill(outcome([0, 1], [0])) });
    const pending = { ...mutants.files['a.js'].mutants[0], id: 'untried', status: 'Pending', killedBy: [] };
    mutants.files['a.js'].mutants.push(pending);
    const { root } = makeRepo({
      'a.test.js': MANY.map((title) => `test('${title}', () => { expect(add(1)).toBe(1); });\n`).join(''),
      'mutants.json': JSON.stringify(mutants),
    });
    await useless(root, '--html', 'report.html', '--mutation', 'mutants.json');
    const page = await open(join(root, 'report.html'), { fragment: '#ranking?finding=no-kills' });
    expect(await cells(page, 'Files', '.found')).toEqual(['adds 1']);
    expect(await page.textContent('#ranking option:checked')).toBe('Kills none of 5+ sampled mutants');
  });

  test("a gated test shows the audit's message once", async () => {
    const page = await open(saved, { fragment: '#ranking?level=tests&query=unknown+code' });
    await page.click('#ranking .opener');
    expect((await page.textContent('.explanation')).match(/0 assertions in 3 lines/g)).toHaveLength(1);
  });

  test('choosing a term brings its lines into view', async () => {
    const page = await open(saved, { fragment: '#ranking?level=tests&query=long.test', viewport: PHONE });
    await page.click('#ranking .opener');
    await page.evaluate(() => {
      document.querySelector('.source').scrollTop = 0;
      document.querySelector('.term').scrollIntoView(false);
    });
    expect(await isInSight(page, '.marked')).toBe(false);
    await page.click('.term:has-text("weak")');
    expect(await texts(page, '.marked .number')).toEqual(['62']);
    expect(await isInSight(page, '.marked')).toBe(true);
  });

  test('an open row fits the table at any width, and on a phone its lines wrap under their own heading', async () => {
    const page = await open(saved, { fragment: '#ranking?open=test/checkout.test.js&open=test/long.test.js' });
    for (const width of [375, 1000, 1280]) {
      await page.setViewportSize({ width, height: 700 });
      const layout = await page.evaluate(() => {
        const edge = (selector) =>
          Math.round(
            Math.max(...[...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect().right)),
          );
        const table = edge('[aria-label="Files"]');
        const boxes = [document.documentElement, ...document.querySelectorAll('.source')];
        return {
          gaps: [table - edge('.open > td'), table - edge('.opened > td')],
          overflows: boxes.some((box) => box.scrollWidth > box.clientWidth),
          nameShare: document.querySelector('.open > .name').offsetWidth / table,
        };
      });
      expect(layout, `${width} px`).toMatchObject({ gaps: [0, 0], overflows: false });
      expect(layout.nameShare).toBeGreaterThan(0.25);
      await expect.poll(() => isInSight(page, '.open:has-text("long.test.js") .opener')).toBe(true);
    }
    await page.setViewportSize(PHONE);
    const headings = await page
      .locator('.opened:has-text("Source under test") h3')
      .evaluateAll((all) =>
        all.sort((a, b) => a.offsetTop - b.offsetTop).map(({ textContent }) => textContent.replace(/ \d.*/, '')),
      );
    expect(headings.slice(-5)).toEqual([
      'Score',
      'Lines of the test file',
      'Strength',
      'Mutation',
      'Source under test',
    ]);
  });
});
