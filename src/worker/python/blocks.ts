import type { Block } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';
import { escapePattern } from '../../shared/title-pattern.js';
import { childOfType, find, type Node } from '../parse/tree.js';
import type { ModuleSummary } from './definitions.js';
import { isTable } from './marks.js';
import { SETUP, type Skips } from './skips.js';
import { decorated, isInLoop, ownerOf } from './syntax.js';
import type { TestModule } from './test-module.js';
import type { Site } from './tests.js';

export const TEARDOWN = /^(?:async)?[tT]ear[dD]own(?:Class|Module|_(?:method|class|module|function))?$/;

/** The tests, the classes around them, and their hooks. */
export function findBlocks(module: TestModule, skips: Skips, summary: ModuleSummary): Block[] {
  const { sites } = module.collection;
  const suites = new Set<Node>();
  for (const { fn } of sites) for (let cls = ownerOf(fn); cls; cls = ownerOf(cls)) suites.add(cls);
  return [
    ...[...suites].map((cls) => blockOf('suite', cls, module)),
    ...sites.map((site) => testBlock(site, module, skips, summary)),
    ...hookBlocks(module, (fn) => !ownerOf(fn) || suites.has(ownerOf(fn) as Node)),
  ];
}

function blockOf(kind: Block['kind'], definition: Node, { script }: TestModule, range?: Range): Block {
  const span = script.source.span(range ?? decorated(definition));
  const line = range ? span.line : script.source.lineAt(definition.start);
  return { ...span, line, kind, title: script.titleOf(definition), cases: 1, skipped: false, focused: false };
}

function testBlock(site: Site, module: TestModule, skips: Skips, summary: ModuleSummary): Block {
  // pytest adds an id in brackets, which reports are read without; other libraries make a method of each row.
  const isRenamed = module.marks.on(site.fn).some((mark) => isTable(mark) && mark.name !== 'parametrize');
  return {
    ...blockOf('test', site.fn, module),
    titlePattern: isRenamed ? `${escapePattern(module.script.titleOf(site.fn))}_.*` : undefined,
    cases: casesOf(site, module),
    skipped: skips.skips(site) || module.collection.isDeselected(site),
    empty: !find(
      childOfType(site.fn, 'block') ?? site.fn,
      ({ type, children }) =>
        type === 'call' ||
        /^(?:assert|import|import_from)_statement$/.test(type) ||
        (type === 'assignment' && children[0]?.type === 'attribute'),
    ),
    via: site.doubtful ? doubtOf(site, module, summary) : undefined,
  };
}

/** Leaves the decision to the linker, by way of the class that holds the test, or else the function itself. */
function doubtOf({ fn, runsIn }: Site, { script, collection }: TestModule, summary: ModuleSummary): Block['via'] {
  const holder = ownerOf(fn) ?? fn;
  const isLikely = (cls: Node) =>
    collection.whenRun(cls) !== 'never' && collection.isNamedAsSuite(cls) && collection.importedBaseOf(cls);
  return { target: summary.define(holder, script.titleOf(holder)), presumed: runsIn.some(isLikely) };
}

function casesOf({ fn, runsIn }: Site, { marks }: TestModule): number | null {
  if (isInLoop(fn)) return null;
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
    .map(({ fn, teardown }) => blockOf(teardown ? 'teardown' : 'setup', fn, module, teardown));
  return [...named, ...automatic];
}
