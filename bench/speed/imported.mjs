import { join } from 'node:path';
import { extractFacts } from '../../dist/index.js';
import { openCheckout } from '../../dist/main/checkout/checkout.js';
import { readText } from '../../dist/main/checkout/text.js';
import { ImportResolver } from '../../dist/main/pipeline/link/javascript.js';

/** The absolute paths of a repository's `tests` and of the modules that they import, directly or not. */
export async function withImported(root, tests) {
  const checkout = await openCheckout(root);
  const resolver = new ImportResolver(checkout);
  const found = new Set(tests);
  for (const file of found) {
    const { text = '' } = readText(checkout, file);
    for (const specifier of extractFacts(file, text, { testSide: false, ast: false }).imports) {
      const imported = resolver.resolve(file, specifier);
      if (imported && /\.[cm]?[jt]sx?$/.test(imported)) found.add(imported);
    }
  }
  return [...found].map((file) => join(root, file));
}
