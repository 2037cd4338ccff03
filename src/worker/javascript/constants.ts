import type { Node } from '../parse/tree.js';
import { isName, type Script } from './script.js';
import { operatorOf, stringOf } from './syntax.js';

export type Primitive = string | number | boolean | null | undefined;

const WORDS: Record<string, Primitive> = { true: true, false: false, null: null, undefined };
const MAX_DEPTH = 12;

/** Operands are typed as numbers only so that the operators compile; they behave as JavaScript's do. */
const OPERATORS: Record<string, (a: number, b: number) => Primitive> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '===': (a, b) => a === b,
  '!==': (a, b) => a !== b,
  '&&': (a, b) => a && b,
  '||': (a, b) => a || b,
};

/**
 * The expression behind a name that is a plain `const`. A cast or an annotation stops the search,
 * since a test may be there to see that it compiles; so does `await`, which changes the value.
 */
export function fixedValueOf(expression: Node, script: Script): Node {
  let node = expression;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const next = node.type === 'parenthesized_expression' ? node.children[0] : constInitialiser(node, script);
    if (!next) break;
    node = next;
  }
  return node;
}

/** What an expression of literals comes to; undefined when only a run can tell. */
export function constantOf(expression: Node | undefined, script: Script, depth = 0): { value: Primitive } | undefined {
  if (!expression || depth > MAX_DEPTH) return undefined;
  const node = fixedValueOf(expression, script);
  if (Object.hasOwn(WORDS, node.type)) return { value: WORDS[node.type] };
  if (node.type === 'number') {
    const value = script.numberOf(node);
    return Number.isNaN(value) ? undefined : { value };
  }
  if (node.type === 'string' || node.type === 'template_string') {
    const value = stringOf(node, script.source);
    return value === undefined ? undefined : { value };
  }
  if (node.type !== 'unary_expression' && node.type !== 'binary_expression') return undefined;

  const operator = operatorOf(node, script.source);
  const [a, b] = node.children.map((operand) => constantOf(operand, script, depth + 1));
  if (!a) return undefined;
  if (node.type === 'binary_expression') {
    const isLoose = /^[=!]=$/.test(operator) && typeof a.value === typeof b?.value;
    const apply = OPERATORS[isLoose ? `${operator}=` : operator];
    return b && apply && { value: apply(a.value as number, b.value as number) };
  }
  return operator === '!' ? { value: !a.value } : operator === '-' ? { value: -Number(a.value) } : undefined;
}

function constInitialiser(node: Node, script: Script): Node | undefined {
  const [value, other] = (isName(node) ? script.scopes.lookUp(node)?.values : undefined) ?? [];
  const declarator = value?.node.parent;
  if (!value || other || value.path.length > 0 || declarator?.type !== 'variable_declarator') return undefined;
  const isConst = script.source.text.startsWith('const', declarator.parent?.start);
  return isConst && declarator.children.length === 2 ? value.node : undefined;
}
