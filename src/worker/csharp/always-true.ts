import { ARITHMETIC, type Constant, ORDERINGS } from '../analysis/constants.js';
import { quoted } from '../flaws/flaw.js';
import { ancestor, type Node } from '../parse/tree.js';
import type { Check } from './checks.js';
import { isCreation, isString, unwrap } from './syntax.js';
import type { Unit } from './unit.js';

const OPERATORS: Record<string, (left: number, right: number) => Constant> = {
  '==': (left, right) => left === right,
  '!=': (left, right) => left !== right,
  ...ORDERINGS,
  ...ARITHMETIC,
};

/** Why a check passes whatever the code under test does, if it does. */
export function whyAlwaysTrue(check: Check, unit: Unit): string | undefined {
  const { meaning, negated, subject, expected, node, steps } = check;
  if (!subject || steps.some(({ name }) => name === 'And')) return undefined;
  const written = quoted(node, unit);
  if (meaning === 'null' && negated && isNeverNull(subject, unit)) {
    return `${written} checks that ${quoted(unit.locals.valueOf(subject), unit)} is not null, which it never is`;
  }
  const value = constantOf(subject, unit);
  if (value === undefined) return undefined;
  const other = expected && constantOf(expected, unit);
  const outcomes: Partial<Record<Check['meaning'], boolean>> = {
    true: value === true,
    false: value === false,
    null: value === null,
    equal: other === undefined ? undefined : value === other,
  };
  // `catch (E) { Assert.True(true); }` marks the path that is meant to pass.
  const isMarker = ancestor(node, ({ type }) => type === 'catch_clause');
  return outcomes[meaning] === !negated && !isMarker ? `${written} checks only constants` : undefined;
}

function isNeverNull(subject: Node, unit: Unit): boolean {
  const value = unit.locals.valueOf(subject);
  if (value.type === 'typeof_expression') return true;
  if (!isCreation(value)) return false;
  // A variable of another type holds the result of a conversion, and `new int?()` is null.
  const declared = value.parent?.type === 'variable_declarator' ? value.parent.parent?.children[0] : undefined;
  const created = unit.createdType(value);
  const converts = declared !== undefined && declared.type !== 'implicit_type' && unit.typeName(declared) !== created;
  const isNullable = created === 'Nullable' || [declared, value.children[0]].some((n) => n?.type === 'nullable_type');
  return !converts && !isNullable;
}

/** The value of an expression of literals and of this file's constants. */
function constantOf(expression: Node, unit: Unit): Constant | undefined {
  const node = unit.locals.isConst(expression) ? unit.locals.valueOf(expression) : unwrap(expression);
  const text = unit.text(node);
  if (node.type === 'boolean_literal') return text === 'true';
  if (node.type === 'null_literal') return null;
  if (node.type === 'integer_literal') return /^\d{1,9}$/.test(text) ? Number(text) : undefined;
  // Escapes give one string several spellings.
  if (isString(node)) return /^"[^\\"]*"$/.test(text) ? text.slice(1, -1) : undefined;
  // A constant that is made of others may lead back to itself in code that does not compile.
  if (node !== unwrap(expression)) return undefined;

  const [left, right] = node.children;
  if (node.type === 'prefix_unary_expression' && left) {
    const operand = constantOf(left, unit);
    if (typeof operand === 'number' && text.startsWith('-')) return -operand;
    return typeof operand === 'boolean' ? !operand : undefined;
  }
  if (node.type !== 'binary_expression' || !left || !right) return undefined;
  const operator = unit.operatorOf(node);
  const [a, b] = [constantOf(left, unit), constantOf(right, unit)];
  if (operator === '||') return a === true || b === true ? true : undefined;
  return typeof a === 'number' && typeof b === 'number' ? OPERATORS[operator]?.(a, b) : undefined;
}
