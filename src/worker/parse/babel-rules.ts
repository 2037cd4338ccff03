/** What each of Babel's nodes is called in the tree-sitter grammars, and which children it has there. */

import type * as t from '@babel/types';
import {
  addBinding,
  addKey,
  addSignature,
  arrowFunction,
  classBody,
  classDefinition,
  classField,
  classMethod,
  enumDeclaration,
  exportStatement,
  functionDefinition,
  importEquals,
  importStatement,
  namespace,
  objectProperty,
  specifier,
} from './babel-declarations.js';
import { endOf, type Rule, startOf, type TreeBuilder } from './babel-tree.js';
import type { Node } from './tree.js';

/** A type followed by the fields that hold the children, in source order; or a function, where the shapes differ. */
type Row<From> = [type: string, ...fields: (keyof From)[]] | Rule<From>;

const BINDS = /^(?:variable_declarator|formal_parameters|required_parameter|optional_parameter)$/;
const DECLARATIONS: Record<string, string> = {
  var: 'variable_declaration',
  let: 'lexical_declaration',
  const: 'lexical_declaration',
};

const ROWS: { [From in t.Node as From['type']]?: Row<From> } = {
  Program: ['program', 'directives', 'body'],
  BlockStatement: ['statement_block', 'directives', 'body'],
  Directive: ['expression_statement', 'value'],
  ExpressionStatement: ['expression_statement', 'expression'],
  ReturnStatement: ['return_statement', 'argument'],
  ThrowStatement: ['throw_statement', 'argument'],
  DebuggerStatement: ['debugger_statement'],
  BreakStatement: labelled('break_statement'),
  ContinueStatement: labelled('continue_statement'),
  LabeledStatement: labelled('labeled_statement'),
  IfStatement: ({ test, consequent, alternate }, to, b) => {
    addCondition(b, to, to.start, test);
    b.add(to, consequent);
    if (alternate) b.add(b.make(to, 'else_clause', b.tokenAt(endOf(consequent)), to.end), alternate);
    return 'if_statement';
  },
  WhileStatement: guarded,
  WithStatement: guarded,
  DoWhileStatement: ({ body, test }, to, b) => {
    b.add(to, body);
    addCondition(b, to, endOf(body), test);
    return 'do_statement';
  },
  ForStatement: ({ init, test, update, body }, to, b) => {
    if (init?.type === 'VariableDeclaration') b.add(to, init, init.start, b.find(';', endOf(init)) + 1);
    else b.add(to, init);
    b.addAll(to, [test, update, body]);
    return 'for_statement';
  },
  ForInStatement: forIn,
  ForOfStatement: forIn,
  SwitchStatement: ({ discriminant, cases }, to, b) => {
    b.list(to, 'switch_body', '{}', addCondition(b, to, to.start, discriminant).end, cases);
    return 'switch_statement';
  },
  SwitchCase: ({ test, consequent }, to, b) => {
    b.addAll(to, [test, ...consequent]);
    return test ? 'switch_case' : 'switch_default';
  },
  TryStatement: ({ block, handler, finalizer }, to, b) => {
    b.addAll(to, [block, handler]);
    if (finalizer) b.add(b.make(to, 'finally_clause', b.tokenAt(endOf(handler ?? block)), to.end), finalizer);
    return 'try_statement';
  },
  CatchClause: ({ param, body }, to, b) => {
    if (param) addBinding(b, to, param);
    b.add(to, body);
    return 'catch_clause';
  },

  VariableDeclaration: ({ kind, declarations, declare }, to, b) => {
    if (declare) return ambient();
    b.addAll(to, declarations);
    return DECLARATIONS[kind] ?? 'using_declaration';
  },
  VariableDeclarator: ({ id, init }, to, b) => {
    addBinding(b, to, id);
    b.add(to, init);
    return 'variable_declarator';
  },
  ObjectPattern: ['object_pattern', 'properties'],
  ArrayPattern: ['array_pattern', 'elements'],
  AssignmentPattern: ['assignment_pattern', 'left', 'right'],
  RestElement: ['rest_pattern', 'argument'],
  FunctionDeclaration: functionDefinition,
  FunctionExpression: functionDefinition,
  ArrowFunctionExpression: arrowFunction,
  ClassDeclaration: declarable<t.ClassDeclaration>(classDefinition),
  ClassExpression: classDefinition,
  ClassBody: classBody,
  ClassMethod: classMethod,
  ClassPrivateMethod: classMethod,
  ClassProperty: classField,
  ClassPrivateProperty: classField,
  ClassAccessorProperty: classField,
  StaticBlock: ({ body }, to, b) => {
    b.list(to, 'statement_block', '{}', to.start, body);
    return 'class_static_block';
  },
  Decorator: ['decorator', 'expression'],

  ImportDeclaration: importStatement,
  ImportDefaultSpecifier: ['identifier'],
  ImportNamespaceSpecifier: ['namespace_import', 'local'],
  ImportSpecifier: specifier,
  ImportAttribute: objectProperty,
  ExportNamedDeclaration: exportStatement,
  ExportDefaultDeclaration: exportStatement,
  ExportAllDeclaration: exportStatement,
  ExportNamespaceSpecifier: ['namespace_export', 'exported'],
  ExportSpecifier: specifier,

  Identifier: ({ name }, { parent, start }) => {
    if (name === 'this') return 'this';
    const isValue = name === 'undefined' && !isBound(parent as Node, start);
    return isValue ? 'undefined' : 'identifier';
  },
  PrivateName: ['private_property_identifier'],
  ThisExpression: ['this'],
  Super: ['super'],
  MetaProperty: ['meta_property'],
  StringLiteral: ['string'],
  DirectiveLiteral: ['string'],
  NumericLiteral: ['number'],
  BigIntLiteral: ['number'],
  NullLiteral: ['null'],
  RegExpLiteral: ['regex'],
  BooleanLiteral: ({ value }) => (value ? 'true' : 'false'),
  TemplateLiteral: ({ quasis, expressions }, to, b) => {
    expressions.forEach((expression, index) => {
      const [before, after] = [quasis[index] as t.Node, quasis[index + 1] as t.Node];
      b.add(b.make(to, 'template_substitution', endOf(before), startOf(after)), expression);
    });
    return 'template_string';
  },
  ArrayExpression: ['array', 'elements'],
  ObjectExpression: ['object', 'properties'],
  ObjectProperty: objectProperty,
  ObjectMethod: (from, to, b) => {
    addSignature(b, to, from, addKey(b, to, from));
    return 'method_definition';
  },
  SpreadElement: ['spread_element', 'argument'],
  MemberExpression: member,
  OptionalMemberExpression: member,
  CallExpression: call,
  OptionalCallExpression: call,
  NewExpression: call,
  TaggedTemplateExpression: ['call_expression', 'tag', 'typeParameters', 'quasi'],
  ImportExpression: ({ source, options }, to, b) => {
    const callee = b.make(to, 'import', to.start, b.wordEnd(to.start));
    b.list(to, 'arguments', '()', callee.end, options ? [source, options] : [source]);
    return 'call_expression';
  },
  ParenthesizedExpression: ({ expression }, to, b) => {
    b.add(to, expression.type === 'TypeCastExpression' ? expression.expression : expression);
    return 'parenthesized_expression';
  },
  SequenceExpression: ['sequence_expression', 'expressions'],
  ConditionalExpression: ['ternary_expression', 'test', 'consequent', 'alternate'],
  BinaryExpression: ['binary_expression', 'left', 'right'],
  LogicalExpression: ['binary_expression', 'left', 'right'],
  UnaryExpression: ['unary_expression', 'argument'],
  UpdateExpression: ['update_expression', 'argument'],
  AwaitExpression: ['await_expression', 'argument'],
  YieldExpression: ['yield_expression', 'argument'],
  AssignmentExpression: ({ operator, left, right }, to, b) => {
    b.addAll(to, [left, right]);
    return operator === '=' ? 'assignment_expression' : 'augmented_assignment_expression';
  },

  JSXElement: ({ openingElement, children, closingElement }, to, b) => {
    if (openingElement.selfClosing) return b.convert(openingElement, to);
    b.addAll(to, [openingElement, ...children.filter(isNotText), closingElement?.name]);
    return 'jsx_element';
  },
  JSXFragment: ({ openingFragment, children }, to, b) => {
    b.addAll(to, [openingFragment, ...children.filter(isNotText)]);
    return 'jsx_element';
  },
  JSXOpeningFragment: ['jsx_opening_element'],
  JSXOpeningElement: ({ name, typeParameters, typeArguments, attributes, selfClosing }, to, b) => {
    b.addAll(to, [name, typeParameters ?? typeArguments, ...attributes]);
    return selfClosing ? 'jsx_self_closing_element' : 'jsx_opening_element';
  },
  JSXIdentifier: (_, to) => {
    const { type, start } = to.parent as Node;
    const isProperty = type === 'jsx_attribute' || (type === 'member_expression' && start < to.start);
    return isProperty ? 'property_identifier' : 'identifier';
  },
  JSXMemberExpression: ['member_expression', 'object', 'property'],
  JSXNamespacedName: ['jsx_namespace_name', 'namespace', 'name'],
  JSXAttribute: ['jsx_attribute', 'name', 'value'],
  JSXExpressionContainer: ({ expression }, to, b) => {
    if (expression.type !== 'JSXEmptyExpression') b.add(to, expression);
    return 'jsx_expression';
  },
  JSXSpreadAttribute: jsxSpread,
  JSXSpreadChild: jsxSpread,

  // Types, TypeScript's and Flow's, are leaves: no detector looks inside one.
  TSTypeAnnotation: ['type_annotation'],
  TypeAnnotation: ['type_annotation'],
  TSTypeParameterDeclaration: ['type_parameters'],
  TypeParameterDeclaration: ['type_parameters'],
  TSTypeParameterInstantiation: ['type_arguments'],
  TypeParameterInstantiation: ['type_arguments'],
  TSTypeAliasDeclaration: declarable(() => 'type_alias_declaration'),
  TypeAlias: ['type_alias_declaration'],
  OpaqueType: ['type_alias_declaration'],
  TSInterfaceDeclaration: declarable(() => 'interface_declaration'),
  InterfaceDeclaration: ['interface_declaration'],
  TSDeclareFunction: declarable(() => 'function_signature'),
  TSDeclareMethod: ({ abstract }) => (abstract ? 'abstract_method_signature' : 'method_signature'),
  TSIndexSignature: ['index_signature'],
  TSAsExpression: ['as_expression', 'expression'],
  TSSatisfiesExpression: ['satisfies_expression', 'expression'],
  TSNonNullExpression: ['non_null_expression', 'expression'],
  TSInstantiationExpression: ['instantiation_expression', 'expression', 'typeParameters'],
  TSTypeAssertion: ({ typeAnnotation, expression }, to, b) => {
    b.make(to, 'type_arguments', to.start, b.find('>', endOf(typeAnnotation)) + 1);
    b.add(to, expression);
    return 'type_assertion';
  },
  TSEnumDeclaration: declarable<t.TSEnumDeclaration>(enumDeclaration),
  EnumDeclaration: enumDeclaration,
  TSModuleDeclaration: declarable(namespace),
  TSModuleBlock: ['statement_block', 'body'],
  TSImportEqualsDeclaration: importEquals,
  TSQualifiedName: ({ left, right }, to, b) => {
    b.add(to, left);
    b.leaf(to, 'property_identifier', right);
    return to.parent?.type === 'import_alias' ? 'nested_identifier' : 'member_expression';
  },
  TSExportAssignment: ['export_statement', 'expression'],
  TSNamespaceExportDeclaration: ['export_statement', 'id'],
};

const RULES = new Map(Object.entries(ROWS).map(([name, row]) => [name, Array.isArray(row) ? byFields(row) : row]));

/** The nodes without a row are Flow's `declare` statements. */
export function ruleFor({ type }: t.Node): Rule<never> {
  return RULES.get(type) ?? ambient;
}

function ambient(): string {
  return 'ambient_declaration';
}

/** For a statement that TypeScript's `declare` may precede. */
function declarable<From extends { declare?: boolean | null }>(rule: Rule<From>): Rule<From> {
  return (from, to, b) => (from.declare ? ambient() : rule(from, to, b));
}

function byFields([type, ...fields]: string[]): Rule<Record<string, t.Node | t.Node[] | null>> {
  return (from, to, b) => {
    for (const field of fields) {
      const part = from[field];
      if (Array.isArray(part)) b.addAll(to, part);
      else b.add(to, part);
    }
    return type as string;
  };
}

/** Whether the name at `start` is being declared. */
function isBound({ type, children }: Node, start: number): boolean {
  return BINDS.test(type) && (type === 'formal_parameters' || children[0]?.start === start);
}

function labelled(type: string): Rule<t.BreakStatement | t.ContinueStatement | t.LabeledStatement> {
  return (from, to, b) => {
    b.leaf(to, 'statement_identifier', from.label);
    if (from.type === 'LabeledStatement') b.add(to, from.body);
    return type;
  };
}

function addCondition(b: TreeBuilder, to: Node, offset: number, test: t.Node): Node {
  return b.list(to, 'parenthesized_expression', '()', offset, [test]);
}

function guarded(from: t.WhileStatement | t.WithStatement, to: Node, b: TreeBuilder): string {
  const isLoop = from.type === 'WhileStatement';
  addCondition(b, to, to.start, isLoop ? from.test : from.object);
  b.add(to, from.body);
  return isLoop ? 'while_statement' : 'with_statement';
}

function forIn({ left, right, body }: t.ForXStatement, to: Node, b: TreeBuilder): string {
  addBinding(b, to, left.type === 'VariableDeclaration' ? (left.declarations[0] as t.VariableDeclarator).id : left);
  b.addAll(to, [right, body]);
  return 'for_in_statement';
}

function member(from: t.MemberExpression | t.OptionalMemberExpression, to: Node, b: TreeBuilder): string {
  b.add(to, from.object);
  if (from.computed || from.property.type !== 'Identifier') b.add(to, from.property);
  else b.leaf(to, 'property_identifier', from.property);
  return from.computed ? 'subscript_expression' : 'member_expression';
}

function call(from: t.CallExpression | t.OptionalCallExpression | t.NewExpression, to: Node, b: TreeBuilder): string {
  const types = from.typeParameters ?? from.typeArguments;
  const headEnd = endOf(types ?? from.callee);
  b.add(to, from.callee);
  b.add(to, types);
  if (headEnd < to.end) b.addAll(b.make(to, 'arguments', b.find('(', headEnd), to.end), from.arguments);
  return from.type === 'NewExpression' ? 'new_expression' : 'call_expression';
}

function isNotText({ type }: t.Node): boolean {
  return type !== 'JSXText';
}

function jsxSpread(from: t.JSXSpreadAttribute | t.JSXSpreadChild, to: Node, b: TreeBuilder): string {
  const value = from.type === 'JSXSpreadChild' ? from.expression : from.argument;
  b.add(b.make(to, 'spread_element', b.find('.', to.start), endOf(value)), value);
  return 'jsx_expression';
}
