/** C# as the rules see it. */
import { handlerAt, type Readers, View } from '../analysis/view.js';
import { childOfType, find, type Node } from '../parse/tree.js';
import type { Unit } from './file.js';
import { bodyOf, childrenOfType, initialiserOf, isCreation } from './syntax.js';

const EMPTY = /^(?:new\s+(?:(?:List|HashSet)<[\w.?]+>\(\)|[\w.?]+\[0\])|(?:Array|Enumerable)\.Empty<[\w.?]+>\(\))$/;

/** `variesByBuild` says whether an `#if` lies in the member around a node, where it may hide an assignment. */
export function viewOf(unit: Unit, variesByBuild: (node: Node) => boolean): View {
  return new View({
    tree: unit,
    readers: readersOf(unit),
    operators: { '/': 'divides as its types do' },
    sizes: /^(?:(?:Long)?Length|Count(?:\(\))?)$/,
    scope: {
      valueOf: (node) => unit.locals.valueOf(node),
      fixedValueOf: (name) => {
        const value = unit.locals.fixedValueOf(name);
        const isSteady = value && (isCreation(value) || unit.locals.isConst(name) || !variesByBuild(name));
        return isSteady && !isConverted(value, unit) ? value : undefined;
      },
      callsAsync: ({ children: [callee] }) => {
        const isMember = callee?.type === 'identifier' && !unit.locals.lookUp(callee);
        const methods = isMember ? unit.membersNamed(unit.text(callee), callee) : [];
        return methods.length > 0 && methods.every((method) => unit.has(method, /^async$/));
      },
    },
  });
}

function readersOf(unit: Unit): Readers {
  const matching = (node: Node, pattern: RegExp) => pattern.exec(unit.text(node))?.[1];
  return {
    literal: {
      boolean_literal: (node) => ({ value: unit.text(node) === 'true' }),
      null_literal: () => ({ value: null }),
      integer_literal: (node) => ({ value: Number(matching(node, /^(\d{1,9})$/)) }),
      // Escapes give one string several spellings.
      string_literal: (node) => /^"[^\\"]*"$/.test(unit.text(node)) && { value: unit.text(node).slice(1, -1) },
    },
    new: {
      typeof_expression: () => ({ what: 'a type' }),
      collection_expression: (node) => /^\[\s*\]$/.test(unit.text(node)) && { what: 'a collection', items: [] },
      invocation_expression: (node) => EMPTY.test(unit.text(node)) && { what: 'a collection', items: [] },
      'array_creation_expression implicit_array_creation_expression': (node) => ({
        what: 'an array',
        items: EMPTY.test(unit.text(node)) ? [] : childOfType(node, 'initializer_expression')?.children,
      }),
      // `new int?()` is null.
      'object_creation_expression implicit_object_creation_expression': (node) =>
        unit.createdType(node) !== 'Nullable' &&
        node.children[0]?.type !== 'nullable_type' && {
          what: 'a new object',
          items: EMPTY.test(unit.text(node)) ? [] : undefined,
        },
    },
    assign: {
      'prefix_unary_expression postfix_unary_expression': (node) =>
        /^(?:\+\+|--)|(?:\+\+|--)$/.test(unit.text(node)) && { to: node.children[0] ?? node },
      // The type of the variable is declared elsewhere, and may convert anything but what a call was written to give.
      assignment_expression: (node) => {
        const [to, value] = node.children;
        const isKept = unit.operatorOf(node) === '=' && value && holdsCall(value);
        return to && node.parent?.type !== 'initializer_expression' && { to, value: isKept ? value : undefined };
      },
      local_declaration_statement: (node) => {
        const declarators = childOfType(node, 'variable_declaration')?.children ?? [];
        const [to, value] = declarators.at(-1)?.children ?? [];
        const isKept = declarators[0]?.type === 'implicit_type' || (value && holdsCall(value));
        return to && { to, value: isKept ? value : undefined, declares: true };
      },
    },
    label: { labeled_statement: () => ({}) },
    loop: { foreach_statement: ({ children }) => ({ over: children.at(-2), body: children.at(-1) as Node }) },
    try: {
      try_statement: (node) => ({
        body: node.children[0] as Node,
        handlers: childrenOfType(node, 'catch_clause').map((handler) =>
          handlerAt(handler, [unit.typeName(childOfType(handler, 'catch_declaration')?.children[0]) || 'Exception']),
        ),
      }),
    },
    function: {
      local_function_statement: (node) => {
        const name = node.parent?.type === 'block' ? unit.nameOf(node) : undefined;
        return { body: bodyOf(node) ?? node, name, isHoisted: true };
      },
      'method_declaration constructor_declaration accessor_declaration': (node) => ({ body: bodyOf(node) ?? node }),
      'lambda_expression anonymous_method_expression': (node) => {
        const { parent } = node;
        const isHeld = parent?.type === 'variable_declarator' && initialiserOf(parent) === node;
        return { body: node.children.at(-1) ?? node, name: isHeld ? unit.nameOf(parent) : undefined };
      },
    },
  };
}

function holdsCall(node: Node): boolean {
  return find(node, ({ type }) => type === 'invocation_expression') !== undefined;
}

/** A variable of another type than its initialiser holds the result of a conversion. */
function isConverted(value: Node, unit: Unit): boolean {
  const declared = value.parent?.parent?.children[0];
  if (!declared || declared.type === 'implicit_type' || value.type === 'typeof_expression') return false;
  if (isCreation(value))
    return declared.type === 'nullable_type' || unit.typeName(declared) !== unit.createdType(value);
  return declared.type !== 'predefined_type' || !/_literal$|^(?:binary|prefix_unary)_expression$/.test(value.type);
}
