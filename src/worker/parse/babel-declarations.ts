/** The rules for functions, classes and modules, where the grammars have nodes that Babel lacks. */

import type * as t from '@babel/types';
import { endOf, startOf, type TreeBuilder } from './babel-tree.js';
import type { Node } from './tree.js';

type Decorated = t.Node & { decorators?: t.Decorator[] | null };
type Annotated = Decorated & { typeAnnotation?: t.Node | null; optional?: unknown };
type Keyed = Decorated & { key: t.Node; computed?: boolean | null };
type Field = t.ClassProperty | t.ClassPrivateProperty | t.ClassAccessorProperty;
type Export = t.ExportNamedDeclaration | t.ExportDefaultDeclaration | t.ExportAllDeclaration;

/** Babel's range for a name or pattern includes its type, which the grammars put beside it. */
export function addBinding(b: TreeBuilder, to: Node, from: Annotated): void {
  const start = afterDecorators(b, from);
  const isTyped = from.typeAnnotation || from.optional;
  b.add(to, from, start, isTyped ? endWithoutType(b, from, start) : from.end);
  if (from.type === 'Identifier' || from.type.endsWith('Pattern') || from.type === 'RestElement')
    b.add(to, from.typeAnnotation);
}

function endWithoutType(b: TreeBuilder, from: t.Node, start: number): number {
  if (from.type === 'ObjectPattern') return b.bracketed('{}', start, from.properties.at(-1)).end;
  if (from.type === 'ArrayPattern') return b.bracketed('[]', start, from.elements.findLast(Boolean)).end;
  if (from.type === 'RestElement') return endWithoutType(b, from.argument, startOf(from.argument));
  return from.type === 'Identifier' ? b.wordEnd(start) : endOf(from);
}

function afterDecorators(b: TreeBuilder, from: Decorated): number {
  const last = from.decorators?.at(-1);
  return last ? Math.max(b.tokenAt(endOf(last)), startOf(from)) : startOf(from);
}

function addParameter(b: TreeBuilder, list: Node, from: Decorated): void {
  const inner = from.type === 'TSParameterProperty' ? from.parameter : from;
  const target: Annotated = inner.type === 'AssignmentPattern' ? inner.left : inner;
  if (!b.typescript && !target.typeAnnotation && !target.optional) {
    b.add(list, from);
    return;
  }
  const decorators = from.decorators ?? target.decorators;
  const start = Math.min(startOf(decorators?.[0] ?? from), startOf(from));
  const to = b.make(list, target.optional ? 'optional_parameter' : 'required_parameter', start, endOf(from));
  b.addAll(to, decorators);
  addBinding(b, to, target);
  if (inner.type === 'AssignmentPattern') b.add(to, inner.right);
}

/** All of a function after its name, which ends at `offset`. */
export function addSignature(b: TreeBuilder, to: Node, from: t.Function, offset: number): void {
  const { typeParameters, params, returnType, body } = from;
  b.add(to, typeParameters);
  const { start, end } = b.bracketed('()', typeParameters?.end ?? offset, params.at(-1));
  const list = b.make(to, 'formal_parameters', start, end);
  for (const parameter of params) addParameter(b, list, parameter);
  b.add(to, returnType);
  b.add(to, body);
}

export function functionDefinition(
  from: t.FunctionDeclaration | t.FunctionExpression,
  to: Node,
  b: TreeBuilder,
): string {
  b.leaf(to, 'identifier', from.id);
  addSignature(b, to, from, from.id?.end ?? to.start);
  // An unnamed `export default function` is an expression.
  if (from.id && from.type === 'FunctionDeclaration')
    return from.generator ? 'generator_function_declaration' : 'function_declaration';
  return from.generator ? 'generator_function' : 'function_expression';
}

export function arrowFunction(from: t.ArrowFunctionExpression, to: Node, b: TreeBuilder): string {
  const [first] = from.params;
  const isBare = first?.start === (from.async ? b.tokenAt(b.wordEnd(to.start)) : to.start);
  if (isBare) b.addAll(to, [first, from.body]);
  else addSignature(b, to, from, to.start);
  return 'arrow_function';
}

/** Returns where the key ends. */
export function addKey(b: TreeBuilder, to: Node, from: Keyed): number {
  const { key } = from;
  if (from.computed) return b.list(to, 'computed_property_name', '[]', afterDecorators(b, from), [key]).end;
  if (key.type === 'Identifier') b.leaf(to, 'property_identifier', key);
  else b.add(to, key);
  return endOf(key);
}

export function objectProperty(from: t.ObjectProperty | t.ImportAttribute, to: Node, b: TreeBuilder): string {
  const inPattern = to.parent?.type === 'object_pattern';
  if (from.type === 'ImportAttribute' || !from.shorthand) {
    addKey(b, to, from);
    b.add(to, from.value);
    return inPattern ? 'pair_pattern' : 'pair';
  }
  if (from.value.type !== 'AssignmentPattern')
    return inPattern ? 'shorthand_property_identifier_pattern' : 'shorthand_property_identifier';
  b.leaf(to, 'shorthand_property_identifier_pattern', from.key);
  b.add(to, from.value.right);
  return 'object_assignment_pattern';
}

export function classDefinition(from: t.Class, to: Node, b: TreeBuilder): string {
  // Decorators before `export` belong to that statement.
  b.addAll(
    to,
    from.decorators?.filter((decorator) => startOf(decorator) >= to.start),
  );
  b.leaf(to, b.typescript ? 'type_identifier' : 'identifier', from.id);
  b.add(to, from.typeParameters);
  addHeritage(b, to, from);
  b.add(to, from.body);
  if (!from.id || from.type === 'ClassExpression') return 'class';
  return from.abstract ? 'abstract_class_declaration' : 'class_declaration';
}

function addHeritage(b: TreeBuilder, to: Node, from: t.Class): void {
  const base = from.superTypeParameters ?? from.superClass;
  const lastInterface = from.implements?.at(-1);
  const last = lastInterface ?? base;
  if (!last) return;
  const nameEnd = (from.typeParameters ?? from.id)?.end ?? b.wordEnd(keywordAt(b, 'class', afterDecorators(b, from)));
  const heritage = b.make(to, 'class_heritage', b.tokenAt(nameEnd), endOf(last));
  if (base) {
    const clause = b.typescript ? b.make(heritage, 'extends_clause', heritage.start, endOf(base)) : heritage;
    b.addAll(clause, [from.superClass, from.superTypeParameters]);
  }
  if (lastInterface) b.make(heritage, 'implements_clause', b.tokenAt(base?.end ?? nameEnd), heritage.end);
}

/** Steps over modifiers such as `export default`, to the first word that matches `keywords`. */
function keywordAt(b: TreeBuilder, keywords: string, offset: number): number {
  let at = b.tokenAt(offset);
  for (let end = b.wordEnd(at); end > at && !keywords.split(' ').includes(b.text.slice(at, end)); end = b.wordEnd(at))
    at = b.tokenAt(end);
  return at;
}

export function classBody({ body }: t.ClassBody, to: Node, b: TreeBuilder): string {
  for (const member of body) {
    // The TypeScript grammar puts a method's decorators beside it, and both leave out a field's semicolon.
    const isBeside = b.typescript && (member.type === 'ClassMethod' || member.type === 'ClassPrivateMethod');
    if (isBeside) b.addAll(to, member.decorators);
    const end = endOf(member) - (b.text[endOf(member) - 1] === ';' ? 1 : 0);
    b.add(to, member, isBeside ? afterDecorators(b, member) : member.start, end);
  }
  return 'class_body';
}

export function classMethod(from: t.ClassMethod | t.ClassPrivateMethod, to: Node, b: TreeBuilder): string {
  if (!b.typescript) b.addAll(to, from.decorators);
  addSignature(b, to, from, addKey(b, to, from));
  return 'method_definition';
}

export function classField(from: Field, to: Node, b: TreeBuilder): string {
  b.addAll(to, from.decorators);
  addKey(b, to, from);
  b.addAll(to, [from.typeAnnotation, from.value]);
  return b.typescript ? 'public_field_definition' : 'field_definition';
}

export function enumDeclaration(from: t.TSEnumDeclaration | t.EnumDeclaration, to: Node, b: TreeBuilder): string {
  b.add(to, from.id);
  const body = b.make(to, 'enum_body', b.find('{', endOf(from.id)), to.end);
  for (const member of from.type === 'EnumDeclaration' ? from.body.members : from.members) {
    const value = 'init' in member ? member.init : (member as t.TSEnumMember).initializer;
    const holder = value ? b.make(body, 'enum_assignment', startOf(member), endOf(member)) : body;
    b.leaf(holder, member.id.type === 'Identifier' ? 'property_identifier' : 'string', member.id);
    b.add(holder, value);
  }
  return 'enum_declaration';
}

export function namespace(from: t.TSModuleDeclaration, to: Node, b: TreeBuilder): string {
  if (from.kind === 'global') return 'ambient_declaration';
  // Babel reads `namespace a.b {}` as one namespace in another.
  let innermost = from;
  while (innermost.body?.type === 'TSModuleDeclaration') innermost = innermost.body;
  if (innermost === from) b.add(to, from.id);
  else {
    const name = b.make(to, 'nested_identifier', startOf(from.id), endOf(innermost.id));
    b.add(name, from.id);
    b.leaf(name, 'property_identifier', innermost.id);
  }
  b.add(to, innermost.body);
  return from.kind === 'module' ? 'module' : 'internal_module';
}

export function importStatement(from: t.ImportDeclaration, to: Node, b: TreeBuilder): string {
  const named = from.specifiers.filter(({ type }) => type === 'ImportSpecifier');
  const others = from.specifiers.filter(({ type }) => type !== 'ImportSpecifier');
  const offset = others.at(-1)?.end ?? to.start;
  const hasBraces =
    b.text.slice(offset, startOf(from.source)).includes('{') && b.find('{', offset) < startOf(from.source);
  if (hasBraces || others.length > 0) {
    const clause = b.make(to, 'import_clause', others[0]?.start ?? b.find('{', offset), offset);
    b.addAll(clause, others);
    if (hasBraces) clause.end = b.list(clause, 'named_imports', '{}', offset, named).end;
  }
  addSource(b, to, from.source, from.attributes);
  return 'import_statement';
}

function addSource(b: TreeBuilder, to: Node, source: t.Node, attributes: t.Node[] | null | undefined): void {
  b.add(to, source);
  if (!attributes?.length) return;
  const clause = b.make(to, 'import_attribute', b.tokenAt(endOf(source)), to.end);
  clause.end = b.list(clause, 'object', '{}', clause.start, attributes).end;
}

export function specifier(from: t.ImportSpecifier | t.ExportSpecifier, to: Node, b: TreeBuilder): string {
  const isImport = from.type === 'ImportSpecifier';
  const [name, alias] = isImport ? [from.imported, from.local] : [from.local, from.exported];
  for (const part of name.start === alias.start ? [name] : [name, alias])
    b.leaf(to, part.type === 'Identifier' ? 'identifier' : 'string', part);
  return isImport ? 'import_specifier' : 'export_specifier';
}

export function importEquals(
  { id, moduleReference, isExport }: t.TSImportEqualsDeclaration,
  to: Node,
  b: TreeBuilder,
): string {
  const isRequire = moduleReference.type === 'TSExternalModuleReference';
  const type = isRequire ? 'import_statement' : 'import_alias';
  const statement = isExport ? b.make(to, type, keywordAt(b, 'import', to.start), to.end) : to;
  const holder = isRequire
    ? b.make(statement, 'import_require_clause', startOf(id), endOf(moduleReference))
    : statement;
  b.addAll(holder, [id, isRequire ? moduleReference.expression : moduleReference]);
  return isExport ? 'export_statement' : type;
}

export function exportStatement(from: Export, to: Node, b: TreeBuilder): string {
  const declaration = from.type === 'ExportAllDeclaration' ? undefined : from.declaration;
  if (declaration?.type === 'ClassDeclaration' && declaration.start === to.start) {
    b.addAll(to, declaration.decorators);
    b.add(to, declaration, keywordAt(b, 'abstract class', afterDecorators(b, declaration)));
  } else if (declaration) b.add(to, declaration);
  else if (from.type === 'ExportNamedDeclaration') {
    if (from.specifiers[0]?.type === 'ExportNamespaceSpecifier') b.add(to, from.specifiers[0]);
    else b.list(to, 'export_clause', '{}', to.start, from.specifiers);
  }
  if (from.type !== 'ExportDefaultDeclaration' && from.source) addSource(b, to, from.source, from.attributes);
  return 'export_statement';
}
