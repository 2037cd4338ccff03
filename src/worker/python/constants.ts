/** Evaluates what can be evaluated without running anything. Undefined always means "only a run can tell". */

import { contains } from '../../shared/ranges.js';
import { ARITHMETIC, type Constant, ORDERINGS } from '../analysis/constants.js';
import { find, type Node } from '../parse/tree.js';
import { type Script, soleValueOf } from './script.js';
import { isFunction, isSplat, operatorOf, SEQUENCES, statementOf, stringOf, unwrap } from './syntax.js';

const KEYWORDS: Record<string, Constant> = { true: true, false: false, none: null };
const MAX_DEPTH = 30;

/** Whether an expression is true, where that is the same on every run. */
export function truthOf(expression: Node, script: Script, depth = 0): boolean | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const node = fixedValueOf(expression, script);
  const [left, right, third] = node.children;
  if (node.type === 'not_operator' && left) return negate(truthOf(left, script, depth + 1));
  if (node.type === 'boolean_operator' && left && right) {
    const decisive = operatorOf(node, script.source) === 'or';
    const truths = [left, right].map((side) => truthOf(side, script, depth + 1));
    if (truths.includes(decisive)) return decisive;
    return truths.includes(undefined) ? undefined : !decisive;
  }
  if (node.type === 'comparison_operator' && left && right && !third) {
    return compare(left, operatorOf(node, script.source), right, script);
  }
  if (node.type === 'lambda' || node.type === 'generator_expression') return true;
  if (SEQUENCES.has(node.type) || node.type === 'dictionary') {
    return node.children.length === 0 ? false : node.children.every(isSplat) ? undefined : true;
  }
  if (node.type === 'string' && left) return hasFixedText(node, script) || undefined;
  const value = constantOf(node, script);
  return value === undefined ? undefined : Boolean(value);
}

export function compare(left: Node, operator: string, right: Node, script: Script): boolean | undefined {
  const [a, b] = [constantOf(left, script), constantOf(right, script)];
  if (a === undefined || b === undefined) return undefined;
  if (operator === 'is' || operator === 'is not') {
    // Whether two equal numbers or strings are one object is the interpreter's business.
    const isSingleton = (value: Constant): boolean => value === null || typeof value === 'boolean';
    return isSingleton(a) || isSingleton(b) ? (a === b) === (operator === 'is') : undefined;
  }
  const [x, y] = [a, b].map((value) => (typeof value === 'boolean' ? Number(value) : value));
  if (operator === '==' || operator === '!=') return (x === y) === (operator === '==');
  if (typeof x === 'number' && typeof y === 'number') return ORDERINGS[operator]?.(x, y);
  const isSearch = typeof x === 'string' && typeof y === 'string' && operator.endsWith('in');
  return isSearch ? y.includes(x) === (operator === 'in') : undefined;
}

export function negate(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

export function constantOf(expression: Node, script: Script, depth = 0): Constant | undefined {
  const node = fixedValueOf(expression, script);
  if (node.type in KEYWORDS) return KEYWORDS[node.type];
  if (node.type === 'string') return /^["'][^\\]*$/.test(script.text(node)) ? stringOf(node, script.source) : undefined;
  if (node.type === 'binary_operator' && depth < MAX_DEPTH) {
    const [a, b] = node.children.map((side) => constantOf(side, script, depth + 1));
    const apply = ARITHMETIC[operatorOf(node, script.source)];
    return typeof a === 'number' && typeof b === 'number' ? exact(apply?.(a, b)) : undefined;
  }
  return node.type === 'identifier' ? undefined : exact(script.numberOf(node));
}

/** Python's integers go on where ours lose digits. */
function exact(value: number | undefined): number | undefined {
  return value !== undefined && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined;
}

/** Sees through a local variable that is sure to hold one immutable value. A module's variable can be patched. */
function fixedValueOf(expression: Node, script: Script): Node {
  const node = unwrap(expression);
  const binding = node.type === 'identifier' ? script.scopes.lookUp(node) : undefined;
  const value = binding && isFunction(binding.scope) ? soleValueOf(binding) : undefined;
  // A variable that is set in a branch shows, by existing, that the branch ran.
  if (!value || value.end > node.start || !contains(statementOf(value).parent as Node, node)) return node;
  const mayChange = find(value, ({ type }) => /^(?:list|set|dictionary|identifier)$/.test(type));
  return mayChange && value.type !== 'generator_expression' ? node : value;
}

/** An f-string with any text of its own is never empty. */
function hasFixedText(string: Node, script: Script): boolean {
  const interpolated = string.children.reduce((sum, { start, end }) => sum + end - start, 0);
  const content = /^\w*("""|'''|"|')(.*)\1$/s.exec(script.text(string))?.[2] ?? '';
  return content.length > interpolated;
}
