/** Assertions that cannot fail as they are written. */
import type { Assertion } from '../../../shared/facts.js';
import { quoted } from '../../flaws/flaw.js';
import { find, type Node } from '../../parse/tree.js';
import type { Check, Claim } from '../checks.js';
import { compare, constantOf, negate, truthOf } from '../constants.js';
import { meaningOf } from '../matchers.js';
import { INVENTED, isMock } from '../mocks.js';
import type { Script } from '../script.js';
import { argumentsOf, decoratorsOf, isSameExpression, operatorOf, SEQUENCES, unwrap } from '../syntax.js';
import type { TestModule } from '../test-module.js';
import { expectsError } from './expects-error.js';

const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=' };

export function flawOf(check: Check, module: TestModule): Assertion['flaw'] {
  const { script } = module;
  const unapplied = whyUnapplied(check, module);
  if (unapplied) return { rule: 'incomplete-assertion', detail: unapplied };
  // Two constants that differ may still be close.
  if (check.kind === 'bound' && check.claims[0]?.negated) return undefined;
  const reasons = check.claims.map((claim) => whyTrue(claim, module));
  const [detail] = reasons;
  return detail && reasons.every(Boolean) && !expectsError(check.node, script)
    ? { rule: 'always-true', detail }
    : undefined;
}

function whyUnapplied({ node, kind, claims: [claim, another] }: Check, module: TestModule): string | undefined {
  const { script } = module;
  if (node.parent?.type === 'expression_statement' && !expectsError(node, script)) {
    if (node.type === 'attribute') return `${quoted(node, script)} is never called`;
    const isBare =
      kind === 'error' && argumentsOf(node).length === 1 && !find(node, ({ type }) => /splat|lambda/.test(type));
    const takesOnlyTheClass = /^(?:raises|warns|assertRaises|assertWarns)$/.test(script.calleeOf(node).last);
    if (isBare && takesOnlyTheClass)
      return `${quoted(node, script)} is not used in a \`with\`, and is given nothing to call`;
  }
  if (!claim || another || claim.operator !== 'truth' || claim.negated) return undefined;
  if (claim.left.type === 'attribute' && meaningOf(script.nameOf(claim.left).last)?.call) {
    return `${quoted(claim.left, script)} is never called`;
  }
  return whyInvented(claim.left, module);
}

/** `mock.called_once_with(…)`, which only makes another mock. */
export function whyInvented(node: Node, module: TestModule): string | undefined {
  const { script } = module;
  const { last, steps, binding } = script.calleeOf(node);
  if (steps.length === 0 || !INVENTED.test(last)) return undefined;
  const isNamedMock = /mock/i.test([binding?.name, ...steps].join('.'));
  return isNamedMock || isMock(node, module) ? `a mock has no assertion \`${last}\`` : undefined;
}

function whyTrue(claim: Claim, module: TestModule): string | undefined {
  const { script } = module;
  const { operator, negated, left, right } = claim;
  const subject = quoted(left, script);
  if (operator === 'truth' || operator === 'none') {
    if (negated === (operator === 'none') && isCoroutine(left, module))
      return `${subject} is a coroutine that is never awaited`;
    if (operator === 'none') return isNone(left, script) === !negated ? `${subject} is a constant` : undefined;
    if (truthOf(left, script) === !negated) return `${subject} is always ${negated ? 'false' : 'true'}`;
    return !negated && coversAll(left, script) ? `${subject} holds for every value` : undefined;
  }
  if (!right) return undefined;
  const holds = compare(left, operator, right, script);
  if (negated ? negate(holds) : holds) return `${subject} and ${quoted(right, script)} are both constants`;
  return negated ? undefined : whyRelated(left, operator, right, script);
}

function whyRelated(left: Node, operator: string, right: Node, script: Script): string | undefined {
  const isLeft = (node: Node): boolean => left.type === 'identifier' && isSameExpression(left, node, script.source);
  if (operator === 'is' && isLeft(right)) return `${quoted(left, script)} is always itself`;
  if (operator === 'in' && SEQUENCES.has(right.type) && right.children.some(isLeft)) {
    return `${quoted(right, script)} is built from ${quoted(left, script)}`;
  }
  const mirrored = MIRRORED[operator];
  const [size, limit] = mirrored ? [right, left] : [left, right];
  const bound = script.called(size) === 'len' ? constantOf(limit, script) : undefined;
  if (typeof bound !== 'number') return undefined;
  const holds = { '>=': bound <= 0, '>': bound < 0 }[mirrored ?? operator];
  return holds ? `${quoted(size, script)} is never below 0` : undefined;
}

function isNone(node: Node, script: Script): boolean | undefined {
  const value = constantOf(node, script);
  if (value !== undefined) return value === null;
  return SEQUENCES.has(node.type) || /^(?:dictionary|lambda|generator_expression)$/.test(node.type) ? false : undefined;
}

/** `x or not x`, `x is None or x is not None` and `isinstance(x, object)`. */
function coversAll(node: Node, script: Script): boolean {
  const [, type] = script.called(node) === 'isinstance' ? argumentsOf(node) : [];
  if (type) return script.nameOf(type).qualified === 'object';
  if (node.type !== 'boolean_operator' || operatorOf(node, script.source) !== 'or') return false;
  const [a, b] = node.children.map((side) => script.source.quote(unwrap(side)));
  const isOpposite = (plain = '', other = ''): boolean =>
    /^[\w.]+(?: is None)?$/.test(plain) &&
    (other === `not ${plain}` || (other !== plain && other === plain.replace(' is ', ' is not ')));
  return isOpposite(a, b) || isOpposite(b, a);
}

/** A call of one of this file's own `async def`s. A decorator may run it. */
export function isCoroutine(node: Node, { script, classes }: TestModule): boolean {
  if (node.type !== 'call') return false;
  const callee = script.calleeOf(node);
  const cls = callee.steps.length === 1 ? classes.selfOf(callee) : undefined;
  const targets = cls ? classes.valuesOf(cls, callee.last) : [script.valueOf(node.children[0] as Node)];
  const isAsync = (fn: Node): boolean =>
    fn.type === 'function_definition' &&
    script.source.text.startsWith('async', fn.start) &&
    decoratorsOf(fn).length === 0;
  return targets.length > 0 && targets.every(isAsync);
}
