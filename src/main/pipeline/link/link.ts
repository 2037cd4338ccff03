import type { Checkout } from '../../checkout/checkout.js';
import { findTestFiles, isTestSide } from '../../checkout/test-files.js';
import { readText } from '../../checkout/text.js';
import { linkInheritance } from './inheritance.js';
import { type LinkedFile, linkFile } from './linked-file.js';
import { type FactsOf, loadModules } from './load-modules.js';
import type { Module } from './module.js';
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

  const modules = [...loaded.keys()].flatMap((path) => moduleAt(path) ?? []);
  linkInheritance(
    modules,
    candidates.flatMap((path) => moduleAt(path) ?? []),
  );

  return withInherited(checkout, candidates, modules).flatMap((path) => {
    const { module, namesake } = loaded.get(path) ?? {};
    const source = namesake === undefined ? undefined : (moduleAt(namesake) ?? unparsed(checkout, namesake));
    return module ? [linkFile(module, source)] : [];
  });
}

/** Adds the files that the runner does not load by themselves, and whose tests a candidate inherits or imports. */
function withInherited(checkout: Checkout, candidates: string[], modules: Module[]): string[] {
  const isCandidate = new Set(candidates);
  const others = modules
    .filter(({ path, hosts }) => hosts.length > 0 && !isCandidate.has(path) && path.startsWith(checkout.prefix))
    .map(({ path }) => path);
  if (others.length === 0) return candidates;
  // A file that is a candidate by default, and is none here, was left out by the user.
  const byDefault = new Set(findTestFiles(checkout).candidates);
  return [...candidates, ...others.filter((path) => !byDefault.has(path))].sort();
}

function unparsed(checkout: Checkout, path: string): Unparsed | undefined {
  const file = readText(checkout, path);
  return 'text' in file ? { path, lines: file.text.trimEnd().split('\n').length } : undefined;
}
