import type { TargetId } from '../../shared/facts.js';
import type { SymbolTable } from '../analysis/symbol-table.js';
import { type Declaration, isPrivate, isType, isVariable, parametersOf } from './declarations.js';
import { comesWithType, type Defined, isHidden } from './definitions.js';
import type { SwiftFile } from './file.js';
import type { Node } from './parse.js';
import { type Call, nameOf, receiverOf } from './syntax.js';
import type { Roles } from './tests.js';
import { CONTINUATION } from './waits.js';

/** Receivers that are a type or the running suite, whose members are named like globals. */
const NO_OBJECT = /^(?:[A-Z].*|super|this|\w*(?:[sS]elf|[tT]est(?:s|Case)?|[sS]uite))$/;

/** Records which names a file uses, so that helpers can be followed across a target. */
export class References {
  /** The members that `x.name` may mean and that the linker would not find as methods. */
  readonly #ownMembers = new Map<string, Declaration[]>();

  constructor(
    private readonly file: SwiftFile,
    private readonly roles: Roles,
    private readonly defined: Defined,
    private readonly table: SymbolTable,
  ) {
    for (const [member, id] of defined) {
      const { owner, name } = member;
      const isMethod = table.definitionOf(id)?.kind === 'method' && !isHidden(member, file, roles);
      const isCalledByRunner = roles.has(member) && !isType(member);
      if (!owner || isMethod || isCalledByRunner || name === 'init') continue;
      this.#ownMembers.set(name, [...(this.#ownMembers.get(name) ?? []), member]);
    }
  }

  record(): void {
    const { file, table, roles } = this;
    const calls = new Map(file.calls.map((call) => [call.node, call]));
    for (const node of file.nodes.filter((each) => file.isUse(each))) {
      const call = calls.get(node);
      const [around] = file.declarationsAround(node);
      // What an attribute calls is a trait or a table, whatever its name.
      const isInAttribute = around !== undefined && node.start < around.title.start;
      // `withCheckedContinuation` only sounds like a check.
      const called = call !== undefined && !isInAttribute && !CONTINUATION.test(call.name);
      for (const target of this.#targetsOf(node, call, around)) table.use(node.start, target, called);
    }
    for (const [member, id] of this.defined) {
      if (member.owner && comesWithType(member, file, roles)) table.use(member.owner.title.start, id, false);
      if (member.owner && isVariable(member)) this.#useAssignedTypes(member, member.owner);
    }
  }

  /** A property that `setUp` fills leads to the type of what it is given. */
  #useAssignedTypes(property: Declaration, owner: Declaration): void {
    const values = this.file.members(owner.path, property.name)[0]?.values ?? [];
    for (const node of values.flat().filter(({ kind, text }) => kind === 'name' && /^[A-Z]/.test(text))) {
      for (const target of this.#targetsOf(node)) this.table.use(property.title.start, target, false);
    }
  }

  #targetsOf(node: Node, call?: Call, around?: Declaration): TargetId[] {
    const name = nameOf(node);
    const bindings = this.file.lookUp(node);
    const fitting = bindings.flatMap(({ declaration }) =>
      declaration && accepts(declaration, call) ? declaration : [],
    );
    const local = fitting.flatMap((declaration) => this.defined.get(declaration) ?? []);
    if (bindings.length > 0 && local.length === 0 && !call) return [];
    // An overload, an override or the extended type may be in another file.
    const isSettled = (each: Declaration) =>
      each !== around && each.keyword !== 'extension' && each.body?.children.length !== 0;
    if (local.length > 0 && fitting.some(isSettled)) return local;

    const isMethod = !NO_OBJECT.test(receiverOf(node) ?? 'self') && /^[^A-Z]/.test(name);
    const isSuitesOwn = (member: Declaration) => this.roles.has(member.owner as Declaration) && isPrivate(member);
    const members = (this.#ownMembers.get(name) ?? []).filter((member) => !(isMethod && isSuitesOwn(member)));
    const elsewhere = this.table.target({ kind: isMethod ? 'method' : 'global', name });
    return [...local, elsewhere, ...members.flatMap((member) => this.defined.get(member) ?? [])];
  }
}

/** Tells overloads apart by their labels. */
function accepts(declaration: Declaration, call: Call | undefined): boolean {
  if (!call || isType(declaration)) return true;
  const labels = declaration.keyword === 'func' ? parametersOf(declaration).map(({ label }) => label) : ['_'];
  return call.args.every(({ label = '_' }) => labels.includes(label));
}
