/** Tests and suites that the runner has nothing to do for. */
import type { Flaw } from '../../../shared/facts.js';
import { flawAt, quoted } from '../../flaws/flaw.js';
import type { Node } from '../../parse/tree.js';
import { isTable } from '../marks.js';
import type { Script } from '../script.js';
import { argumentsOf, bodyOf, decorated, isFiller, ownerOf } from '../syntax.js';
import type { TestModule } from '../test-module.js';

export function findNeverRun(module: TestModule): Flaw[] {
  const { script, collection } = module;
  const tests = collection.sites.flatMap(({ fn }) => {
    const detail = whyNeverRun(fn, module);
    return detail ? flawAt(fn, 'never-runs', 'test', detail, script) : [];
  });
  const hasTests = collection.sites.some(({ doubtful }) => !doubtful);
  const suites = script
    .nodes('class_definition')
    .filter((cls) => hasTests && isEmptySuite(cls, module))
    .map((cls) => flawAt(cls, 'never-runs', 'nothing', `\`${script.titleOf(cls)}\` has no tests`, script));
  return [...tests, ...suites];
}

function whyNeverRun(fn: Node, { script, marks, classes }: TestModule): string | undefined {
  const table = marks.on(fn).find((mark) => isTable(mark) && marks.rowsOf(mark) === 0);
  if (table) return `the table of ${quoted(table.node, script)} is empty`;
  const cls = ownerOf(fn);
  for (const definition of cls && classes.heirsOf(cls).length === 1 ? [fn, cls] : [fn]) {
    const later = overwriterOf(definition, script);
    if (later) return `\`${script.titleOf(definition)}\` is defined again on line ${script.source.lineAt(later.start)}`;
  }
  return undefined;
}

/** The later definition beside this one that takes its name before anything has used it. */
function overwriterOf(definition: Node, script: Script): Node | undefined {
  const binding = script.scopes.declaredIn(ownerOf(definition) ?? script.root).get(script.titleOf(definition));
  const later = binding?.writes
    .map(({ node }) => node)
    .find((node) => node.start > definition.start && decorated(node).parent === decorated(definition).parent);
  if (!binding || !later) return undefined;
  return script.usesOf(binding).some(({ start }) => start >= definition.end && start < later.end) ? undefined : later;
}

function isEmptySuite(cls: Node, { script, collection }: TestModule): boolean {
  const name = script.titleOf(cls);
  if (!/^Test[A-Z]/.test(name) || /Base|Case|Mixin/.test(name) || cls.parent !== script.root) return false;
  const inheritsNothing = argumentsOf(cls).every((base) => script.nameOf(base).qualified === 'unittest.TestCase');
  const isSuite = collection.whenRun(cls) === 'named' || collection.isTestCase(cls);
  return isSuite && inheritsNothing && bodyOf(cls).every(isFiller) && !script.isUsed(cls);
}
