import { claimOf, claimsOf } from '../analysis/checks.js';
import type { View } from '../analysis/view.js';
import { find, type Node, unwrap } from '../parse/tree.js';
import { type AssertionCall, type Meaning, meaningOf } from './dialects.js';
import type { Name, Script } from './file.js';
import { isSoft } from './handlers.js';
import { findImplicitChecks, implicit, marker } from './implicit.js';
import { argumentsOf, callOf, expressionOf, isSplat, operatorOf, ownerOf, resultsOf } from './syntax.js';
import type { TestModule } from './test-module.js';

const TEST_LIBRARY = /test|^nose\b|compat/;
const EXPECTS_ERROR = /^(?:raises|warns|deprecated_call|RaisesGroup|RaisesExc)$/;
const SHOULD = /^(?:should(?:_not|nt)?|must)$/;
const SURE_PROPERTY = /^(?:ok|true|truthy|false|falsy|none|empty|callable)$/;
const CASE_NAME = /^(?:self|cls|t|tc|case|_?test\w*)$/;

export function findChecks(module: TestModule, view: View): AssertionCall[] {
  const { script } = module;
  return [
    ...script.nodes('assert_statement').flatMap((node) => assertCheck(node, view)),
    ...script.nodes('call').flatMap((node) => callCheck(node, module, view) ?? []),
    ...script.nodes('attribute').flatMap((node) => uncalledCheck(node, module) ?? []),
    ...script.nodes('expression_statement').flatMap((node) => shouldCheck(node, script) ?? []),
    ...script.nodes('assignment').flatMap((node) => typeCheck(node, module) ?? []),
    ...findImplicitChecks(module),
  ].sort((a, b) => a.node.start - b.node.start);
}

function assertCheck(node: Node, view: View): AssertionCall[] {
  const [condition] = node.children;
  if (!condition) return [];
  if (/^(?:False|0|None)$/.test(view.text(unwrap(condition)))) return [marker(node, 'assert')];
  return [{ node, matcher: 'assert', claims: claimsOf(condition, false, view) }];
}

/** `_: Schema = value` has no use but to have a type checker accept, or with `type: ignore` refuse, the value. */
function typeCheck(node: Node, module: TestModule): AssertionCall | undefined {
  const [name, type, value] = node.children;
  const isCheck = value && type?.type === 'type' && module.script.text(name) === '_' && module.isInTest(node);
  return isCheck ? { node, matcher: 'type annotation', claims: [], kind: 'type' } : undefined;
}

function callCheck(node: Node, module: TestModule, view: View): AssertionCall | undefined {
  const { script } = module;
  const callee = node.children[0];
  const name = script.calleeOf(node);
  const { qualified, last } = name;
  if (fails(name, module)) return { ...marker(node, script.source.quote(callee)), callee };
  if (EXPECTS_ERROR.test(last) && TEST_LIBRARY.test(qualified.slice(0, -last.length))) {
    return { node, callee, matcher: last, claims: [], kind: 'error' };
  }
  const meaning = isOwnFunction(name, module) ? undefined : meaningOf(last);
  if (meaning) return { ...matcherCheck(node, meaning, view), node, callee, matcher: last };
  const isCheck = isSoft(node, script) || isFluent(name) || isOfAssertionPackage(node, module);
  return isCheck ? { node, matcher: last, claims: [], kind: 'other' } : undefined;
}

/** A chain such as `value.should.equal(…)`. */
function isFluent({ steps }: Name): boolean {
  return steps.slice(0, -1).some((step) => SHOULD.test(step));
}

/** sure's `value.should.be.empty`, and `value | should.equal(…)` or `value |should| equal_to(…)`. */
function shouldCheck(statement: Node, script: Script): AssertionCall | undefined {
  const node = expressionOf(statement);
  const isShould = (each: Node): boolean => each.type === 'identifier' && SHOULD.test(script.text(each));
  const isProperty =
    node?.type === 'attribute' && isFluent(script.nameOf(node)) && SURE_PROPERTY.test(script.nameOf(node).last);
  const isPiped = node?.type === 'binary_operator' && operatorOf(node, script.source) === '|' && find(node, isShould);
  return isProperty || isPiped ? { node: statement, matcher: 'should', claims: [], kind: 'other' } : undefined;
}

function matcherCheck(node: Node, meaning: Meaning, view: View): Omit<AssertionCall, 'node' | 'matcher'> {
  const { operator, negated = false, kind, call } = meaning;
  const arity = operator === 'truth' || operator === 'null' ? 1 : 2;
  const operands = argumentsOf(node).slice(0, arity);
  const [first] = operands;
  if (!operator || !first || operands.length < arity || operands.some(isSplat)) {
    return { claims: [], kind: kind ?? 'other', call, negated };
  }
  if (operator !== 'truth') return { claims: [claimOf(operator, negated, first, operands[1], view)], kind };
  return { claims: claimsOf(first, negated, view), isMarker: first.type === (negated ? 'true' : 'false') };
}

/** A check that is named and not called: dropped if it stands alone, and otherwise handed to something that calls it. */
function uncalledCheck(node: Node, module: TestModule): AssertionCall | undefined {
  const holder = node.parent?.type ?? '';
  if (callOf(node) || !/^(?:expression_statement|argument_list|keyword_argument)$/.test(holder)) return undefined;
  const name = module.script.nameOf(node);
  const meaning = name.last.startsWith('assert') || name.steps.length === 1 ? meaningOf(name.last) : undefined;
  if (!meaning && !fails(name, module)) return undefined;
  if (holder !== 'expression_statement') return implicit(node, name.last);
  return { node, callee: node, matcher: name.last, claims: [], kind: meaning?.kind ?? 'other', call: meaning?.call };
}

/** The file's own function, whose body says what it does. */
function isOwnFunction(name: Name, { classes }: TestModule): boolean {
  if (name.steps.length === 0) return !name.qualified && name.binding?.writes[0]?.node.type === 'function_definition';
  const cls = name.steps.length === 1 ? classes.selfOf(name) : undefined;
  return cls !== undefined && classes.member(cls, name.last)?.type === 'function_definition';
}

function fails(name: Name, module: TestModule): boolean {
  const { qualified, last, steps, binding } = name;
  if (qualified) return last === 'fail' && TEST_LIBRARY.test(qualified);
  const receiver = steps.at(-2) ?? binding?.name ?? '';
  return last === 'fail' && steps.length > 0 && CASE_NAME.test(receiver) && !isOwnFunction(name, module);
}

// Calls that assert because of the package that they come from, whatever their names.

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
