/** Evaluates what needs no run. An undefined result always means that only a run can tell. */
import type { Node } from '../parse/tree.js';
import type { Constant, View } from './view.js';

const MAX_DEPTH = 12;

const ON_NUMBERS: Record<string, (a: number, b: number) => number | boolean> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

/** Each negative operator, and the one that it denies. */
export const DENIES: Record<string, string> = { '!=': '==', 'is not': 'is', 'not in': 'in' };

export function constantOf(expression: Node | undefined, view: View, depth = 0): { value: Constant } | undefined {
  if (!expression || depth > MAX_DEPTH) return undefined;
  const node = view.resolve(expression);
  const literal = view.as('literal', node);
  if (literal) return exact(literal.value);
  const unary = view.as('unary', node);
  const binary = view.as('binary', node);
  const a = constantOf(unary?.operand ?? binary?.left, view, depth + 1);
  if (a && unary?.op === 'not') return { value: !a.value };
  if (unary?.op === '-' && typeof a?.value === 'number') return { value: -a.value };
  const b = a && constantOf(binary?.right, view, depth + 1);
  if (!binary || !a || !b) return undefined;
  if (binary.op === 'and' || binary.op === 'or') return Boolean(a.value) === (binary.op === 'or') ? a : b;
  const value = apply(a.value, binary.op, b.value);
  return value === undefined ? undefined : exact(value);
}

/** Whether an expression counts as true, where that is the same on every run. `x or true` does, whatever `x` is. */
export function truthOf(expression: Node, view: View, depth = 0): boolean | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const shape = view.shape(view.resolve(expression));
  if (shape.is === 'new') return shape.truth;
  if (shape.is === 'unary' && shape.op === 'not') return negate(truthOf(shape.operand, view, depth + 1));
  if (shape.is === 'binary' && (shape.op === 'and' || shape.op === 'or')) {
    const decisive = shape.op === 'or';
    const truths = [shape.left, shape.right].map((side) => truthOf(side, view, depth + 1));
    return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
  }
  const constant = constantOf(shape.node, view);
  return constant && Boolean(constant.value);
}

/** Languages convert between types in their own ways, so operands of two types give no result, unless one is null. */
export function apply(a: Constant, op: string, b: Constant): Constant {
  const denied = DENIES[op];
  if (denied) return negate(apply(a, denied, b));
  if (op === '==' || op === 'is') {
    if (isAbsent(a) !== isAbsent(b)) return false;
    // Whether two equal numbers or strings are one object is up to the runtime.
    const isComparable = typeof a === typeof b && (op === '==' || isAbsent(a) || typeof a === 'boolean');
    return isComparable ? a === b : undefined;
  }
  if (typeof a === 'number' && typeof b === 'number') return ON_NUMBERS[op]?.(a, b);
  if (typeof a !== 'string' || typeof b !== 'string') return undefined;
  return op === '+' ? a + b : op === 'in' ? b.includes(a) : undefined;
}

export function isAbsent(value: Constant): value is null | undefined {
  return value === null || value === undefined;
}

function negate(truth: Constant): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

/** Other languages' integers go on where ours lose digits. */
function exact(value: Constant): { value: Constant } | undefined {
  return typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER ? { value } : undefined;
}
