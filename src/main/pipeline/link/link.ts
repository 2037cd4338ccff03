/** Loads the test files and the modules that they lead to, and connects their imports. */

import { memoize } from '../../../shared/collections.js';
import type { Facts, Language } from '../../../shared/facts.js';
import type { Checkout } from '../../checkout/checkout.js';
import { isOfTestTool } from '../../checkout/packages.js';
import { findTestFiles, isTestSide } from '../../checkout/test-files.js';
import { languageOf } from '../../checkout/test-paths.js';
import { readText } from '../../checkout/text.js';
import { csharpRules } from './csharp.js';
import { linkInheritance } from './inheritance.js';
import { javascriptRules } from './javascript.js';
import { type LinkedFile, linkFile, type Unparsed } from './linked-file.js';
import { Module, NameIndex, reExports } from './module.js';
import { pythonRules } from './python.js';
import type { LinkRules } from './rules.js';
import { swiftRules } from './swift.js';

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
    const usesOwnStubs = module.facts.flaws.some(({ rule }) => rule === 'mock-tests-itself');
    module.testsMocks = usesOwnStubs && isOfTestTool(checkout, module.path);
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

const RULES: Record<Language, (checkout: Checkout) => LinkRules> = {
  javascript: javascriptRules,
  python: pythonRules,
  csharp: csharpRules,
  swift: swiftRules,
};

/** Builds each language's rules on first use. */
export function rulesFor(checkout: Checkout): (language: Language) => LinkRules {
  return memoize((language: Language) => RULES[language](checkout));
}

/** Null for a file that cannot be read. */
export type FactsOf = (path: string) => Promise<Facts | null>;

/** A module and the paths that it leads to. */
export interface Loaded {
  module: Module;
  imports: Map<string, string | undefined>;
  companions: readonly string[] | undefined;
  namesake: string | undefined;
}

/**
 * Reads the candidates and what they lead to, each once. Test-side modules bring in all that they
 * import; production modules only what they re-export. An unreadable file maps to null.
 */
export async function loadModules(
  checkout: Checkout,
  candidates: string[],
  factsOf: FactsOf,
): Promise<Map<string, Loaded | null>> {
  const rulesOf = rulesFor(checkout);
  const loaded = new Map<string, Loaded | null>();
  const isCandidate = new Set(candidates);
  const requested = new Set<readonly string[]>();

  async function load(path: string | undefined): Promise<void> {
    if (path === undefined || loaded.has(path) || !languageOf(path)) return;
    loaded.set(path, null);
    const facts = await factsOf(path);
    if (!facts) return;
    const rules = rulesOf(facts.language);
    const wanted = facts.testSide ? facts.imports : reExports(facts);
    const imports = new Map(wanted.map((specifier) => [specifier, rules.resolve(path, specifier)]));
    const imported = [...imports.values()].filter((each) => each !== undefined);
    const namesake = isCandidate.has(path) && facts.blocks.length > 0 ? rules.namesake(path, imported) : undefined;
    const companions = facts.testSide ? rules.companions?.(path) : undefined;
    loaded.set(path, { module: new Module(path, facts), imports, companions, namesake });

    const unseen = companions && !requested.has(companions) ? companions : [];
    requested.add(unseen);
    await Promise.all([...imported, namesake, ...unseen].map(load));
  }
  await Promise.all(candidates.map(load));
  return loaded;
}
