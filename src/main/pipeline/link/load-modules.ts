import type { Facts } from '../../../shared/facts.js';
import type { Checkout } from '../../checkout/checkout.js';
import { languageOf } from '../../checkout/test-paths.js';
import { Module, reExports } from './module.js';
import { rulesFor } from './rules.js';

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
