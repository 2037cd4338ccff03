import { ancestor, childOfType, find, type Node } from '../parse/tree.js';
import type { Check } from './checks.js';
import { isFunction, statementBefore, unwrap } from './syntax.js';
import type { Unit } from './unit.js';

/** The expression that an equality has on both sides, directly or through the variable that was set just before. */
export function selfComparisonOf(check: Check, unit: Unit): string | undefined {
  const [left, right] = sidesOf(check, unit);
  if (!left || !right) return undefined;
  const repeated = [left, right].find((side, index) => {
    const other = index === 0 ? right : left;
    return [other, justAssigned(other, check.node, unit)].some((twin) => twin && isSameCode(side, twin, unit));
  });
  if (!repeated || find(repeated, (node) => isStep(node, unit))) return undefined;
  // That two reads give one object is how a cache or a singleton is tested.
  if (check.meaning === 'same' && repeated.type !== 'identifier') return undefined;
  return unit.source.quote(repeated);
}

function sidesOf({ meaning, negated, subject, expected, extras = [] }: Check, unit: Unit): (Node | undefined)[] {
  if (negated) return [];
  if (meaning === 'true' && subject?.type === 'binary_expression' && unit.operatorOf(subject) === '==') {
    return subject.children.map(unwrap);
  }
  // With a comparer, that is what is tested.
  const hasComparer = extras.some((extra) => /comparer/i.test(unit.text(extra)) && !/string/.test(extra.type));
  return (meaning === 'equal' || meaning === 'same') && !hasComparer ? [subject, expected] : [];
}

/** What the statement before the assertion put in the variable `name`. */
function justAssigned(name: Node, assertion: Node, unit: Unit): Node | undefined {
  const statement = ancestor(assertion, (node) => node.type.endsWith('_statement') || isFunction(node));
  const before = name.type === 'identifier' && statement?.type === 'expression_statement' && statementBefore(statement);
  // With a directive between them, the two may not be in the same build.
  if (!before || /^\s*#/m.test(unit.text({ start: before.end, end: assertion.start }))) return undefined;
  const declarator = childOfType(before, 'variable_declaration')?.children.at(-1);
  const assignment = childOfType(before, 'assignment_expression');
  const setter = before.type === 'local_declaration_statement' ? declarator : assignment;
  const [target, value] = setter?.children ?? [];
  if (!setter || !value || unit.text(target) !== unit.text(name) || unit.operatorOf(setter) !== '=') return undefined;
  // `x = Next(x)` changes what the same words mean afterwards; and a declared type may convert the value.
  const declaredType = setter === declarator ? setter.parent?.children[0] : undefined;
  const mayConvert = declaredType?.type !== 'implicit_type' && !find(value, (n) => n.type === 'invocation_expression');
  const readsItself = find(value, (node) => node.type === 'identifier' && unit.text(node) === unit.text(name));
  return readsItself || mayConvert ? undefined : unwrap(value);
}

function isStep(node: Node, unit: Unit): boolean {
  return node.type.endsWith('fix_unary_expression') && /\+\+|--/.test(unit.text(node));
}

/** Equal but for spacing outside strings. */
function isSameCode(a: Node, b: Node, unit: Unit): boolean {
  if (a.type !== b.type || a.children.length !== b.children.length) return false;
  if (/string|character/.test(a.type)) return unit.text(a) === unit.text(b);
  const squeezed = (node: Node) => unit.text(node).replace(/\s+/g, '');
  const sameChildren = a.children.every((child, index) => isSameCode(child, b.children[index] as Node, unit));
  return sameChildren && squeezed(a) === squeezed(b);
}
