import { childOfType, type Node } from '../parse/tree.js';
import { attributesOf } from './attributes.js';
import { inheritedTeardownOf } from './blocks.js';
import type { Definitions } from './definitions.js';
import type { Unit } from './file.js';
import {
  argumentsOf,
  childrenOfType,
  declaredName,
  isType,
  memberKey,
  receiverOf,
  teardownKey,
  typeAround,
  typeKey,
} from './syntax.js';

/** Where an identifier declares something, or names a type without running any of it. */
const NOT_A_USE =
  /^(?:\w+_declaration|local_function_statement|parameter|attribute|base_list|typeof_expression|nullable_type|array_type|(?:alias_)?qualified_name|declaration_(?:expression|pattern))$/;

/** Records what each name of a file may lead to. `explained` holds the names that are known to be no helper's. */
export function recordUses(definitions: Definitions, explained: ReadonlySet<Node>): void {
  const { unit } = definitions;
  const uses = new Uses(definitions);
  for (const name of unit.nodes('identifier')) if (!explained.has(name)) uses.ofName(name);
  for (const creation of unit.creations) {
    uses.ofType(unit.createdType(creation), creation);
  }
  for (const method of unit.nodes('method_declaration')) {
    for (const { name, node } of attributesOf(method, unit)) uses.ofType(`${name}Attribute`, node);
  }
  // The rows of `[ClassData(typeof(Rows))]` may hold callbacks that assert.
  for (const node of unit.nodes('typeof_expression').filter(({ parent }) => parent?.type === 'attribute_argument')) {
    uses.ofType(unit.typeName(node.children[0]), node);
  }
  for (const type of unit.types) {
    const head = inheritedTeardownOf(type, unit);
    const parts = unit.has(type, /^partial$/) ? [unit.nameOf(type)] : [];
    if (head) for (const name of [...unit.basesOf(type), ...parts]) uses.ofTeardown(name, head);
  }
}

class Uses {
  readonly unit: Unit;

  constructor(readonly definitions: Definitions) {
    this.unit = definitions.unit;
  }

  ofName(name: Node): void {
    let node = name.parent?.type === 'generic_name' ? name.parent : name;
    if (node.parent?.type === 'member_binding_expression') node = node.parent;
    const parent = node.parent as Node;
    const isMember = parent.type.endsWith('_access_expression') && parent.children.at(-1) === node;
    const whole = isMember ? parent : node;
    const call = whole.parent?.type === 'invocation_expression' ? whole.parent : undefined;
    const receiver = isMember ? receiverOf(parent) : undefined;
    if (receiver) this.#ofMember(name, receiver, call);
    else if (isMember || isUse(node, parent)) this.#ofBareName(name, call, isMember);
  }

  ofType(name: string, at: Node): void {
    const nested = this.unit.membersNamed(name, at).filter(isType);
    const own = nested.length > 0 ? nested : this.unit.lineageOf(name);
    if (own.length > 0) this.#local(own, at, false);
    else if (name) this.#global(typeKey(name), at, false);
  }

  ofTeardown(type: string, at: Node): void {
    const { symbols } = this.definitions;
    const key = teardownKey(type);
    // A file that is analysed alone has no companions to look its own classes up in.
    for (const [id, target] of symbols.targets.entries()) {
      if (target.kind === 'local' && target.name === key) symbols.use(at.start, id, false);
    }
    this.#global(key, at, false);
  }

  /** `Name`, or with `onSelf` one that follows `this.` or `base.`. */
  #ofBareName(node: Node, call: Node | undefined, onSelf: boolean): void {
    const { unit } = this;
    const name = unit.text(node);
    const called = call !== undefined;
    const local = onSelf ? undefined : unit.locals.lookUp(node);
    if (local?.type === 'local_function_statement') this.#local([local], node, called);
    // A delegate is known only by its name.
    else if (local && called) this.#global(name, node, true);
    if (local) return;

    const members = unit.membersNamed(name, node).filter((member) => !call || accepts(member, call, unit));
    this.#local(members, node, called);
    const isOpen = members.some((member) => unit.has(member, /^(?:virtual|abstract|override|partial)$/));
    if (members.length > 0 && !isOpen && !(called && mayOverload(node, unit))) return;
    // A type before a dot is not used as a whole.
    if (members.length === 0 && receiverOf(node.parent) === node && /^[A-Z]/.test(name)) return;
    this.#global(name, node, called);
    for (const type of unit.staticUsings) this.#local(this.#membersOf(type, name), node, called);
    for (let type = typeAround(node); type; type = typeAround(type)) {
      if (unit.has(type, /^partial$/)) this.#global(memberKey(unit.nameOf(type), name), node, false);
    }
  }

  #ofMember(node: Node, receiver: Node, call: Node | undefined): void {
    const { unit } = this;
    const { symbols } = this.definitions;
    const name = unit.text(node);
    const type = unit.typeName(receiver);
    const called = call !== undefined;
    // An argument may be a method that is called later.
    const isPassed = node.parent?.parent?.type === 'argument';
    const mayBeType = /^[A-Z]/.test(type) && !unit.locals.lookUp(receiver);
    if (mayBeType) {
      const own = this.#membersOf(type, name);
      this.#local(own, node, called);
      // `Verifier.Run()` says as much as `Verify()`.
      this.#global(memberKey(type, name), node, (called || (isPassed && type.endsWith('Assert'))) && own.length === 0);
    }
    if (!called && !isPassed) return;
    symbols.use(node.start, symbols.target({ kind: 'method', name }), called);
    this.#local(this.definitions.hiddenMethods(name), node, called);
  }

  #membersOf(type: string, name: string): Node[] {
    const [declaration] = this.unit.lineageOf(type);
    const inside = childOfType(declaration, 'declaration_list');
    return inside ? this.unit.membersNamed(name, inside) : [];
  }

  #local(declarations: Node[], at: Node, called: boolean): void {
    for (const target of declarations.flatMap((declaration) => this.definitions.targetsOf(declaration))) {
      this.definitions.symbols.use(at.start, target, called);
    }
  }

  #global(name: string, at: Node, called: boolean): void {
    const { symbols } = this.definitions;
    symbols.use(at.start, symbols.target({ kind: 'global', name }), called);
  }
}

function isUse(node: Node, parent: Node): boolean {
  if (parent.type === 'variable_declarator') return declaredName(parent) !== node;
  if (parent.type === 'object_creation_expression' || NOT_A_USE.test(parent.type)) return false;
  const isFirst = parent.children[0] === node && parent.children.length > 1;
  const isLabel = parent.type.endsWith('argument') || parent.parent?.type === 'initializer_expression';
  return !(isFirst && isLabel && /argument$|^assignment/.test(parent.type));
}

/** Whether a base class or another part of the class, in some other file, may have more methods of a name. */
function mayOverload(node: Node, unit: Unit): boolean {
  const type = typeAround(node);
  const isForeignClass = (base: string) => !/^I[A-Z]/.test(base) && unit.lineageOf(base).length === 0;
  return type !== undefined && (unit.has(type, /^partial$/) || unit.basesOf(type).some(isForeignClass));
}

/** Whether an overload can take this many arguments. */
function accepts(member: Node, call: Node, unit: Unit): boolean {
  const list = childOfType(member, 'parameter_list');
  if (!list) return true;
  const parameters = childrenOfType(list, 'parameter');
  const required = parameters.filter((parameter) => !unit.text(parameter).includes('=')).length;
  const given = argumentsOf(call).length;
  return /\b(?:params|this)\s/.test(unit.text(list)) || (given >= required && given <= parameters.length);
}
