import type { Definition, TargetId } from '../../shared/facts.js';
import type { SymbolTable } from '../analysis/symbol-table.js';
import { childOfType, type Node } from '../parse/tree.js';
import { withoutSuffix } from './attributes.js';
import { hookKindOf, inheritedTeardownOf } from './blocks.js';
import { namedMembersOf, type Unit } from './file.js';
import { derivesFromTest } from './registration.js';
import {
  attributeKey,
  bodyOf,
  declaredName,
  isType,
  memberAround,
  memberKey,
  membersOf,
  teardownKey,
  typeAround,
  typeKey,
} from './syntax.js';
import { alwaysSkips } from './tests.js';

/** Every object has these, so that a call of one says nothing of whose it is. */
const UNIVERSAL = /^(?:Dispose|DisposeAsync|ToString|Equals|GetHashCode|GetEnumerator)$/;

/** What a file declares, offered under the names of `keys.ts`. */
export class Definitions {
  readonly #targets = new Map<Node, TargetId[]>();
  readonly #hiddenMethods = new Map<string, Node[]>();

  constructor(
    readonly unit: Unit,
    readonly symbols: SymbolTable,
    readonly tests: ReadonlySet<Node>,
  ) {
    for (const type of unit.types) {
      this.#defineType(type);
      this.#defineTeardowns(type);
      this.#defineAttribute(type);
      for (const member of namedMembersOf(type)) if (!isType(member)) this.#defineMember(member, type);
    }
    for (const local of unit.nodes('local_function_statement')) this.#define(local, local, 'function');
    for (const assignment of unit.nodes('assignment_expression')) this.#defineAssigned(assignment);
  }

  targetsOf(declaration: Node): TargetId[] {
    return this.#targets.get(declaration) ?? [];
  }

  /** The methods of the classes that only this file uses. */
  hiddenMethods(name: string): Node[] {
    return this.#hiddenMethods.get(name) ?? [];
  }

  /** Makes `part` something that a use of `declaration` leads to. */
  #define(declaration: Node, part: Node, kind: Definition['kind']): void {
    const name = this.unit.nameOf(declaration);
    const owner = typeAround(declaration);
    const key = owner ? memberKey(this.unit.nameOf(owner), name) : name;
    const definition = this.symbols.definitions.push({ ...this.unit.source.span(part), name: key, kind }) - 1;
    // The target keeps the bare name, since a name can pass for an assertion and its class's should not.
    const target = this.symbols.targets.push({ kind: 'local', name, definition }) - 1;
    this.#targets.set(declaration, [...this.targetsOf(declaration), target]);
  }

  #offer(name: string, part: Node, kind: Definition['kind'], more: Partial<Definition> = {}): void {
    this.symbols.define({ ...this.unit.source.span(part), name, kind, ...more });
  }

  #isPrivate(declaration: Node): boolean {
    const holder = declaration.type === 'variable_declarator' ? (declaration.parent?.parent as Node) : declaration;
    const owner = typeAround(holder);
    if (!owner || owner.type === 'interface_declaration') return false;
    return !this.unit.has(holder, /^(?:public|protected|internal)$/);
  }

  #holdsTests(type: Node): boolean {
    return membersOf(type).some((member) => this.tests.has(member));
  }

  /** Whether a class is for this file alone. One inside a test class is, even when it is public for a library's sake. */
  #isHidden(type: Node): boolean {
    const outer = typeAround(type);
    const isInTests = outer !== undefined && this.#holdsTests(outer) && !this.unit.has(outer, /^(?:abstract|partial)$/);
    return isInTests || this.#isPrivate(type) || this.unit.has(type, /^file$/);
  }

  #defineMember(member: Node, type: Node): void {
    const { unit } = this;
    const name = unit.nameOf(member);
    const isMethod = member.type === 'method_declaration';
    this.#define(member, member, isMethod ? 'function' : 'value');
    if (this.#isPrivate(member) || UNIVERSAL.test(name)) return;

    const isExtension = /^\(\s*(?:\[[^\]]*\]\s*)*this\s/.test(unit.text(childOfType(member, 'parameter_list')));
    // A test is often named after the method that it calls, so no `x.Name()` may lead to one.
    const takesReceiver = isMethod && !this.tests.has(member) && (isExtension || !unit.has(member, /^static$/));
    // A fake that only throws shares the method's name with the real thing, and is reached by being made.
    const isStub = unit.basesOf(type).length > 0 && /^(?:\{|=>)\s*throw\b/.test(unit.text(bodyOf(member)));
    if (!this.#isHidden(type)) this.#offer(name, member, takesReceiver && !isStub ? 'method' : 'function');
    else if (takesReceiver) this.#hiddenMethods.set(name, [...this.hiddenMethods(name), member]);
  }

  /** A use of a class leads to the members that run without being named: for a fake, those that production code calls. */
  #defineType(type: Node): void {
    const { unit } = this;
    const isFake = unit.basesOf(type).some((base) => !base.endsWith('Disposable'));
    const runsUnnamed = (member: Node) =>
      member.type !== 'method_declaration' ||
      hookKindOf(member, unit) !== undefined ||
      (isFake && !unit.has(member, /^(?:static|private)$/));
    const parts = this.#holdsTests(type)
      ? []
      : membersOf(type).filter((member) => !isType(member) && runsUnnamed(member));
    for (const part of [childOfType(type, 'base_list') ?? declaredName(type) ?? [], parts].flat()) {
      this.#define(type, part, 'class');
      if (!this.#isHidden(type)) this.#offer(typeKey(unit.nameOf(type)), part, 'class');
    }
  }

  #defineTeardowns(type: Node): void {
    const { unit } = this;
    const own = membersOf(type).filter((member) => hookKindOf(member, unit) === 'teardown');
    for (const part of [own, inheritedTeardownOf(type, unit) ?? []].flat()) {
      this.#offer(teardownKey(unit.nameOf(type)), part, 'function');
    }
  }

  #defineAttribute(type: Node): void {
    const { unit } = this;
    const name = withoutSuffix(unit.nameOf(type));
    const base = unit.basesOf(type)[0];
    if (!base?.endsWith('Attribute')) return;
    if (base === 'Attribute' && unit.basesOf(type).length === 1) {
      // It only marks what it is put on, and none of its code runs with a test.
      this.#offer(attributeKey(name), type, 'data', { end: type.start });
      return;
    }
    const meaning: Partial<Definition> = derivesFromTest(name, unit)
      ? { registers: { kind: 'test', skipped: alwaysSkips(name, unit) } }
      : { extends: this.symbols.target({ kind: 'global', name: attributeKey(withoutSuffix(base)) }) };
    this.#offer(attributeKey(name), type, 'value', meaning);
  }

  /** A field also stands for what set-up code puts in it, such as a callback that asserts. */
  #defineAssigned(assignment: Node): void {
    const [left, right] = assignment.children;
    const member = memberAround(assignment);
    if (!left || !right || !member || hookKindOf(member, this.unit) !== 'setup') return;
    const name = this.unit.text(left).replace(/^this\./, '');
    for (const field of this.unit.membersNamed(name, assignment)) this.#define(field, right, 'value');
  }
}
