import { describe, expect, it } from 'vitest';
import { collectRepo } from '../../../../src/index.js';
import { makeRepo } from '../../../support/repo.js';

async function sitesOf(files) {
  const rows = await collectRepo({ root: makeRepo(files).root });
  return Object.fromEntries(rows.map(({ file, units }) => [file, units.map(({ fullName }) => fullName)]));
}

describe('test functions from other files', () => {
  it('follows extensions of extensions, under any name', async () => {
    const sites = await sitesOf({
      'e2e/base.ts': `import { test } from '@playwright/test'; export const withUser = test.extend({});`,
      'e2e/admin.ts': `import { withUser } from './base'; export default withUser.extend({});`,
      'e2e/bin.spec.ts': `import asAdmin from './admin';
        asAdmin.describe('bin', () => { asAdmin.beforeEach(() => {}); asAdmin('empties', () => {}); });`,
    });
    expect(sites).toEqual({ 'e2e/bin.spec.ts': ['bin empties'] });
  });

  it('counts the callers of a wrapper, not the call inside it', async () => {
    const sites = await sitesOf({
      'test/util.js': `exports.domIt = (title, run) => it(title, async () => { await run(page()); });`,
      'test/menu.js': `const { domIt } = require('./util'); domIt('opens', () => {}); domIt('closes', () => {});`,
    });
    expect(sites).toEqual({ 'test/menu.js': ['opens', 'closes'] });
  });

  it("puts a suite wrapper's title in the path", async () => {
    const sites = await sitesOf({
      'support/gates.ts': `import { describe, expect, it } from 'vitest';
        export function eachGate(title, body) { describe(title, () => body({ it, expect })); }`,
      'gate.test.ts': `import { eachGate } from './support/gates';
        eachGate('turnstile', ({ it, expect }) => { it('admits', () => expect(1).toBe(1)); });`,
    });
    expect(sites).toEqual({ 'gate.test.ts': ['turnstile admits'] });
  });

  it('takes no production function for a test, whatever its name', async () => {
    const sites = await sitesOf({
      'src/water.js': 'export function test(sample, report) {}\nexport function watch(tap, report) {}',
      'test/water.js': `import { test, watch } from '../src/water.js';
        it('is clean', () => { test('pond', () => {}); watch('tap', () => {}); });`,
    });
    expect(sites).toEqual({ 'test/water.js': ['is clean'] });
  });

  it('trusts the usual names when the import leads out of the repository', async () => {
    const sites = await sitesOf({
      'a.test.ts': `import { test, retry } from '@acme/testing'; test('runs', () => { retry('twice', () => {}); });`,
    });
    expect(sites).toEqual({ 'a.test.ts': ['runs'] });
  });
});

it('multiplies cases and passes skips down through suites', async () => {
  const { root } = makeRepo({
    'a.test.js': `describe.each([1, 2])('%i', () => { it.each([1, 2, 3])('a', () => {}); });
      describe.each(rows())('%i', () => { it('b', () => {}); });
      describe.skip('off', () => { describe('inner', () => { it('c', () => {}); }); });`,
  });
  const [row] = await collectRepo({ root });
  expect(row.units.map(({ staticCases, skipped }) => [staticCases, skipped])).toEqual([
    [6, 0],
    [null, 0],
    [1, 1],
  ]);
});

describe('the pattern for the name that a runner prints', () => {
  async function patterns(files) {
    const rows = await collectRepo({ root: makeRepo(files).root });
    return rows.flatMap(({ units }) =>
      units.map(({ titlePattern }) => titlePattern && new RegExp(`^${titlePattern}$`)),
    );
  }

  it('allows for the suites and the text that a wrapper adds', async () => {
    const [pattern] = await patterns({
      'test/stores.js': `export function inEachStore(title, body) {
        const open = (store) => body({ it: (name, run) => it(name + ' in ' + store, run) });
        describe(title, () => { for (const store of ['red', 'blue']) describe(store, () => open(store)); });
      }`,
      'test/till.test.js': `import { inEachStore } from './stores.js';
        inEachStore('till', ({ it }) => { it('opens', () => {}); });`,
    });
    expect('till red opens in red').toMatch(pattern);
    expect('door red opens in red').not.toMatch(pattern);
  });

  it('is not needed where a wrapper passes the title on unchanged', async () => {
    const found = await patterns({
      'test/slow.js': 'export const slow = (title, run) => it(title, run, 9000);',
      'test/till.test.js': `import { slow } from './slow.js';\nslow('opens', () => {});`,
    });
    expect(found.map(Boolean)).toEqual([false]);
  });
});
