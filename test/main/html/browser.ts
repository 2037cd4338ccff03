import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const ON_PATH = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));

export const CHROMIUM = process.env.USELESS_CHROMIUM || ON_PATH.find((path) => existsSync(path));

if (!CHROMIUM) process.stderr.write('Skipping the browser tests: put chromium on PATH, or set USELESS_CHROMIUM.\n');

let browser: Browser | undefined;

afterAll(() => browser?.close());

/** Opens a saved page. The test fails if the page logs, throws, opens a dialog or asks for anything else. */
export async function open(path, { fragment = '', ...options } = {}) {
  browser ??= await chromium.launch({ executablePath: CHROMIUM });
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 900 }, ...options });
  page.setDefaultTimeout(100_000);
  const url = pathToFileURL(path).href;
  const noise: string[] = [];
  page.on('console', (message) => noise.push(message.text()));
  page.on('pageerror', (error) => noise.push(error.message));
  page.on('dialog', (dialog) => noise.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on('request', (request) => request.url().split('#')[0] !== url && noise.push(`request: ${request.url()}`));
  onTestFinished(async () => {
    await page.close();
    expect(noise).toEqual([]);
  });
  await page.goto(url + fragment);
  await page.waitForSelector('h1');
  return page;
}

/** Whether the first match is what a reader sees at its own position: not scrolled away, clipped or under the header. */
export function isInSight(page, selector) {
  return page
    .locator(selector)
    .first()
    .evaluate((element) => {
      const { left, top } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(left + 5, top + 5));
    });
}

/** The texts of what a selector finds in a table's own rows. */
export function cells(page, label, selector) {
  return page.locator(`table[aria-label="${label}"] > tbody > tr:not(.opened) ${selector}`).allTextContents();
}
