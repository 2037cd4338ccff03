/** Tests that run nothing but their own mocks. */
import type { Flaw } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import type { View } from '../analysis/view.js';
import { flawAt } from '../flaws/context.js';
import { ancestor, childOfType, find, type Node } from '../parse/tree.js';
import type { AssertionCall } from './checks.js';
import { isMock, mockFunctionOf } from './mocks.js';
import { attributeOf, isFunction } from './syntax.js';
import type { TestModule } from './test-module.js';

export function findOnlyMocks(module: TestModule, checks: AssertionCall[], view: View): Flaw[] {
  const { script, collection } = module;
  if (!/mock/i.test(script.source.text)) return [];
  const callees = new Set(checks.map(({ callee }) => callee));
  const isAct = (node: Node): boolean =>
    node.type === 'call' && !callees.has(node.children[0]) && isCallOfMock(node, module);
  return collection.sites.flatMap(({ fn }) => {
    const body = childOfType(fn, 'block') ?? fn;
    const isForeign = (node: Node): boolean => script.isRead(node) && !isInert(node, fn, callees, module);
    const act = !namesFixture(fn, module) && !find(body, isForeign) && find(body, isAct);
    const own = act ? checks.filter(({ node }) => contains(body, node)) : [];
    // A mock that is expected to refuse a call does so by the signature of the real code.
    if (!act || own.length === 0 || own.some(({ kind }) => kind === 'error')) return [];
    const detail = `${view.quote(act)} calls a mock, and the test runs nothing else`;
    return flawAt(fn, 'mock-tests-itself', 'test', detail, view);
  });
}

/** A fixture that a test names and never uses is there to run something. */
function namesFixture(test: Node, { script }: TestModule): boolean {
  return [...script.scopes.declaredIn(test).values()].some(
    (binding) => binding.parameter !== undefined && binding.name !== 'self' && script.usesOf(binding).length === 0,
  );
}

function isCallOfMock(call: Node, module: TestModule): boolean {
  const callee = module.script.calleeOf(call);
  return (
    !mockFunctionOf(callee) && !/^(?:reset_mock|configure_mock|start|stop)$/.test(callee.last) && isMock(call, module)
  );
}

/** A name that brings no production code into the test. */
function isInert(identifier: Node, test: Node, callees: Set<Node | undefined>, module: TestModule): boolean {
  const { script } = module;
  const chain = attributeOf(identifier) ?? identifier;
  const name = script.nameOf(chain);
  const binding = script.scopes.lookUp(identifier);
  if (mockFunctionOf(name) || /^(?:pytest|unittest)\b/.test(name.qualified) || isSpec(identifier, module)) return true;
  if (!binding) return script.scopes.wildcards.length === 0 && !/^(?:eval|exec|__import__)$/.test(name.qualified);
  if (binding.name === 'self') return callees.has(chain);
  // A mock that is made elsewhere may have been used elsewhere, so only the test's own count.
  if (binding.parameter !== undefined) {
    return (
      binding.scope === test && isMock(identifier, module) && module.fixtures.named(binding.name, test).length === 0
    );
  }
  return binding.imports.length === 0 && isFunction(binding.scope);
}

/** The class that a mock only takes its shape from. */
function isSpec(identifier: Node, { script }: TestModule): boolean {
  const call = ancestor(identifier, ({ type }) => type === 'call');
  if (!call || !/Mock$|^create_autospec$/.test(mockFunctionOf(script.calleeOf(call)))) return false;
  const spec = script.argument(call, 0, 'spec') ?? script.keyword(call, 'spec_set');
  return spec !== undefined && contains(spec, identifier);
}
