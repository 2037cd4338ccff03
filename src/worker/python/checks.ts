/** Finds everything that can fail a test, and says what it claims. */

import type { Assertion, AssertionKind } from '../../shared/facts.js';
import { type Claim, claimOf, claimsOf } from '../analysis/checks.js';
import type { View } from '../analysis/view.js';
import { find, type Node } from '../parse/tree.js';
import { isOfAssertionPackage } from './assertion-packages.js';
import { type Meaning, meaningOf } from './dialects.js';
import type { Name, Script } from './file.js';
import { isSoft } from './handlers.js';
import { findImplicitChecks, implicit, marker } from './implicit.js';
import { argumentsOf, callOf, expressionOf, isSplat, operatorOf, unwrap } from './syntax.js';
import type { TestModule } from './test-module.js';

/** An assertion as it is written, in whichever dialect. */
export interface AssertionCall {
  node: Node;
  matcher: string;
  /** All of them must hold. Empty when the check is known by its kind alone. */
  claims: Claim[];
  kind?: AssertionKind;
  call?: Assertion['call'];
  negated?: boolean;
  /** The name that makes it a check. */
  callee?: Node;
  /** It fails whenever it is reached. */
  isMarker?: boolean;
}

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
    ...findImplicitChecks(module),
  ].sort((a, b) => a.node.start - b.node.start);
}

function assertCheck(node: Node, view: View): AssertionCall[] {
  const [condition] = node.children;
  if (!condition) return [];
  if (/^(?:False|0|None)$/.test(view.text(unwrap(condition)))) return [marker(node, 'assert')];
  return [{ node, matcher: 'assert', claims: claimsOf(condition, false, view) }];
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
