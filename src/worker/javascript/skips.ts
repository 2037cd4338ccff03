import type { Gate } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';
import { MACHINE_PATH } from '../analysis/effects.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import { readsHome } from './effects.js';
import { type Call, isName, type Script } from './file.js';
import { registrarOf, type TestRegistry } from './registrar.js';
import { isFunction } from './syntax.js';
import type { Site } from './tests.js';

/**
 * Finds the conditions under which tests do not run. A skip that a test makes while it runs, such as
 * `this.skip()`, is a gate when it has a condition; otherwise its site is marked as skipped.
 */
export function findGates(script: Script, sites: Site[], registry: TestRegistry): Gate[] {
  const gate = (guarded: Range, suite: boolean, condition: Node): Gate => ({
    ...script.source.span(guarded),
    suite,
    on: namesMachine(condition, script) ? 'machine' : 'platform',
  });
  const gates = sites.flatMap(({ call, kind, conditions }) =>
    conditions.map((condition) => gate(call.node, kind === 'suite', condition)),
  );

  const byCall = new Map(sites.map((site) => [site.call.node, site]));
  const guards = (node: Node): boolean => {
    const site = byCall.get(node);
    return (site?.kind === 'test' || site?.kind === 'suite') && site.imported?.presumed !== false;
  };
  for (const call of script.calls) {
    if (byCall.has(call.node) || !isRunTimeSkip(call, script, registry)) continue;
    const site = byCall.get(ancestor(call.node, guards) ?? script.root);
    const inHelper =
      !site && ancestor(call.node, (node) => isFunction(node) && !byCall.has(node.parent?.parent ?? node));
    const condition = conditionOf(call, site?.call.node, script);
    if (condition)
      gates.push(gate(site?.call.node ?? (inHelper || script.root), !inHelper && site?.kind !== 'test', condition));
    else if (site) site.skipped = true;
    else if (!inHelper) for (const each of sites) each.skipped = true;
  }
  return gates;
}

function isRunTimeSkip({ callee, name }: Call, script: Script, registry: TestRegistry): boolean {
  if (name !== 'skip' && name !== 'fixme' && name !== 'todo') return false;
  const registrar = registrarOf(callee, script, registry);
  if (registrar) return registrar.imported?.presumed !== false;
  if (callee.path.length !== 1) return false;
  const { binding } = callee;
  return callee.root.type === 'this' || (binding?.kind === 'parameter' && registry.testBodies.has(binding.scope));
}

function conditionOf({ node, args: [first] }: Call, within: Node | undefined, script: Script): Node | undefined {
  if (first && first.type !== 'true' && script.stringOf(first) === undefined) return first;
  const isBranch = /^(?:if_statement|switch_statement|ternary_expression|binary_expression|catch_clause)$/;
  const branch = ancestor(node, (above) => above === within || isBranch.test(above.type));
  return branch === within ? undefined : branch?.children[0];
}

function namesMachine(condition: Node, script: Script, seen = new Set<Node>()): boolean {
  const isMachine = (node: Node): boolean => {
    if (node.type === 'string' || node.type === 'template_string') return MACHINE_PATH.test(script.text(node).slice(1));
    if (!isName(node)) return readsHome(node, script);
    const values = script.scopes.lookUp(node)?.values ?? [];
    return values.some(({ node: value }) => !seen.has(value) && namesMachine(value, script, seen.add(value)));
  };
  return find(condition, isMachine) !== undefined;
}
