import type { Checkout } from '../checkout/checkout.js';
import { isTestSide } from '../checkout/test-files.js';
import { readText } from '../checkout/text.js';
import { type LinkedFile, linkFile } from './linked-file.js';
import { type FactsOf, loadModules } from './load-modules.js';
import { NameIndex } from './name-index.js';
import type { Unparsed } from './sibling-source.js';

export type { LinkedFile } from './linked-file.js';

/** Links each readable candidate to its helpers and its source. */
export async function linkFiles(checkout: Checkout, candidates: string[], factsOf: FactsOf): Promise<LinkedFile[]> {
  const loaded = await loadModules(checkout, candidates, factsOf);
  const moduleAt = (path: string | undefined) => (path === undefined ? undefined : loaded.get(path)?.module);
  const isLost = (path: string | undefined) =>
    path !== undefined && loaded.get(path) === null && isTestSide(checkout, path);
  const indexes = new Map<readonly string[], { index: NameIndex; lacksFile: boolean }>();

  for (const { module, imports, companions } of [...loaded.values()].filter((entry) => entry !== null)) {
    for (const [specifier, path] of imports) {
      const imported = moduleAt(path);
      if (imported) module.imports.set(specifier, imported);
      module.lacksHelper ||= isLost(path);
    }
    if (!companions) continue;
    const shared = indexes.get(companions) ?? {
      index: new NameIndex(companions.flatMap((path) => moduleAt(path) ?? [])),
      lacksFile: companions.some(isLost),
    };
    indexes.set(companions, shared);
    module.companions = shared.index;
    module.lacksHelper ||= shared.lacksFile;
  }

  return candidates.flatMap((path) => {
    const { module, namesake } = loaded.get(path) ?? {};
    const source = namesake === undefined ? undefined : (moduleAt(namesake) ?? unparsed(checkout, namesake));
    return module ? [linkFile(module, source)] : [];
  });
}

function unparsed(checkout: Checkout, path: string): Unparsed | undefined {
  const file = readText(checkout, path);
  return 'text' in file ? { path, lines: file.text.trimEnd().split('\n').length } : undefined;
}
