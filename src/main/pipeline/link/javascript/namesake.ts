import { posix } from 'node:path';
import type { Checkout } from '../../../checkout/checkout.js';
import { isTestSide } from '../../../checkout/test-files.js';

const EXTENSIONS = ['ts', 'tsx', 'js', 'jsx', 'mjs', 'cjs', 'mts', 'cts', 'svelte', 'vue', 'svelte.ts', 'svelte.js'];
const TEST_MARK = /(?:^|[._-])(?:test|spec|test-d|cy|e2e)$|^test[._-]/i;
const TEST_FOLDER = /(?<=^|\/)(?:__tests__|tests?|specs?)(?:\/(?:unit|integration))?\//i;

/** The module that a test file is named after: beside it, in the tree that mirrors its folder, or among its imports. */
export function findNamesake(test: string, imported: string[], checkout: Checkout): string | undefined {
  const { dir, name } = posix.parse(test);
  const stem = name.replace(TEST_MARK, '') || 'index';
  const folder = dir ? `${dir}/` : '';
  const folders = [folder, ...['', 'src/', 'lib/'].map((root) => folder.replace(TEST_FOLDER, root))];
  const isSource = (path: string): boolean => path !== test && !isTestSide(checkout, path);

  // `router.browser.test.ts` is about `router.ts` unless there is a `router.browser.ts`.
  for (const wanted of new Set([stem, stem.split('.')[0] as string])) {
    const near = folders
      .flatMap((each) => [`${each}${wanted}`, `${each}${wanted}/index`])
      .flatMap((base) => EXTENSIONS.map((extension) => `${base}.${extension}`))
      .filter((path) => checkout.files.has(path) && isSource(path));
    const named = imported.filter((path) => isSource(path) && moduleName(path) === wanted.toLowerCase());
    const found = near.find((path) => imported.includes(path)) ?? named[0] ?? near[0];
    if (found) return found;
  }
  return undefined;
}

function moduleName(path: string): string | undefined {
  const { dir, name, ext } = posix.parse(path);
  return EXTENSIONS.includes(ext.slice(1)) ? (name === 'index' ? posix.basename(dir) : name).toLowerCase() : undefined;
}
