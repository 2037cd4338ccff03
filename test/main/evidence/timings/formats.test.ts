import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openCheckout } from '../../../../src/main/checkout/checkout.js';
import { loadTimings } from '../../../../src/main/evidence/timings/load.js';
import { matchTimings } from '../../../../src/main/evidence/timings/match.js';
import { InputError } from '../../../../src/shared/errors.js';
import { makeRepo } from '../../../support/repo.js';

// Each report was written by its runner for the same two files. Their tests wait for these many milliseconds.
const CART = [
  { name: 'adds prices', fullName: 'cart total adds prices', waits: 40 },
  { name: 'keeps "café" & <b> > 1', fullName: 'cart total keeps "café" & <b> > 1', waits: 10 },
  { name: 'holds ${n} items', fullName: 'cart holds ${n} items', titlePattern: 'cart holds .* items', waits: 30 },
  { name: 'rejects a refund', fullName: 'cart rejects a refund', waits: 0 },
  { name: 'ships abroad', fullName: 'cart ships abroad', waits: 0 },
  { name: 'starts', fullName: 'starts', waits: 5 },
];
const TAX = [
  { name: 'rounds down', fullName: 'tax rounds down' },
  { name: 'starts', fullName: 'starts' },
];

const reportText = (name: string) =>
  readFileSync(new URL(`../../../fixtures/timings/${name}`, import.meta.url), 'utf8');
const load = (text: string) => loadTimings([join(makeRepo({ report: text }, { git: false }).root, 'report')]);

async function match(report: string, template: string) {
  const sub = [{ name: 'checkout', fullName: 'checkout' }];
  const files = Object.entries({ cart: CART, tax: TAX, sub, broken: [] }).map(([name, units]) => ({
    file: template.replace('*', name),
    units,
  }));
  const { root } = makeRepo(Object.fromEntries(files.map(({ file }) => [file, ''])), { git: false });
  const matched = matchTimings(load(reportText(report)), await openCheckout(root), files);
  return {
    ...matched,
    file: (name: string) => matched.files.get(template.replace('*', name)),
    unitsOf: (name: string) => matched.units.get(template.replace('*', name)),
  };
}

describe.each([
  ['vitest.json', 'vitest/*.test.mjs', 9, 0],
  ['vitest-junit.xml', 'vitest/*.test.mjs', 10, 0],
  ['jest.json', 'jest/*.test.js', 9, 0],
  ['jest-junit.xml', 'jest/*.test.js', 9, 0],
  ['jest-junit-files.xml', 'jest/*.test.js', 9, 0],
  ['mocha-stdout.txt', 'mocha/*.test.js', 9, 0],
  ['mocha-xunit.xml', 'mocha/*.test.js', 9, 0],
  ['playwright.json', 'e2e/*.spec.js', 9, 0],
  ['playwright-junit.xml', 'e2e/*.spec.js', 18, 0],
  ['node-24.xml', 'node/*.test.js', 12, 0],
  // Both files have a top-level "starts", and nothing says which is which.
  ['node-20.xml', 'node/*.test.js', 12, 2],
])('%s', (report, template, cases, unmatched) => {
  const text = reportText(report);

  it('times each file and test', async () => {
    const matched = await match(report, template);
    expect(matched).toMatchObject({ cases, unmatched });
    expect([matched.file('cart').failed, matched.file('tax').failed]).toEqual([true, false]);
    expect(matched.file('cart').durationMs).toBeGreaterThan(80);

    const units = matched.unitsOf('cart');
    expect(units.map((timing) => timing?.failed)).toEqual([
      false,
      false,
      false,
      true,
      undefined,
      unmatched ? undefined : false,
    ]);
    expect(CART.filter(({ waits }, index) => units[index] && units[index].durationMs < waits - 1)).toEqual([]);
  });

  it('reads the same with a BOM and CRLF', () => {
    expect(load(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(load(text));
  });

  it('reads the same amid console output', () => {
    const noisy = `\n> app@1.0.0 test\n> run\n\n{"stats":1}\n<div>\n${text}\nnpm error { code: 1 } <end>\n`;
    expect(load(noisy)).toEqual(load(text));
  });

  it.each([0.3, 0.6, 0.99])('is refused in one line when cut to %s', (share) => {
    const cut = () => load(text.slice(0, text.length * share));
    expect(cut).toThrow(InputError);
    expect(cut).toThrow(/^the timing report .* is not valid (JSON|XML): .*\.$/);
  });
});

it.each([
  ['vitest.json', 'vitest/*.test.mjs'],
  ['vitest-junit.xml', 'vitest/*.test.mjs'],
  ['jest.json', 'jest/*.test.js'],
  ['node-20.xml', 'node/*.test.js'],
])('%s marks a file that crashed on import as failed', async (report, template) => {
  expect((await match(report, template)).file('broken').failed).toBe(true);
});

it("takes a file's span from Jest, and the sum of its cases from JUnit", async () => {
  const { startTime, endTime } = JSON.parse(reportText('jest.json')).testResults.find(({ name }) =>
    name.includes('tax'),
  );
  expect((await match('jest.json', 'jest/*.test.js')).file('tax').durationMs).toBe(endTime - startTime);
  expect((await match('jest-junit.xml', 'jest/*.test.js')).file('tax').durationMs).toBe(27 + 6);
});

it("adds up Playwright's projects", async () => {
  expect((await match('playwright.json', 'e2e/*.spec.js')).unitsOf('tax')[0].durationMs).toBe(23 + 24);
});

it("gives Node's subtests to the test that holds them", async () => {
  expect((await match('node-20.xml', 'node/*.test.js')).unitsOf('sub')).toEqual([{ durationMs: 1.578, failed: false }]);
});

it('reads a report with many thousands of escaped characters', () => {
  const testcase = '<testcase name="a &gt; &quot;b&quot; &#xE9;" time="1"/>';
  const { groups } = load(`<testsuites><testsuite name="s">${testcase.repeat(20_000)}</testsuite></testsuites>`);
  expect(groups[0].cases.at(-1).fullNames).toContain('a > "b" é');
});

it('does not take a suite named after a module for a path', () => {
  const xml = '<testsuites><testsuite name="cart.js"><testcase classname="test" name="a"/></testsuite></testsuites>';
  expect(load(xml).groups[0].file).toBe(null);
});

it('reads a run without tests, and a report named twice once', () => {
  const { root } = makeRepo({ none: '<testsuites/>', some: reportText('jest.json') }, { git: false });
  expect(loadTimings([`${root}/none`, `${root}/some`, `${root}/./some`])).toEqual(loadTimings([`${root}/some`]));
});

it.each([
  ['', 'is empty'],
  ['3 passing', 'no known format'],
  ['null', 'no known format'],
  ['{"name": "app"}', 'no known format'],
  ['<html></html>', 'no known format'],
  ['{"testResults": [{"name": 1}]}', 'malformed at testResults.0.name'],
  ['<testsuite><testcase time="1,5"/></testsuite>', 'time="1,5", which is not a number'],
])('refuses %j', (text, cause) => {
  expect(() => load(text)).toThrow(cause);
});
