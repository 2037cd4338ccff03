import type { Checkout } from '../../../checkout/checkout.js';
import { targetsAround } from '../../../checkout/runners/swift-package.js';
import { isTestSide } from '../../../checkout/test-files.js';
import type { LinkRules } from '../rules.js';
import { namesakeFinder } from './namesake.js';
import { isSharedHelper, targetOf } from './targets.js';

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
