import { ancestor, childOfType, type Node, type Source, walk } from '../parse/tree.js';
import { initialiserOf, isClass, isFunction, keyOf, parametersOf, stringOf } from './syntax.js';

/** An expression, and the properties that destructuring then reads from it. An array element is `[]`. */
export interface Value {
  node: Node;
  path: string[];
}

export interface Binding {
  name: string;
  kind: 'import' | 'variable' | 'parameter';
  /** The node that it is visible in; for a parameter, its function. */
  scope: Node;
  /** Its declaration or initialiser, and each later assignment. A loop variable has its iterable. */
  values: Value[];
  /** For an import, the exported name (none for the whole module); for a parameter, what is destructured. */
  path: string[];
  module?: string;
  /** A parameter's position. */
  index?: number;
}

const BLOCK_SCOPES = new Set(['statement_block', 'for_statement', 'for_in_statement', 'switch_body', 'program']);

/** Which declaration each identifier of a file refers to. */
export class Scopes {
  readonly #source: Source;
  /** By name and then by scope, so that a global costs one look and not one for each level. */
  readonly #bindings = new Map<string, Map<Node, Binding>>();
  readonly #declared = new Map<Node, Binding[]>();

  constructor(root: Node, source: Source) {
    this.#source = source;
    const assignments: Node[] = [];
    walk(root, (node) => {
      if (node.type === 'assignment_expression') assignments.push(node);
      else this.#declareIn(node);
    });
    for (const { children } of assignments) {
      const [left, right] = children;
      if (!left || !right) continue;
      this.#eachName(left, [], (name, path) => this.lookUp(name)?.values.push({ node: right, path }));
    }
  }

  lookUp(identifier: Node): Binding | undefined {
    const byScope = this.#bindings.get(this.#source.of(identifier));
    if (!byScope) return undefined;
    for (let scope = identifier.parent; scope; scope = scope.parent) {
      const binding = byScope.get(scope);
      if (binding) return binding;
    }
    return undefined;
  }

  declaredIn(scope: Node): readonly Binding[] {
    return this.#declared.get(scope) ?? [];
  }

  #declareIn(node: Node): void {
    const [first, second] = node.children;
    if (!first) return;
    if (node.type === 'variable_declarator') {
      const hoisted = node.parent?.type === 'variable_declaration';
      const scope = ancestor(node, (above) =>
        hoisted ? isFunction(above) || !above.parent : BLOCK_SCOPES.has(above.type),
      );
      this.#declare(first, scope ?? node, initialiserOf(node));
    } else if (node.type === 'for_in_statement') this.#declare(first, node, second, ['[]']);
    else if (node.type === 'catch_clause' && second) this.#declare(first, node);
    else if (node.type === 'import_statement') this.#declareImports(node);
    else if (isFunction(node) || isClass(node) || node.type === 'enum_declaration') this.#declareCallable(node);
  }

  #declareCallable(node: Node): void {
    const name = node.children.find(({ type }) => type === 'identifier' || type === 'type_identifier');
    if (name && node.type !== 'arrow_function') {
      const scope = node.type.endsWith('declaration') ? ancestor(node, ({ type }) => BLOCK_SCOPES.has(type)) : node;
      this.#bind(name, { kind: 'variable', scope: scope ?? node, path: [] }).values.push({ node, path: [] });
    }
    parametersOf(node).forEach((parameter, index) => {
      this.#eachName(parameter, [], (each, path) => this.#bind(each, { kind: 'parameter', scope: node, path, index }));
    });
  }

  #declareImports(statement: Node): void {
    const scope = statement.parent ?? statement;
    const holder = childOfType(statement, 'import_require_clause') ?? statement;
    const module = stringOf(childOfType(holder, 'string'), this.#source) ?? '';
    walk(statement, (node) => {
      if (node.type !== 'identifier' && node.type !== 'import_specifier') return true;
      const exported = node.type === 'import_specifier' ? [keyOf(node, this.#source)] : [];
      const path = node.parent?.type === 'import_clause' ? ['default'] : exported;
      this.#bind(node.children.at(-1) ?? node, { kind: 'import', scope, path, module });
      return false;
    });
  }

  #declare(pattern: Node, scope: Node, value?: Node, prefix: string[] = []): void {
    this.#eachName(pattern, prefix, (name, path) => {
      const binding = this.#bind(name, { kind: 'variable', scope, path: [] });
      if (value) binding.values.push({ node: value, path });
    });
  }

  #bind(identifier: Node, { kind, scope, path, module, index }: Omit<Binding, 'name' | 'values'>): Binding {
    const name = this.#source.of(identifier);
    const byScope = this.#bindings.get(name) ?? new Map<Node, Binding>();
    const known = byScope.get(scope);
    if (known) return known;
    const binding: Binding = { name, kind, scope, values: [], path, module, index };
    this.#bindings.set(name, byScope.set(scope, binding));
    if (!this.#declared.get(scope)?.push(binding)) this.#declared.set(scope, [binding]);
    return binding;
  }

  #eachName(pattern: Node, path: string[], found: (name: Node, path: string[]) => unknown): void {
    const { type, children } = pattern;
    if (type === 'identifier') found(pattern, path);
    else if (type === 'shorthand_property_identifier_pattern') found(pattern, [...path, this.#source.of(pattern)]);
    else if (type === 'object_pattern') for (const child of children) this.#eachName(child, path, found);
    else if (type === 'array_pattern') for (const child of children) this.#eachName(child, [...path, '[]'], found);
    else if (type === 'pair_pattern' && children[1]) {
      this.#eachName(children[1], [...path, keyOf(pattern, this.#source)], found);
    } else if (type.endsWith('_pattern') && children[0]) this.#eachName(children[0], path, found);
  }
}
