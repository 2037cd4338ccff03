import { posix } from 'node:path';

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
