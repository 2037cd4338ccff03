/** The shapes of the grammar's nodes. `this` and `base` are keywords to it, and have none. */
import { ancestor, childOfType, type Node, unwrap } from '../parse/tree.js';

export const TYPES = new Set([
  'class_declaration',
  'struct_declaration',
  'record_declaration',
  'interface_declaration',
]);
const FUNCTIONS = new Set([
  'method_declaration',
  'constructor_declaration',
  'accessor_declaration',
  'local_function_statement',
  'lambda_expression',
  'anonymous_method_expression',
]);
const STRINGS = new Set(['string_literal', 'verbatim_string_literal', 'raw_string_literal']);
const COLLECTION =
  /^(?:collection|tuple|initializer|(?:implicit_)?array_creation|anonymous_object_creation)_expression$/;
const AFTER_NAME = /^(?:type_parameter_list|parameter_list|accessor_list|arrow_expression_clause)$/;

export function isType(node: Node): boolean {
  return TYPES.has(node.type);
}

export function isFunction(node: Node): boolean {
  return FUNCTIONS.has(node.type);
}

export function isLambda(node: Node | undefined): boolean {
  return node?.type === 'lambda_expression' || node?.type === 'anonymous_method_expression';
}

export function isString(node: Node | undefined): boolean {
  return STRINGS.has(node?.type ?? '');
}

export function isCreation(node: Node | undefined): boolean {
  return node?.type === 'object_creation_expression' || node?.type === 'implicit_object_creation_expression';
}

export function isCollection(node: Node): boolean {
  return COLLECTION.test(node.type);
}

/** A value that is written out in full. */
export function isLiteral(node: Node): boolean {
  if (node.type.endsWith('_literal')) return true;
  const last = node.children.at(-1);
  if (/^(?:prefix_unary_expression|argument|assignment_expression)$/.test(node.type)) return !!last && isLiteral(last);
  if (isCreation(node)) return last?.type === 'initializer_expression' && isLiteral(last);
  if (node.type === 'anonymous_object_creation_expression') {
    return node.children.every((child) => child.type === 'identifier' || isLiteral(child));
  }
  return isCollection(node) && node.children.every((child) => child.type === 'array_type' || isLiteral(child));
}

export function childrenOfType(node: Node | undefined, type: string): Node[] {
  return node?.children.filter((child) => child.type === type) ?? [];
}

/** The identifier that a type, method, property or variable declares. */
export function declaredName(node: Node): Node | undefined {
  const { children } = node;
  if (node.type === 'field_declaration') return declaratorOf(node)?.children[0];
  if (isType(node) || node.type === 'variable_declarator') return children.find(({ type }) => type === 'identifier');
  return children[children.findIndex(({ type }) => AFTER_NAME.test(type)) - 1];
}

/** The first variable of a field. */
function declaratorOf(field: Node): Node | undefined {
  return childOfType(childOfType(field, 'variable_declaration'), 'variable_declarator');
}

/** A block, an arrow and its expression, or what a field is given. */
export function bodyOf(declaration: Node): Node | undefined {
  if (declaration.type === 'field_declaration') return declaratorOf(declaration)?.children[1];
  return declaration.children.findLast(({ type }) => type === 'block' || type === 'arrow_expression_clause');
}

export function initialiserOf(declarator: Node): Node | undefined {
  return declarator.children.length > 1 ? declarator.children.at(-1) : undefined;
}

export function membersOf(type: Node): Node[] {
  return type.children.find((child) => child.type === 'declaration_list')?.children ?? [];
}

export function typeAround(node: Node): Node | undefined {
  return ancestor(node, isType);
}

/** The method, constructor, property or field that `node` lies in. */
export function memberAround(node: Node): Node | undefined {
  return ancestor(node, ({ parent }) => parent?.type === 'declaration_list');
}

/** The last identifier of `a.b.C<T>`, however it is qualified. */
export function lastName(node: Node | undefined): Node | undefined {
  if (!node || node.type === 'identifier') return node;
  if (/^(?:generic_name|nullable_type|primary_constructor_base_type)$/.test(node.type)) {
    return lastName(node.children[0]);
  }
  const isQualified = /^(?:(?:alias_)?qualified_name|(?:member_access|member_binding|conditional_access)_expression)$/;
  return isQualified.test(node.type) ? lastName(node.children.at(-1)) : undefined;
}

/** What stands before the dot of `a.b` or `a?.b`. */
export function receiverOf(access: Node | undefined): Node | undefined {
  const isAccess = access?.type === 'member_access_expression' || access?.type === 'conditional_access_expression';
  return isAccess && access.children.length > 1 ? access.children[0] : undefined;
}

/** The values of an argument list. */
export function argumentsOf(node: Node | undefined): Node[] {
  const list = node?.children.find(({ type }) => type === 'argument_list' || type === 'attribute_argument_list');
  return list?.children.map((argument) => unwrap(argument.children.at(-1) ?? argument)) ?? [];
}

// C# files see each other without imports, and the linker knows a definition by its name alone. So the names under
// which definitions are offered, and asked for, say who may use them: a private `Run` must not pass for another class's.

export function memberKey(type: string, member: string): string {
  return `${type}.${member}`;
}

/** What making an instance of a class sets going. */
export function typeKey(type: string): string {
  return `new ${type}`;
}

/** What runs after each test of a class. */
export function teardownKey(type: string): string {
  return `~${type}`;
}

/** A class as the attribute that it makes. */
export function attributeKey(attribute: string): string {
  return `[${attribute}]`;
}
