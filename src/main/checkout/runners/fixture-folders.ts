/** In a compiled language, a folder of fixtures holds either more of its test project or whole sample projects. */
import { type Checkout, shownPath } from '../checkout.js';
import { isInFixtures } from '../test-paths.js';

const FIXTURES = /(?<=^|\/)(?:fixtures|test_?data|__fixtures__)\//i;

/** Whether a project file lies in a folder of fixtures below the root, and so is the input of other tests. */
export function isSampleProject(checkout: Checkout, manifest: string): boolean {
  const shown = shownPath(checkout, manifest);
  const at = shown.search(FIXTURES);
  return isInFixtures(shown) || (at >= 0 && /Tests?\//.test(shown.slice(0, at)));
}

/**
 * The folder, with its slash, that holds the fixtures folder that a file lies in. Undefined if there is none, or if the
 * fixtures have a test folder of their own, as a sample project does.
 */
export function folderAboveFixtures(checkout: Checkout, path: string): string | undefined {
  const shown = shownPath(checkout, path);
  const at = shown.search(FIXTURES);
  if (at < 0 || /(?:Tests|\/tests?)\//.test(shown.slice(at))) return undefined;
  return checkout.prefix + shown.slice(0, at);
}
