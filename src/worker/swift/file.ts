import type { Source } from '../parse/tree.js';
import { type Declaration, declarationOf, importedBy, inherited, isType } from './declarations.js';
import { flatten, type Node } from './parse.js';
import { type Binding, bindingsOf } from './scope.js';
import { type Statement, statementsOf } from './statements.js';
import { bare, type Call, callAt, isIdentifier, nameOf, receiverOf } from './syntax.js';

/** One parsed file: its statements, declarations and calls in source order, and what its names stand for. */
export class SwiftFile {
  readonly nodes: Node[];
  readonly statements: Statement[] = [];
  readonly declarations: Declaration[] = [];
  readonly calls: Call[];
  readonly imports: string[];
  readonly #blocks = new Map<Node, Statement[]>();
  readonly #statementOf = new Map<Node, Statement>();
  readonly #declared = new Map<Statement, Declaration>();
  /** By block, or by the path of a type, whose extensions share its members. */
  readonly #scopes = new Map<Node | string, Map<string, Binding[]>>();
  readonly #types = new Map<string, Declaration>();

  constructor(
    root: Node,
    readonly source: Source,
  ) {
    this.nodes = flatten([root]);
    for (const block of this.nodes.filter(({ text }) => text === '{')) this.#read(block);
    this.statements.sort((a, b) => a.start - b.start);
    this.declarations.sort((a, b) => a.start - b.start);
    for (const { nodes } of this.statements) this.#noteAssignment(nodes);
    this.calls = this.nodes.flatMap((node) => (this.isUse(node) && callAt(node)) || []);
    this.imports = this.declarations.flatMap((declaration) => importedBy(declaration) ?? []);
  }

  statementsIn(block: Node | undefined): Statement[] {
    return (block && this.#blocks.get(block)) ?? [];
  }

  /** The statements that hold a node, innermost first. */
  statementsAround(node: Node): Statement[] {
    const around: Statement[] = [];
    for (let above: Node | undefined = node; above; above = above.parent) {
      const statement = this.#statementOf.get(above);
      if (statement) around.push(statement);
    }
    return around;
  }

  /** The types and functions that hold a node, innermost first. */
  declarationsAround(node: Node): Declaration[] {
    return this.statementsAround(node).flatMap((statement) => this.#declared.get(statement) ?? []);
  }

  declarationAt(statement: Statement): Declaration | undefined {
    return this.#declared.get(statement);
  }

  /** The declaration of a type, as opposed to its extensions, by its path or its own name. */
  type(name: string): Declaration | undefined {
    return this.#types.get(name);
  }

  /** Whether a name is used here, rather than declared or written as a label. */
  isUse(node: Node): boolean {
    if (!isIdentifier(node)) return false;
    const isLabel =
      node.next?.text === ':' && node.parent?.text === '(' && [undefined, ','].includes(node.previous?.text);
    const statement = this.#statementOf.get(node);
    const declaration = statement && this.#declared.get(statement);
    return !isLabel && !(declaration && node.start < declaration.title.end);
  }

  /** What `name` or `self.name` stands for: one variable, or all overloads of a function. Empty if not in this file. */
  lookUp(node: Node | undefined): Binding[] {
    const receiver = node && receiverOf(node);
    if (node?.kind !== 'name' || (receiver !== undefined && !/^[Ss]elf$/.test(receiver))) return [];
    const name = nameOf(node);
    for (let block = node.parent; block; block = block.parent) {
      const type = this.#typeWithBody(block);
      const found = type ? this.members(type.path, name) : receiver ? [] : this.#locals(block, name, node.start);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** The members of that name, from the nearest of the type and its ancestors in this file that has any. */
  members(path: string, name: string): Binding[] {
    const paths = new Set([path]);
    for (const each of paths) {
      const found = this.#scopes.get(each)?.get(name);
      if (found) return found;
      const type = this.type(each);
      for (const parent of type ? inherited(type) : []) paths.add(this.type(parent)?.path ?? parent);
    }
    return [];
  }

  /** All that a local variable is given. */
  valuesOf(variable: Declaration): Node[][] {
    const named = this.#scopes.get(variable.statement.block)?.get(variable.name) ?? [];
    return named.find(({ declaration }) => declaration === variable)?.values ?? [];
  }

  /** Follows a lone name to the expression that its `let` gives it. */
  valueOf(nodes: Node[]): Node[] {
    const expression = bare(nodes);
    const [binding] = expression.length === 1 ? this.lookUp(expression[0]) : [];
    return binding?.declaration?.keyword === 'let' && binding.values.length === 1
      ? bare(binding.values[0] ?? [])
      : expression;
  }

  /** Every node of an expression and of all that its names are given in this file, at any remove. */
  trail(nodes: Node[]): Node[] {
    const found = new Set(flatten(nodes));
    const followed = new Set<Binding>();
    for (const node of found) {
      const bindings = this.isUse(node) ? this.lookUp(node) : [];
      const values = bindings
        .filter((each) => !followed.has(each) && followed.add(each))
        .flatMap((each) => each.values);
      for (const value of values) if (!found.has(value[0] as Node)) for (const each of flatten(value)) found.add(each);
    }
    return [...found];
  }

  #read(block: Node): void {
    const statements = statementsOf(block);
    const owner = this.#typeWithBody(block);
    this.#blocks.set(block, statements);
    for (const statement of statements) {
      this.statements.push(statement);
      for (const node of statement.nodes) this.#statementOf.set(node, statement);
      const declaration = declarationOf(statement, owner);
      if (declaration) this.#declare(declaration);
      for (const binding of bindingsOf(statement, declaration)) {
        this.#bind(owner && binding.block === block ? owner.path : binding.block, binding);
      }
    }
  }

  #declare(declaration: Declaration): void {
    this.declarations.push(declaration);
    this.#declared.set(declaration.statement, declaration);
    if (!isType(declaration) || declaration.keyword === 'extension') return;
    this.#types.set(declaration.path, declaration);
    if (!this.#types.has(declaration.name)) this.#types.set(declaration.name, declaration);
  }

  #bind(scope: Node | string, binding: Binding): void {
    const names = this.#scopes.get(scope) ?? new Map<string, Binding[]>();
    this.#scopes.set(scope, names.set(binding.name, [...(names.get(binding.name) ?? []), binding]));
  }

  #locals(block: Node, name: string, at: number): Binding[] {
    const named = this.#scopes.get(block)?.get(name) ?? [];
    const visible = named.filter(({ visible }) => visible.start <= at && at < visible.end);
    const latest = visible.at(-1);
    return latest && latest.visible !== block ? [latest] : visible;
  }

  #typeWithBody(block: Node): Declaration | undefined {
    const statement = this.#statementOf.get(block);
    const declaration = statement && this.#declared.get(statement);
    return declaration?.body === block && isType(declaration) ? declaration : undefined;
  }

  #noteAssignment(nodes: Node[]): void {
    const at = nodes[0]?.text === 'self' ? 2 : 0;
    if (nodes[at + 1]?.text === '=' && nodes[at + 2]) this.lookUp(nodes[at])[0]?.values.push(nodes.slice(at + 2));
  }
}
