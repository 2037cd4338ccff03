import type { Facts } from '../../worker/facts.js';
import type { Checkout } from '../checkout/checkout.js';
import { languageOf } from '../checkout/test-paths.js';
import { readText } from '../checkout/text.js';
import { type LinkedFile, linkFile } from './linked-file.js';
import { Module, reExports } from './module.js';
import { rulesFor } from './rules.js';
import type { Unparsed } from './sibling-source.js';

export type { LinkedFile } from './linked-file.js';

/** Null for a file that cannot be read. */
export type FactsOf = (path: string) => Promise<Facts | null>;

/**
 * Links each readable candidate to its helpers and its source. Test-side modules bring in all that they
 * import; production modules only what they re-export. `factsOf` is called once for each.
 */
export async function linkFiles(checkout: Checkout, candidates: string[], factsOf: FactsOf): Promise<LinkedFile[]> {
  const rules = rulesFor(checkout);
  const modules = new Map<string, Module>();
  const imports = new Map<Module, [specifier: string, path: string | undefined][]>();
  const namesakes = new Map<string, string | undefined>();
  const isCandidate = new Set(candidates);
  const requested = new Set<string>();

  async function load(path: string | undefined): Promise<void> {
    if (path === undefined || requested.has(path) || !languageOf(path)) return;
    requested.add(path);
    const facts = await factsOf(path);
    if (!facts) return;
    const module = new Module(path, facts);
    const { resolve, namesake } = rules(facts.language);
    const wanted = facts.testSide ? facts.imports : reExports(facts);
    const paths = wanted.map((specifier) => resolve(path, specifier));
    modules.set(path, module);
    imports.set(
      module,
      wanted.map((specifier, index) => [specifier, paths[index]]),
    );
    if (isCandidate.has(path) && facts.blocks.length > 0) {
      namesakes.set(
        path,
        namesake(
          path,
          paths.filter((each) => each !== undefined),
        ),
      );
    }
    await Promise.all([...paths, namesakes.get(path)].map(load));
  }
  await Promise.all(candidates.map(load));

  for (const [module, edges] of imports) {
    for (const [specifier, path] of edges) {
      const imported = path === undefined ? undefined : modules.get(path);
      if (imported) module.imports.set(specifier, imported);
    }
  }
  return candidates.flatMap((path) => {
    const module = modules.get(path);
    const namesake = namesakes.get(path);
    return module
      ? [linkFile(module, namesake ? (modules.get(namesake) ?? unparsed(checkout, namesake)) : undefined)]
      : [];
  });
}

function unparsed(checkout: Checkout, path: string): Unparsed | undefined {
  const file = readText(checkout, path);
  return 'text' in file ? { path, lines: file.text.trimEnd().split('\n').length } : undefined;
}
