import { childOfType, type Node, type Source } from '../parse/tree.js';
import { isDefinition, isFunction, ownerOf, parametersOf } from './syntax.js';

/** One place where a name gets a value. */
export interface Write {
  /** The expression or definition that the value comes from. */
  node: Node;
  /** The name stands for `node` itself, not for an element, a part or the result of entering it. */
  exact: boolean;
}

/** `import a.b as c` has the module `a.b` and no name; `from a import b` has the module `a` and the name `b`. */
interface Imported {
  module: string;
  name?: string;
}

export interface Binding {
  name: string;
  scope: Node;
  writes: Write[];
  imports: Imported[];
  /** Its position, if it is a parameter. */
  parameter?: number;
}

const COMPREHENSION = /_comprehension$|^generator_expression$/;
const PATTERN = /^(?:pattern_list|(?:tuple|list|list_splat)_pattern|as_pattern_target|tuple|list)$/;

/** Which variable each identifier means, by Python's rules. */
export class Scopes {
  /** The modules behind `from … import *`. */
  readonly wildcards: string[] = [];
  /** Every module that an import statement names. */
  readonly modules = new Set<string>();
  /** The identifiers that give a name its value, as opposed to reading it. */
  readonly targets = new Set<Node>();
  readonly #scopes = new Map<Node, Map<string, Binding>>();
  readonly #source: Source;

  constructor(nodes: (type: string) => Node[], source: Source) {
    this.#source = source;
    for (const fn of [...nodes('function_definition'), ...nodes('lambda')]) this.#declareParameters(fn);
    for (const statement of nodes('global_statement')) this.#share(statement, nodes('program')[0]);
    for (const node of [...nodes('function_definition'), ...nodes('class_definition')]) {
      this.#write(node.children[0], node, true, scopeOf(node));
    }
    for (const node of [...nodes('import_statement'), ...nodes('import_from_statement')]) this.#declareImports(node);
    for (const node of nodes('assignment')) this.#write(node.children[0], assignedValue(node), true);
    for (const type of ['augmented_assignment', 'for_statement', 'for_in_clause']) {
      for (const { children } of nodes(type)) this.#write(children[0], children[1], false);
    }
    // `:=` writes past any comprehension around it.
    for (const node of nodes('named_expression')) {
      this.#write(node.children[0], node.children[1], false, ownerOf(node) ?? nodes('program')[0]);
    }
    for (const { children } of nodes('as_pattern')) this.#write(children[1], children[0], false);
    for (const node of [...nodes('dotted_name'), ...nodes('splat_pattern')]) this.#capture(node);
    for (const statement of nodes('nonlocal_statement')) this.#handOutwards(statement);
  }

  lookUp(identifier: Node, name = this.#source.of(identifier)): Binding | undefined {
    const innermost = scopeOf(identifier);
    for (let scope = innermost; scope; scope = scopeOf(scope)) {
      // A method does not see the names of its class.
      if (scope.type === 'class_definition' && scope !== innermost) continue;
      const binding = this.#scopes.get(scope)?.get(name);
      if (binding) return binding;
    }
    return undefined;
  }

  declaredIn(scope: Node): ReadonlyMap<string, Binding> {
    return this.#tableOf(scope);
  }

  #tableOf(scope: Node): Map<string, Binding> {
    if (!this.#scopes.has(scope)) this.#scopes.set(scope, new Map());
    return this.#scopes.get(scope) as Map<string, Binding>;
  }

  #declare(name: string, scope: Node): Binding {
    const table = this.#tableOf(scope);
    if (!table.has(name)) table.set(name, { name, scope, writes: [], imports: [] });
    return table.get(name) as Binding;
  }

  #declareParameters(fn: Node): void {
    for (const [index, identifier] of parametersOf(fn).entries()) {
      this.targets.add(identifier);
      this.#declare(this.#source.of(identifier), fn).parameter = index;
    }
  }

  #write(target: Node | undefined, value: Node | undefined, exact: boolean, scope = target && scopeOf(target)): void {
    if (!target || !scope) return;
    if (PATTERN.test(target.type)) for (const part of target.children) this.#write(part, value, false);
    if (target.type !== 'identifier') return;
    this.targets.add(target);
    const binding = this.#declare(this.#source.of(target), scope);
    if (value) binding.writes.push({ node: value, exact });
  }

  /** A bare name in a `case` pattern takes a part of the subject. */
  #capture(node: Node): void {
    const name = /^\**(\w+)$/.exec(this.#source.of(node))?.[1];
    const scope = /^(?:case|keyword|union|list|tuple|dict)_pattern$/.test(node.parent?.type ?? '') && scopeOf(node);
    if (name && scope) this.#declare(name, scope).writes.push({ node, exact: false });
  }

  #share(statement: Node, module: Node | undefined): void {
    const scope = scopeOf(statement);
    if (!scope || !module) return;
    for (const name of statement.children.map((identifier) => this.#source.of(identifier))) {
      this.#tableOf(scope).set(name, this.#declare(name, module));
    }
  }

  /** What a function writes to a `nonlocal` name, it writes to the variable of the function around it. */
  #handOutwards(statement: Node): void {
    const table = this.#tableOf(scopeOf(statement) ?? statement);
    for (const identifier of statement.children) {
      const name = this.#source.of(identifier);
      const writes = table.get(name)?.writes ?? [];
      table.delete(name);
      this.lookUp(identifier)?.writes.push(...writes);
    }
  }

  #declareImports(statement: Node): void {
    const text = (node: Node | undefined): string => this.#source.of(node).replace(/[\s\\]/g, '');
    const isFrom = statement.type === 'import_from_statement';
    const from = isFrom ? text(statement.children[0]) : undefined;
    if (from !== undefined) this.modules.add(from);
    if (from !== undefined && childOfType(statement, 'wildcard_import')) this.wildcards.push(from);

    for (const item of statement.children.slice(isFrom ? 1 : 0)) {
      if (item.type === 'wildcard_import') continue;
      const [original, alias] = item.type === 'aliased_import' ? item.children : [item];
      if (alias) this.targets.add(alias);
      const name = text(original);
      // `import a.b` binds `a`.
      const bound = alias ? name : (name.split('.')[0] as string);
      const imported = from === undefined ? { module: bound } : { module: from, name };
      this.#declare(alias ? text(alias) : bound, scopeOf(statement) ?? statement).imports.push(imported);
      // What is imported from a package may be a module of it.
      this.modules.add(dottedName({ module: from ?? name, name: imported.name }));
    }
  }
}

export function dottedName({ module, name }: Imported): string {
  return name === undefined ? module : `${module}${module.endsWith('.') ? '' : '.'}${name}`;
}

/** The last value of `a = b = value`; undefined for a bare annotation. */
export function assignedValue(assignment: Node): Node | undefined {
  const value = assignment.children.at(-1);
  if (value?.type === 'assignment') return assignedValue(value);
  return value?.type === 'type' ? undefined : value;
}

/** Defaults, annotations and bases belong to the scope around a definition. */
function scopeOf(node: Node): Node | undefined {
  for (let inner = node, above = node.parent; above; inner = above, above = above.parent) {
    if (!above.parent || COMPREHENSION.test(above.type)) return above;
    if ((isDefinition(above) || isFunction(above)) && inner === above.children.at(-1)) return above;
  }
  return undefined;
}
