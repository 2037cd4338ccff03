/** The code that runs after a test although no suite around it says so. */
import type { Span } from '../../../shared/facts.js';
import { contains } from '../../../shared/ranges.js';
import { importedBy } from '../link/inheritance.js';
import type { LinkedClass, Module } from '../link/module.js';
import { within } from '../link/reach.js';
import type { LinkedBlock } from '../link/test-sites.js';

export interface Teardown {
  module: Module;
  span: Span;
}

const ofHosts = new WeakMap<Module, Teardown[]>();

/** The teardowns of each class that the test runs in, with its bases, and of each file that it runs in. */
export function sharedTeardownsOf(module: Module, { block }: LinkedBlock): Teardown[] {
  const runs = module.runs.get(block) ?? [{ lineage: [], hosts: [module] }];
  return runs.flatMap(({ lineage, hosts }) => [...teardownsOfClasses(lineage), ...hosts.flatMap(teardownsOfHost)]);
}

function teardownsOfClasses(lineage: LinkedClass[]): Teardown[] {
  const hidden = new Set<string | undefined>();
  return lineage.flatMap(({ module, facts }) => {
    const own = facts.teardowns.filter(({ name }) => !hidden.has(name));
    const { references, targets } = module.facts;
    const callsInherited = (span: Span, name: string): boolean =>
      within(references, span).some(({ target }) => targets[target]?.name === name);
    for (const name of facts.members) hidden.add(name);
    for (const span of own) if (span.name && callsInherited(span, span.name)) hidden.delete(span.name);
    return own.map((span) => ({ module, span }));
  });
}

function teardownsOfHost(host: Module): Teardown[] {
  if (!ofHosts.has(host)) {
    const offeredBy = (module: Module) => (module.facts.sharedTeardowns ?? []).map((span) => ({ module, span }));
    const imported = host.facts.collectsImports ? importedBy(host) : [];
    ofHosts.set(host, [
      ...[host, ...(host.companions?.modules ?? [])].flatMap(offeredBy),
      ...imported.flatMap(({ module, definition }) =>
        offeredBy(module).filter(({ span }) => contains(definition, span)),
      ),
    ]);
  }
  return ofHosts.get(host) as Teardown[];
}
