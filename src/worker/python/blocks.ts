import type { Block } from '../facts.js';
import { escapePattern } from '../title-pattern.js';
import { ancestor, childOfType, find, type Node, type Range } from '../tree.js';
import type { Site } from './collection.js';
import { isTable } from './marks.js';
import type { ModuleSummary } from './module-summary.js';
import { SETUP, type Skips } from './skips.js';
import { argumentsOf, decorated, ownerOf, ownNodes } from './syntax.js';
import type { TestModule } from './test-module.js';

const TEARDOWN = /^(?:async)?[tT]ear[dD]own(?:Class|Module|_(?:method|class|module|function))?$/;

/** The tests, the classes around them, and their hooks. */
export function findBlocks(module: TestModule, skips: Skips, summary: ModuleSummary): Block[] {
  const { sites } = module.collection;
  const suites = new Map<Node, Set<Node>>();
  for (const { fn, runsIn } of sites) {
    for (let cls = ownerOf(fn); cls; cls = ownerOf(cls)) {
      suites.set(cls, new Set([...(suites.get(cls) ?? []), ...(cls === ownerOf(fn) ? runsIn : [cls])]));
    }
  }
  return [
    ...[...suites].map(([cls, runsAs]) => suiteBlock(cls, [...runsAs], module)),
    ...sites.map((site) => testBlock(site, module, skips, summary)),
    ...hookBlocks(module, (fn) => !ownerOf(fn) || suites.has(ownerOf(fn) as Node)),
  ];
}

function blockOf(kind: Block['kind'], definition: Node, { script }: TestModule, range?: Range): Block {
  const span = script.source.span(range ?? decorated(definition));
  const line = range ? span.line : script.source.lineAt(definition.start);
  return { ...span, line, kind, title: script.titleOf(definition), cases: 1, skipped: false, focused: false };
}

/** A runner reports an inherited test under the name of each class that it ran in. */
function suiteBlock(cls: Node, runsAs: Node[], module: TestModule): Block {
  const block = blockOf('suite', cls, module);
  if (runsAs.every((each) => each === cls)) return block;
  return {
    ...block,
    titlePattern: `(?:${runsAs.map((each) => escapePattern(module.script.titleOf(each))).join('|')})`,
  };
}

function testBlock(site: Site, module: TestModule, skips: Skips, summary: ModuleSummary): Block {
  const [target] = site.dependsOn ? summary.importTargets(module.script.nameOf(site.dependsOn)) : [];
  // pytest adds an id in brackets, which reports are read without; other libraries make a method of each row.
  const isRenamed = module.marks.on(site.fn).some((mark) => isTable(mark) && mark.name !== 'parametrize');
  return {
    ...blockOf('test', site.fn, module),
    titlePattern: isRenamed ? `${escapePattern(module.script.titleOf(site.fn))}_.*` : undefined,
    cases: casesOf(site, module),
    skipped: skips.skips(site),
    empty: !find(
      childOfType(site.fn, 'block') ?? site.fn,
      ({ type, children }) =>
        type === 'call' || type === 'assert_statement' || (type === 'assignment' && children[0]?.type === 'attribute'),
    ),
    via:
      target === undefined ? undefined : { target, presumed: site.runsIn.some((cls) => isNamedAsSuite(cls, module)) },
  };
}

/** `class OrderTests(Shop)` is a suite even where `Shop` cannot be found. */
function isNamedAsSuite(cls: Node, { script }: TestModule): boolean {
  return (
    /^Test|Tests?$|TestCase$/.test(script.titleOf(cls)) ||
    argumentsOf(cls).some((base) => /Test|Case$/.test(script.text(base)))
  );
}

function casesOf({ fn, runsIn }: Site, { marks }: TestModule): number | null {
  if (ancestor(fn, ({ type }) => type === 'for_statement')) return null;
  const counts = (runsIn.length > 0 ? runsIn : [undefined]).map((cls) =>
    marks.casesOf([...marks.on(fn), ...marks.around(cls)]),
  );
  return counts.reduce((sum, count) => (sum === null || count === null ? null : sum + count), 0);
}

function hookBlocks(module: TestModule, isInSuite: (fn: Node) => boolean): Block[] {
  const { script, fixtures } = module;
  const named = script
    .nodes('function_definition')
    .filter((fn) => isInSuite(fn) && !script.decorator(fn, /fixture$/))
    .flatMap((fn) => {
      if (SETUP.test(script.titleOf(fn))) return blockOf('setup', fn, module);
      return TEARDOWN.test(script.titleOf(fn)) ? blockOf('teardown', fn, module) : [];
    });
  const automatic = fixtures.all
    .filter(({ fn, autouse }) => autouse && isInSuite(fn))
    .map(({ fn }) => {
      const [handover] = ownNodes(fn, ({ type }) => type === 'yield');
      if (!handover) return blockOf('setup', fn, module);
      return blockOf('teardown', fn, module, { start: handover.start, end: fn.end });
    });
  return [...named, ...automatic];
}
