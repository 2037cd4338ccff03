import type { Gate } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import { MACHINE_PATH } from '../analysis/effects.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import { type Attribute, attributesOf } from './attributes.js';
import { hookKindOf } from './blocks.js';
import { readsHome } from './effects.js';
import type { Step, Unit } from './file.js';
import { isLambda, memberAround, typeAround } from './syntax.js';
import type { Site } from './tests.js';

const CONDITIONAL_ATTRIBUTE =
  /^(?:Platform(?:Specific)?|(?:OS|CI)\w*Condition|SkipOn\w+|Conditional(?:Fact|Theory|Class))$|(?:Windows|Linux|Unix|Mac|OSX)\w*(?:Fact|Theory|TestMethod)$/;
const SKIP = /^Assert\.(?:Ignore|Inconclusive|Skip)$/;
const CONDITIONAL_SKIP = /^(?:Assert\.Skip(?:When|Unless)|Skip\.(?:If|IfNot|When|Unless)|Assume\.\w+)$/;
const BRANCH = /^(?:if_statement|switch_statement|switch_expression|conditional_expression|catch_clause)$/;

/** Finds the conditions under which tests do not run. A skip without a condition marks its sites as skipped instead. */
export function findGates(unit: Unit, sites: Site[]): Gate[] {
  const gates: Gate[] = [];
  const add = (guarded: Node, suite: boolean, condition: Node) =>
    gates.push({ ...unit.source.span(guarded), suite, on: reasonOf(condition, unit) });

  for (const { method, attributes } of sites) {
    for (const { node } of attributes.filter(isConditional)) add(method, false, node);
  }
  for (const type of unit.types) {
    for (const { node } of attributesOf(type, unit).filter(isConditional)) add(type, true, node);
  }
  for (const call of unit.calls.filter((each) => isSkip(each, unit))) {
    const member = memberAround(call.node);
    if (!member) continue;
    const suite = hookKindOf(member, unit) === 'setup';
    const guarded = (suite && typeAround(member)) || member;
    const condition = conditionOf(call, unit);
    if (condition) add(guarded, suite, condition);
    else for (const site of sites) site.skipped ||= contains(guarded, site.method);
  }
  return gates;
}

export function isSkip(call: Step, unit: Unit): boolean {
  const name = fullName(call, unit);
  return SKIP.test(name) || CONDITIONAL_SKIP.test(name);
}

function fullName({ receiver, name }: Step, unit: Unit): string {
  return `${unit.typeName(receiver)}.${name}`;
}

function isConditional({ name, named }: Attribute): boolean {
  return CONDITIONAL_ATTRIBUTE.test(name) || named.has('SkipWhen') || named.has('SkipUnless');
}

function conditionOf(call: Step, unit: Unit): Node | undefined {
  if (CONDITIONAL_SKIP.test(fullName(call, unit))) return call.node;
  const branch = ancestor(call.node, (node) => BRANCH.test(node.type) || isLambda(node));
  if (branch) return branch.children[0];
  // `if (ready) return; Assert.Ignore();`
  const member = memberAround(call.node) as Node;
  const exit = find(member, ({ type, start }) => type === 'return_statement' && start < call.node.start);
  return exit && ancestor(exit, ({ type }) => BRANCH.test(type))?.children[0];
}

function reasonOf(condition: Node, unit: Unit): Gate['on'] {
  const mentions = (test: (node: Node) => boolean) => find(condition, (node) => find(unit.locals.valueOf(node), test));
  if (mentions((node) => readsHome(node, unit) || MACHINE_PATH.test(unit.stringOf(node) ?? ''))) return 'machine';
  const isLookUp = (node: Node) => /^(?:GetEnvironmentVariable|Exists)$/.test(unit.step(node)?.name ?? '');
  return mentions(isLookUp) ? 'dependency' : 'platform';
}
