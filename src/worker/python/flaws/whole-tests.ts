/** Tests that never run, or that run nothing but their own mocks. */
import type { Flaw } from '../../facts.js';
import { ancestor, childOfType, contains, find, type Node } from '../../tree.js';
import type { Check } from '../checks.js';
import { overwriterOf } from '../collection.js';
import { isTable } from '../marks.js';
import { isMock, mockFunctionOf } from '../mocks.js';
import { argumentsOf, attributeOf, bodyOf, decorated, isFiller, isFunction, ownerOf } from '../syntax.js';
import type { TestModule } from '../test-module.js';
import { flawAt, quoted } from './context.js';

export function findNeverRun(module: TestModule): Flaw[] {
  const { script, collection } = module;
  const tests = collection.sites.flatMap(({ fn }) => {
    const detail = whyNeverRun(fn, module);
    return detail ? flawAt(fn, 'never-runs', 'test', detail, script) : [];
  });
  const suites = script
    .nodes('class_definition')
    .filter((cls) => collection.sites.length > 0 && isEmptySuite(cls, module))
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

function isEmptySuite(cls: Node, { script }: TestModule): boolean {
  const name = script.titleOf(cls);
  if (!/^Test[A-Z]/.test(name) || /Base|Case|Mixin/.test(name) || ownerOf(cls) || decorated(cls) !== cls) return false;
  const inheritsNothing = argumentsOf(cls).every((base) => script.nameOf(base).qualified === 'unittest.TestCase');
  return inheritsNothing && bodyOf(cls).every(isFiller) && !script.isUsed(cls);
}

export function findMockOnly(module: TestModule, checks: Check[]): Flaw[] {
  const { script, collection } = module;
  if (!/mock/i.test(script.source.text)) return [];
  const callees = new Set(checks.map(({ callee }) => callee));
  return collection.sites.flatMap(({ fn }) => {
    const body = childOfType(fn, 'block') ?? fn;
    const isAct = (node: Node): boolean =>
      node.type === 'call' && !callees.has(node.children[0]) && isCallOfMock(node, module);
    const isForeign = (node: Node): boolean => script.isRead(node) && !isInert(node, fn, callees, module);
    // A fixture that the test only names is there to run something.
    const takesFixture = [...script.scopes.declaredIn(fn).values()].some(
      (binding) => binding.parameter !== undefined && binding.name !== 'self' && script.usesOf(binding).length === 0,
    );
    const act = !takesFixture && !find(body, isForeign) && find(body, isAct);
    if (!act || !checks.some(({ node }) => contains(body, node))) return [];
    return flawAt(
      fn,
      'mock-tests-itself',
      'test',
      `${quoted(act, script)} calls a mock, and the test runs nothing else`,
      script,
    );
  });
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
  if (binding.parameter !== undefined)
    return (
      binding.scope === test && isMock(identifier, module) && module.fixtures.named(binding.name, test).length === 0
    );
  return binding.imports.length === 0 && isFunction(binding.scope);
}

/** The class that a mock only takes its shape from. */
function isSpec(identifier: Node, { script }: TestModule): boolean {
  const call = ancestor(identifier, ({ type }) => type === 'call');
  if (!call || !/Mock$|^create_autospec$/.test(mockFunctionOf(script.calleeOf(call)))) return false;
  const spec = script.argument(call, 0, 'spec') ?? script.keyword(call, 'spec_set');
  return spec !== undefined && contains(spec, identifier);
}
