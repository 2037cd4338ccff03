import { ancestor, type IndexedTree, type Node, unwrap } from '../parse/tree.js';
import { declaredName, initialiserOf, isFunction, isType } from './syntax.js';

const DECLARATIONS = [
  'variable_declarator',
  'parameter',
  'implicit_parameter',
  'declaration_expression',
  'declaration_pattern',
  'foreach_statement',
  'local_function_statement',
];

/** What {@link Locals} needs of the file that holds it. */
interface Unit extends IndexedTree {
  has(declaration: Node, modifier: RegExp): boolean;
  membersNamed(name: string, node: Node): Node[];
}

/** The variables, parameters and local functions of a file, and what they hold. */
export class Locals {
  readonly #scopes = new Map<Node, Map<string, Node>>();
  readonly #reassigned = new Set<Node | undefined>();

  constructor(readonly unit: Unit) {
    for (const declaration of unit.nodes(...DECLARATIONS)) {
      const scope = declaration.type === 'foreach_statement' ? declaration : ancestor(declaration, isScope);
      if (!scope || declaration.parent?.parent?.type === 'field_declaration') continue;
      const names = this.#scopes.get(scope) ?? new Map<string, Node>();
      const name = unit.text(nameOf(declaration));
      // Each branch of an `#if` may declare it with another value.
      if (names.has(name)) this.#reassigned.add(declaration);
      this.#scopes.set(scope, names.set(name, declaration));
    }
    for (const name of writtenNames(unit)) this.#reassigned.add(this.lookUp(name));
  }

  lookUp(name: Node): Node | undefined {
    const text = this.unit.text(name);
    for (let scope = name.parent; scope; scope = scope.parent) {
      const declaration = this.#scopes.get(scope)?.get(text);
      if (declaration) return declaration;
    }
    return undefined;
  }

  /** The declarator of the variable or field that `node` names. */
  declaratorOf(node: Node): Node | undefined {
    if (node.type !== 'identifier') return undefined;
    const declaration = this.lookUp(node) ?? this.unit.membersNamed(this.unit.text(node), node)[0];
    return declaration?.type === 'variable_declarator' ? declaration : undefined;
  }

  /** Whether `node` names a constant, local or not, that has one value in every build. */
  isConst(node: Node): boolean {
    const declarator = this.declaratorOf(node);
    const statement = declarator?.parent?.parent;
    if (!statement || !this.unit.has(statement, /^const$/) || this.#reassigned.has(declarator)) return false;
    return this.unit.membersNamed(this.unit.text(node), node).length < 2;
  }

  /** The initialiser of a constant, or of a local variable that is set once. */
  fixedValueOf(name: Node): Node | undefined {
    const declarator = this.declaratorOf(name);
    const isFixed = declarator && (this.isConst(name) || (this.lookUp(name) && !this.#reassigned.has(declarator)));
    return isFixed ? initialiserOf(declarator) : undefined;
  }

  /** The expression behind such a name, at any remove. Otherwise `node` itself. */
  valueOf(node: Node): Node {
    const seen = new Set<Node>();
    let value = unwrap(node);
    while (!seen.has(value)) {
      seen.add(value);
      value = unwrap(this.fixedValueOf(value) ?? value);
    }
    return value;
  }
}

function isScope(node: Node): boolean {
  return isFunction(node) || isType(node) || /^(?:block|(?:for|using)_statement)$/.test(node.type);
}

function nameOf(declaration: Node): Node | undefined {
  const { type, children } = declaration;
  if (type === 'implicit_parameter') return declaration;
  if (type === 'foreach_statement') return children[1];
  if (type === 'variable_declarator' || type === 'local_function_statement') return declaredName(declaration);
  return children.findLast((child) => child.type === 'identifier');
}

/** The names that are assigned to, stepped, or passed by reference. */
function writtenNames(unit: Unit): Node[] {
  const assigned = unit.nodes('assignment_expression').flatMap(({ children: [left] }) => {
    return left?.type === 'tuple_expression' ? left.children.flatMap(({ children }) => children) : (left ?? []);
  });
  const changed = [
    ...unit.nodes('prefix_unary_expression', 'postfix_unary_expression').filter((n) => /\+\+|--|^&/.test(unit.text(n))),
    ...unit.nodes('ref_expression'),
    ...unit
      .nodes('argument')
      .filter(({ start, children }) =>
        /\b(?:ref|out)\s/.test(unit.text({ start, end: children.at(-1)?.start ?? start })),
      ),
  ];
  return [...assigned, ...changed.flatMap(({ children }) => children)].filter(({ type }) => type === 'identifier');
}
