/** Calls that assert because of the package that they come from, whatever their names. */
import type { Node } from '../parse/tree.js';
import type { Name } from './file.js';
import { ownerOf, resultsOf } from './syntax.js';
import type { TestModule } from './test-module.js';

const PACKAGE =
  /(?:^|[._])(?:assertions?|asserts|assertpy)\.|^(?:expects|hamcrest|sure|grappa|ensure|truth|robber|preggy)\.|^testfixtures\.(?:compare|Should\w+)$/;
/** What such a package offers beside assertions: ways to make the subject, and to read it. */
const ONLY_READS = /^(?:from|find|to|get|set|register)_|^(?:register|enable|described_as|[A-Z]\w*)$/;
/** Names that only the AWS CDK has. A template often comes from a fixture in another file. */
const OF_TEMPLATE =
  /^(?:has_resource_properties|resource_(?:properties_)?count_is|all_resources_properties|template_matches)$/;
const OF_CDK = /^(?:has_(?:resource|output|mapping|condition|parameter|(?:no_)?(?:error|warning|info))|all_resources)$/;
const MAX_STEPS = 4;

/** A statement that calls a function of an assertion package, or a method of what such a function made. */
export function isOfAssertionPackage(call: Node, module: TestModule): boolean {
  const { script } = module;
  const callee = script.calleeOf(call);
  if (/^testfixtures\.Should\w+$/.test(callee.qualified)) return true;
  if (call.parent?.type !== 'expression_statement' || ONLY_READS.test(callee.last)) return false;
  if (OF_TEMPLATE.test(callee.last)) return true;
  if (OF_CDK.test(callee.last) && /template|annotations/i.test(script.text(call.children[0]))) return true;
  return comesFromPackage(callee, module, MAX_STEPS);
}

function comesFromPackage(name: Name, module: TestModule, steps: number): boolean {
  const { qualified, binding } = name;
  // A module of the project's own is followed by the linker, and its functions say what they do.
  if (qualified) return PACKAGE.test(qualified) && !/^(?:\.|tests?\.)/.test(qualified);
  if (!binding || steps === 0) return false;
  return valuesOf(name, module)
    .flatMap((value) => (value.type === 'function_definition' ? resultsOf(value).slice(-1) : value))
    .some((value) => comesFromPackage(module.script.nameOf(value), module, steps - 1));
}

/** What the start of a chain may hold: a variable's value, a field of `self`, or a fixture. */
function valuesOf(name: Name, { classes, fixtures }: TestModule): Node[] {
  const { binding, steps, root } = name;
  const cls = classes.selfOf(name);
  if (cls) return classes.valuesOf(cls, steps[0] ?? '').slice(-1);
  if (binding?.parameter !== undefined) return fixtures.named(binding.name, ownerOf(root) ?? root);
  return binding?.writes.slice(-1).map(({ node }) => node) ?? [];
}
