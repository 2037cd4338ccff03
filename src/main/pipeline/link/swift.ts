/** How Swift files find each other: through their targets, since an import names a whole module. */

import { posix } from 'node:path';
import { groupBy } from '../../../shared/collections.js';
import type { Checkout } from '../../checkout/checkout.js';
import { targetsAround } from '../../checkout/runners/swift-package.js';
import { isTestSide } from '../../checkout/test-files.js';
import type { LinkRules } from './rules.js';

/** An import names a whole module, so helpers are found among a file's companions instead. */
export function swiftRules(checkout: Checkout): LinkRules {
  const files = [...checkout.files].filter((path) => path.endsWith('.swift'));
  const shared = new Set(files.filter(isSharedHelper));
  const byTarget = new Map<string, string[]>();

  function companions(from: string): string[] {
    const target = targetsAround(checkout, from).find((each) => each.compiles(from))?.folder ?? targetOf(from);
    const found = byTarget.get(target) ?? files.filter((path) => path.startsWith(target) || shared.has(path));
    byTarget.set(target, found);
    return found;
  }
  const sources = files.filter(
    (path) => !isTestSide(checkout, path) && !targetsAround(checkout, path).some((each) => each.compiles(path)),
  );
  return { resolve: () => undefined, namesake: namesakeFinder(sources), companions };
}

/** SwiftPM's `Tests/CartTests/` and Xcode's `ShopTests/`; a folder called just `Tests` may hold several targets. */
const TEST_TARGET = /^(?:.*?\/)??[^/]+Tests\//;
const TEST_ROOT = /^(?:.*?\/)??Tests?\//i;
/** `Tests/Support/`, `Sources/ShopTestHelpers/`, `Sources/XCTShop/`. */
const SHARED = /Test|Mock|(?:^|\/)(?:XCT|tests?\/)/;

/** The folder of the target that a test-side file is compiled in, as far as its path tells. It ends in a slash. */
export function targetOf(path: string): string {
  const folder = posix.dirname(path);
  return (TEST_TARGET.exec(path) ?? TEST_ROOT.exec(path))?.[0] ?? (folder === '.' ? '' : `${folder}/`);
}

/** Whether any test target may import the file. Test targets do not import each other, and no one compiles a tutorial. */
export function isSharedHelper(path: string): boolean {
  return !TEST_TARGET.test(path) && !path.includes('.docc/') && SHARED.test(`${posix.dirname(path)}/`);
}

const TEST_MARK = /[_-]?(?:Test|Spec|TestCase)s?(?:[+_].*)?$/;
const LAST_WORD = /(?<=.)[+_]?(?:[A-Z][a-z\d]+|(?<![A-Z])[A-Z]+\d*)$/;

/** Finds the source that a test is named after, wherever it lies: by the whole name, then without its last word. */
export function namesakeFinder(sources: string[]): (test: string) => string | undefined {
  const byName = groupBy(sources, (path) => posix.basename(path, '.swift'));
  // A manifest is no source, though `PackageTests` is named like one.
  byName.set('Package', byName.get('Package')?.filter((path) => path.includes('Sources/')) ?? []);

  return (test) => {
    const stem = posix.basename(test, '.swift').replace(TEST_MARK, '');
    const namesakes = [stem, stem.replace(LAST_WORD, '')]
      .map((name) => byName.get(name) ?? [])
      .find(({ length }) => length > 0);
    return namesakes?.filter((path) => path !== test).sort((a, b) => closeness(b, test) - closeness(a, test))[0];
  };
}

/** Being in the same package counts most, and then being in the module that the test target is named after. */
function closeness(source: string, test: string): number {
  const folders = source.split('/');
  const shared = test.split('/').findIndex((folder, depth) => folder !== folders[depth]);
  const module = posix.basename(targetOf(test)).replace(/(?:Unit|Integration|UI)?Tests$/, '');
  return shared * 2 + Number(folders.includes(module));
}
