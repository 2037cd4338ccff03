/** Describes each class for the linker, which decides where its tests run. */

import { groupBy } from '../../shared/collections.js';
import type { TestClass } from '../../shared/facts.js';
import type { Node } from '../parse/tree.js';
import { TEARDOWN } from './blocks.js';
import type { ModuleSummary } from './definitions.js';
import { SETUP, type Skips } from './skips.js';
import { argumentsOf, decorated, isInLoop, ownerOf, ownNodes } from './syntax.js';
import type { TestModule } from './test-module.js';
import { isStatic } from './tests.js';

export function describeClasses(module: TestModule, skips: Skips, summary: ModuleSummary): TestClass[] {
  const { script, collection, marks } = module;
  const sites = groupBy(collection.sites, ({ fn }) => ownerOf(fn));
  const fixtures = groupBy(module.fixtures.all, ({ fn }) => ownerOf(fn));
  const describe = (cls: Node): TestClass => ({
    name: script.titleOf(cls),
    title: collection.fullNameOf(cls),
    bases: argumentsOf(cls).flatMap((base) => baseOf(base, module, summary) ?? []),
    members: [...script.scopes.declaredIn(cls).keys()],
    runs: collection.whenRun(cls),
    enabled: collection.isEnabled(cls),
    hasConstructor: collection.hasConstructor(cls),
    skipped: skips.isMarked(cls) ? 'inherited' : skips.skipsAllOf(cls) ? 'here' : undefined,
    cases: marks.casesOf(marks.around(cls)),
    tests: (sites.get(cls) ?? []).map((site) => ({
      start: decorated(site.fn).start,
      cases: isInLoop(site.fn) ? null : marks.casesOf(marks.on(site.fn)),
      skipped: skips.isMarked(site.fn) || (!site.doubtful && collection.isDeselected(site)),
      only: site.only,
    })),
    teardowns: [
      ...hooksOf(cls, module),
      ...(fixtures.get(cls) ?? []).flatMap(({ name, autouse, teardown }) =>
        autouse && teardown ? { name, ...script.source.span(teardown) } : [],
      ),
      ...marks.on(cls).flatMap(({ name, node }) => (name === 'usefixtures' ? script.source.span(node) : [])),
    ],
    ...script.source.span(decorated(cls)),
  });
  return script.nodes('class_definition').filter(isStatic).map(describe);
}

function baseOf(base: Node, module: TestModule, summary: ModuleSummary): TestClass['bases'][number] | undefined {
  const { script, classes, collection } = module;
  const local = classes.localClass(base);
  if (local) return { targets: [summary.define(local, script.titleOf(local))], isCase: false };
  const name = script.nameOf(base);
  const isCase = collection.namesTestCase(base);
  if (collection.mayBringTests(base)) return { targets: summary.importTargets(name), isCase };
  if (name.binding?.writes.length) return { targets: summary.localTargets(name.binding), isCase };
  const mayBeImported = !name.binding && script.scopes.wildcards.length > 0 && name.last !== 'object';
  return mayBeImported || isCase ? { targets: summary.unboundTargets(script.text(name.root)), isCase } : undefined;
}

/** Its teardown methods, and the clean-ups that its set-up methods add. */
function hooksOf(cls: Node, { script }: TestModule): TestClass['teardowns'] {
  const addsCleanup = (node: Node): boolean =>
    node.type === 'call' && /^add(?:Async|Class)?Cleanup$/.test(script.calleeOf(node).last);
  return [...script.scopes.declaredIn(cls).values()].flatMap(({ name, writes }) =>
    writes.flatMap(({ node }) => {
      if (TEARDOWN.test(name)) return { name, ...script.source.span(node) };
      return SETUP.test(name) ? ownNodes(node, addsCleanup).map((call) => script.source.span(call)) : [];
    }),
  );
}
