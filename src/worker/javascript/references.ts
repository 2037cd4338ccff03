/** The methods that a test-side file defines and the names that it uses, which let the linker follow helpers. */

import { groupBy, memoize } from '../../shared/collections.js';
import type { TargetId } from '../../shared/facts.js';
import { contains, firstFrom } from '../../shared/ranges.js';
import { ancestor, type Node } from '../parse/tree.js';
import type { ModuleSummary } from './definitions.js';
import type { Script } from './file.js';
import { definedCommands } from './libraries.js';
import type { TestRegistry } from './registrar.js';
import type { Binding } from './scope.js';
import { callOf, isFunction, keyOf, memberOf, unwrap, wrapped } from './syntax.js';
import type { Site } from './tests.js';

/** These run without being named. */
const UNNAMED_METHOD = /^(?:constructor$|\[|then$|toString$|toJSON$)/;
/** What a wrapper or a runner hands to a suite, as opposed to the suite's own callbacks. */
const RUNNER_NAME = /^(?:it|test|describe|expect|assert|done|t)$/;
/** Up to this many values of a variable, or uses of it in one function, each use refers to every value. */
const MAX_PAIRED = 32;
/** Beyond that, a use refers to this many of the values that are written last before it. */
const LATEST_VALUES = 4;

/** Returns the places where a test runs a callback that this file cannot see, and which may well assert. */
export function recordUses(script: Script, summary: ModuleSummary, sites: Site[], registry: TestRegistry): Node[] {
  const { symbols } = script;
  const method = (name: string): TargetId => symbols.target({ kind: 'method', name });
  const unseen: Node[] = [];
  const suites = new Set(sites.map(({ call }) => ancestor(call.node, isFunction)));
  const valuesAt = valuesInSight(registry);
  const narrow = narrowing();
  defineMethods(script, summary);
  // `test(spec.name, spec.run)` on a parameter.
  for (const { kind, given, body } of sites) {
    const isHandedIn = given?.type === 'member_expression' && script.nameOf(given).from === 'parameter';
    if (kind === 'test' && !body && isHandedIn) unseen.push(given);
  }

  for (const node of [...script.nodes('identifier'), ...script.nodes('shorthand_property_identifier')]) {
    if (node.parent?.type.startsWith('import_') || node.parent?.type === 'namespace_import') continue;
    const binding = script.scopes.lookUp(node);
    const member = memberOf(node);
    const isCallee = callOf(node) !== undefined;
    // A variable or parameter that is called may hold a method of its name, as after destructuring.
    if (
      isCallee &&
      binding &&
      binding.kind !== 'import' &&
      !script.functionOf(node) &&
      script.nameOf(node).from !== 'import'
    ) {
      if (!RUNNER_NAME.test(binding.name)) symbols.use(node.start, method(binding.name), true);
    }
    if (binding?.kind === 'parameter' && isRunByTest(node, binding, script, registry)) {
      const given = argumentsFor(binding, script);
      // The callback of a test wrapper is seen where the wrapper is called.
      const isSeen = given !== undefined || registry.wrappers.get(binding.scope)?.kind === 'test';
      if (!isSeen && (isCallee || isTestBody(node, script))) unseen.push(node);
      for (const value of given ?? []) symbols.use(node.start, summary.define(value, binding.name), isCallee);
    }
    const home = binding?.values.length ? ancestor(node, isFunction) : undefined;
    // A function's own variables are reached with it. Those of a suite are reached one by one, from its tests.
    if (home && binding && contains(home, binding.scope) && !suites.has(home)) continue;
    const called = isCallee || (member !== undefined && callOf(member) !== undefined);
    if (!binding && !called) continue;
    const isReassigned = binding && binding.kind !== 'import' && binding.values.length > 1;
    const targets = isReassigned
      ? narrow(valuesAt(node, binding), node, called).map((value) => summary.define(value, binding.name))
      : summary.targetsOf(node, member);
    for (const id of targets) {
      // `server.close()` calls the method, and not the variable.
      symbols.use(node.start, id, symbols.definitionOf(id)?.kind === 'value' ? isCallee : called);
    }
  }
  for (const member of script.nodes('member_expression')) {
    const property = member.children.at(-1) as Node;
    const called = callOf(member) !== undefined;
    if (called || member.parent?.type === 'arguments')
      symbols.use(property.start, method(script.text(property)), called);
  }
  // A test gets the fixtures that it names, and so does a fixture.
  for (const name of script.nodes('shorthand_property_identifier_pattern')) {
    const binding = script.scopes.lookUp(name);
    if (binding?.kind === 'parameter' && binding.index === 0) symbols.use(name.start, method(binding.name), false);
  }
  return unseen;
}

/** In a test, a variable that tests share holds what that test or code outside any test gave it. */
function valuesInSight({ testBodies }: TestRegistry): (use: Node, binding: Binding) => Node[] {
  const testOf = (node: Node): Node | undefined => ancestor(node, (above) => testBodies.has(above));
  const inSight = memoize((binding: Binding) => {
    const all = binding.values.map(({ node }) => node);
    const byTest = groupBy(all, testOf);
    return memoize((innermost: Node | undefined) => {
      if (!innermost) return all;
      const groups = [byTest.get(undefined)];
      for (let test: Node | undefined = innermost; test; test = testOf(test)) groups.push(byTest.get(test));
      return groups.flatMap((group) => group ?? []);
    });
  });
  return (use, binding) => inSight(binding)(binding.kind === 'variable' ? testOf(use) : undefined);
}

/**
 * Keeps the references linear where a function uses a variable very often and the variable has very many values.
 * The function's first reads and first calls refer to every value, so it still reaches every helper behind them.
 */
function narrowing(): (values: Node[], use: Node, called: boolean) => Node[] {
  const sorted = memoize((values: Node[]) => values.toSorted((a, b) => a.start - b.start));
  const countsOf = memoize((_values: Node[]) => memoize((_home: Node | undefined) => ({ reads: 0, calls: 0 })));
  return (values, use, called) => {
    if (values.length <= MAX_PAIRED) return values;
    const counts = countsOf(values)(ancestor(use, isFunction));
    if (++counts[called ? 'calls' : 'reads'] <= MAX_PAIRED) return values;
    const end = Math.max(firstFrom(sorted(values), use.start), LATEST_VALUES);
    return sorted(values).slice(end - LATEST_VALUES, end);
  };
}

function defineMethods(script: Script, summary: ModuleSummary): void {
  const define = (member: Node, name: string): void => {
    const value = member.type === 'method_definition' ? member : member.children.at(-1);
    // A Playwright fixture with options is `[function, options]`.
    const fn = value?.type === 'array' && member.type === 'pair' ? value.children[0] : value;
    const isAccessor = /^(?:static\s+)?[gs]et\s+[^\s(]/.test(script.source.text.slice(member.start, member.start + 16));
    const isCallable =
      fn && (isFunction(unwrap(fn)) || (member.type === 'assignment_expression' && makesFunction(fn, script)));
    if (isCallable && !isAccessor && !UNNAMED_METHOD.test(name)) summary.define(fn, name, 'method');
  };
  for (const type of ['method_definition', 'pair', 'public_field_definition', 'field_definition']) {
    for (const member of script.nodes(type)) define(member, keyOf(member, script.source));
  }
  for (const { name, body } of definedCommands(script)) summary.define(body, name, 'method');
  for (const node of script.nodes('assignment_expression')) {
    const [left] = node.children;
    if (left?.type === 'member_expression') define(node, script.text(left.children.at(-1)));
  }
}

/** What is attached to an object as a method without being written in place: `a.check = b.check = makeCheck(a)`. */
function makesFunction(value: Node, script: Script): boolean {
  let node = unwrap(value);
  while (node.type === 'assignment_expression') node = unwrap(node.children.at(-1) as Node);
  const maker = node.type === 'call_expression' ? node.children[0] : node;
  return script.functionOf(maker) !== undefined;
}

/** A parameter of a function around a test, which the test calls or hands on. */
function isRunByTest(use: Node, { scope, name }: Binding, script: Script, registry: TestRegistry): boolean {
  if (RUNNER_NAME.test(name) || registry.testBodies.has(scope)) return false;
  if (!callOf(use) && use.parent?.type !== 'arguments') return false;
  const around = ancestor(use, (node) => node === scope || registry.testBodies.has(node));
  return around !== scope || isTestBody(use, script);
}

function isTestBody(use: Node, script: Script): boolean {
  const call = use.parent?.parent;
  return (
    call?.type === 'call_expression' &&
    use.parent?.children[0] !== use &&
    /^(?:it|test|specify)$/.test(script.call(call).callee.written)
  );
}

/** Where a parameter's values are written: in the calls of its function, or in the table that the function is given to. */
function argumentsFor({ scope, index = 0 }: Binding, script: Script): Node[] | undefined {
  const list = wrapped(scope).parent;
  if (list?.type === 'arguments') return list.parent?.children.slice(0, 1);
  const calls = script.callsOf(scope);
  return calls.length > 0 ? calls.flatMap(({ args }) => args.slice(index, index + 1)) : undefined;
}
