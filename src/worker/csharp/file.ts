import { groupBy } from '../../shared/collections.js';
import { childOfType, IndexedTree, type Node, type Source, unwrap } from '../parse/tree.js';
import { Locals } from './scope.js';
import {
  argumentsOf,
  childrenOfType,
  declaredName,
  isCreation,
  isFunction,
  isString,
  isType,
  lastName,
  membersOf,
  receiverOf,
  TYPES,
  typeAround,
} from './syntax.js';

/** One link of a chain: `.Name` or `.Name(args)`. */
export interface Step {
  /** The chain up to and including this link. */
  node: Node;
  name: string;
  nameNode: Node;
  receiver: Node | undefined;
  /** Empty for a property. */
  args: Node[];
}

const USING = /^(?:global\s+)?using\s+(?<isStatic>static\s+)?(?:(?<alias>\w+)\s*=\s*)?(?:global::)?(?<path>[\w.]+)/;

/** A parsed C# file, with the look-ups that every detector needs. */
export class Unit extends IndexedTree {
  /** In source order. */
  readonly types: Node[];
  /** `new T(…)` and `new(…)`. */
  readonly creations: Node[];
  readonly calls: Step[];
  readonly usings: string[] = [];
  /** The types whose members `using static` lets it name. */
  readonly staticUsings: string[] = [];
  readonly locals: Locals;
  readonly #aliases = new Map<string, string>();
  readonly #members = new Map<Node, Map<string, Node[]>>();

  constructor(root: Node, source: Source) {
    super(root, source);
    this.types = this.nodes(...TYPES).sort((a, b) => a.start - b.start);
    this.creations = this.nodes('object_creation_expression', 'implicit_object_creation_expression');
    for (const directive of this.nodes('using_directive')) {
      const { isStatic, alias, path = '' } = USING.exec(this.text(directive))?.groups ?? {};
      const name = path.slice(path.lastIndexOf('.') + 1);
      this.usings.push(path);
      if (alias) this.#aliases.set(alias, name);
      if (isStatic) this.staticUsings.push(name);
    }
    this.calls = this.nodes('invocation_expression').flatMap((node) => this.step(node) ?? []);
    this.locals = new Locals(this);
  }

  uses(library: RegExp): boolean {
    return this.usings.some((path) => library.test(path));
  }

  nameOf(declaration: Node): string {
    return this.text(declaredName(declaration)).replace('@', '');
  }

  /** The type that a method declares as its result. */
  resultTypeOf(declaration: Node): string {
    const { children } = declaration;
    return isFunction(declaration) ? this.text(children[children.indexOf(declaredName(declaration) as Node) - 1]) : '';
  }

  /** The simple name of the type that `node` spells, with a `using` alias undone. */
  typeName(node: Node | undefined): string {
    return this.unaliased(this.text(lastName(node)));
  }

  /** The type of `new T(…)`, or of the variable that `new(…)` is put in. */
  createdType(creation: Node): string {
    if (creation.type === 'object_creation_expression') return this.typeName(creation.children[0]);
    const isDeclared = isCreation(creation) && creation.parent?.type === 'variable_declarator';
    return isDeclared ? this.typeName(creation.parent?.parent?.children[0]) : '';
  }

  unaliased(name: string): string {
    return this.#aliases.get(name) ?? name;
  }

  has(declaration: Node, modifier: RegExp): boolean {
    return childrenOfType(declaration, 'modifier').some((node) => modifier.test(this.text(node)));
  }

  operatorOf({ children: [left, right] }: Node): string {
    return left && right ? this.source.text.slice(left.end, right.start).trim() : '';
  }

  /** The contents of a string literal, as written. */
  stringOf(node: Node | undefined): string | undefined {
    return isString(node) ? this.text(node).replace(/^@?"+\s*|\s*"+(?:u8)?$/g, '') : undefined;
  }

  /** A call or a member access, as a link of its chain. */
  step(node: Node | undefined): Step | undefined {
    const callee = node?.type === 'invocation_expression' ? node.children[0] : node;
    const nameNode = lastName(callee);
    if (!node || !nameNode) return undefined;
    return { node, name: this.text(nameNode), nameNode, receiver: receiverOf(callee), args: argumentsOf(node) };
  }

  /** The links of the chain that ends in `node`, from the first. */
  stepsTo(node: Node | undefined): Step[] {
    const steps: Step[] = [];
    for (let step = this.step(node); step; step = this.step(step.receiver && unwrap(step.receiver)))
      steps.unshift(step);
    return steps;
  }

  /** The links that follow `node` in its chain. */
  stepsAfter(node: Node): Step[] {
    const steps: Step[] = [];
    for (let link = node; link.parent; ) {
      const access: Node = link.parent;
      if (access.type !== 'postfix_unary_expression' && receiverOf(access) !== link) break;
      const isCalled = access.parent?.type === 'invocation_expression' && access.parent.children[0] === access;
      link = isCalled ? (access.parent as Node) : access;
      const step = this.step(link);
      if (step) steps.push(step);
    }
    return steps;
  }

  basesOf(type: Node): string[] {
    return (childOfType(type, 'base_list')?.children ?? []).map((base) => this.typeName(base)).filter(Boolean);
  }

  /** The declarations of this file that make up a type: its parts, then those of its bases. */
  lineageOf(name: string): Node[] {
    const names = new Set([name]);
    const found: Node[] = [];
    for (const each of names) {
      const parts = this.types.filter((type) => this.nameOf(type) === each);
      found.push(...parts);
      for (const base of parts.flatMap((part) => this.basesOf(part))) names.add(base);
    }
    return found;
  }

  /** The methods, properties, field declarators and nested types of this file that a bare name may mean at `node`. */
  membersNamed(name: string, node: Node): Node[] {
    for (let type = typeAround(node); type; type = typeAround(type)) {
      const found = this.#membersByName(type).get(name);
      if (found) return found;
    }
    return [];
  }

  #membersByName(type: Node): Map<string, Node[]> {
    const known = this.#members.get(type);
    if (known) return known;
    const members = this.lineageOf(this.nameOf(type)).flatMap(namedMembersOf);
    const byName = groupBy(members, (member) => this.nameOf(member));
    this.#members.set(type, byName);
    return byName;
  }
}

/** The members that code can name. A field declaration stands for each of its variables. */
export function namedMembersOf(type: Node): Node[] {
  return membersOf(type).flatMap((member) => {
    if (member.type === 'field_declaration') {
      return childrenOfType(childOfType(member, 'variable_declaration'), 'variable_declarator');
    }
    return isType(member) || /^(?:method|property)_declaration$/.test(member.type) ? [member] : [];
  });
}
