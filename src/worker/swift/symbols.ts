import type { Definition, Span, TargetId } from '../facts.js';
import type { SymbolTable } from '../symbol-table.js';
import { isTearDown, type Roles } from './collection.js';
import { type Declaration, inherited, isPrivate, isType, isVariable, parametersOf } from './declarations.js';
import { type Call, isMember, nameOf } from './expressions.js';
import type { SwiftFile } from './file.js';
import { type Node, spanOf } from './syntax.js';

/** Records what a file defines and which names it uses, so that helpers can be followed across a target. */
export class Symbols {
  readonly defined = new Map<Declaration, TargetId>();
  /** The members that `x.name` may mean and that the linker cannot find, because they are private or types. */
  readonly #hiddenMembers = new Map<string, TargetId[]>();

  constructor(
    private readonly file: SwiftFile,
    private readonly table: SymbolTable,
  ) {
    for (const declaration of file.declarations.filter(isShared)) this.#define(declaration);
  }

  recordUses(roles: Roles): void {
    const calls = new Map(this.file.calls.map((call) => [call.node, call]));
    for (const node of this.file.nodes.filter((each) => this.file.isUse(each))) {
      const call = calls.get(node);
      // What a test's attribute calls is a trait or a table, whatever its name.
      const [declaration] = this.file.declarationsAround(node);
      const called = call !== undefined && !(declaration && node.start < declaration.title.start);
      for (const target of this.#targetsOf(node, call, declaration)) this.table.use(node.start, target, called);
    }
    this.#linkTypes(roles);
    this.#linkTearDowns(roles);
  }

  #define(declaration: Declaration): void {
    const { name, owner, title, header } = declaration;
    const ownName = name.split('.').at(-1) as string;
    const member = isVariable(declaration) ? 'value' : 'function';
    const kind: Definition['kind'] = isType(declaration) ? 'class' : owner ? 'method' : member;
    // A type stands for its header, and `linkTypes` says which of its members come with it.
    const span = spanOf(isType(declaration) ? [title, ...header] : [declaration]);
    const isHidden = isPrivate(declaration) || /^(?:de)?init$/.test(name);
    // The linker goes by name, so a name that no other file may use is spelled as none can.
    const id = this.table.define({ ...span, kind, name: isHidden ? `${ownName} (private)` : ownName });
    this.defined.set(declaration, id);
    if (owner && name !== 'init' && (isHidden || kind === 'class')) {
      this.#hiddenMembers.set(name, [...(this.#hiddenMembers.get(name) ?? []), id]);
    }
  }

  #targetsOf(node: Node, call: Call | undefined, around: Declaration | undefined): TargetId[] {
    const name = nameOf(node);
    const bindings = this.file.lookUp(node);
    const fitting = bindings.flatMap(({ declaration }) =>
      declaration && accepts(declaration, call) ? declaration : [],
    );
    const local = fitting.flatMap((declaration) => this.defined.get(declaration) ?? []);
    if (bindings.length > 0 && local.length === 0 && !call) return [];
    // An overload, an override or an extension may be in another file.
    const isSettled = fitting.some(
      (each) => each !== around && each.keyword !== 'extension' && each.body?.children.length !== 0,
    );
    if (isSettled && local.length > 0) return local;
    const isNamedAlone = !isMember(node) || /^[A-Z]/.test(name);
    const elsewhere = this.table.target({ kind: isNamedAlone ? 'global' : 'method', name });
    return [...local, elsewhere, ...(this.#hiddenMembers.get(name) ?? [])];
  }

  /** Using a type runs its initialisers, and lets production code call whatever it implements for a protocol or superclass. */
  #linkTypes(roles: Roles): void {
    for (const [member, id] of this.defined) {
      const { owner, keyword } = member;
      if (!owner || isType(member) || roles.get(owner) === 'suite') continue;
      const conforms = [owner, this.file.type(owner.path)].some((type) => type && inherited(type).length > 0);
      const isTestCase = inherited(owner).includes('XCTestCase');
      if (/^(?:de)?init$/.test(keyword) || (conforms && !isTestCase)) this.table.use(owner.title.start, id, false);
    }
  }

  /**
   * A test's `tearDown` may be in another extension, file or superclass. So each class defines `Class.tearDown`, which
   * leads to that of its superclass, and each test uses that of its class.
   */
  #linkTearDowns(roles: Roles): void {
    const local = new Map<string, TargetId[]>();
    const define = (path: string, span: Span): void => {
      const id = this.table.define({ ...spanOf([span]), kind: 'function', name: `${path}.tearDown` });
      local.set(path, [...(local.get(path) ?? []), id]);
    };
    const use = ({ start }: Span, path: string): void => {
      const shared = this.table.target({ kind: 'global', name: `${path}.tearDown` });
      for (const target of local.get(path) ?? [shared]) this.table.use(start, target, false);
    };

    const subclasses = this.file.declarations.filter((type) => type.keyword === 'class' && superclassOf(type));
    for (const type of subclasses) define(type.path, type.title);
    for (const hook of this.file.declarations.filter(isTearDown)) define(hook.owner?.path ?? '', hook);
    for (const call of this.file.calls.filter(({ name }) => name === 'addTeardownBlock')) {
      const [hook] = this.file.declarationsAround(call.node);
      if (hook?.owner && hook.name.startsWith('setUp')) define(hook.owner.path, call);
    }
    for (const type of subclasses) use(type.title, superclassOf(type) as string);
    for (const [test, role] of roles) if (role === 'test' && test.owner) use(test.title, test.owner.path);
  }
}

function superclassOf(type: Declaration): string | undefined {
  const [base] = inherited(type);
  return base === 'XCTestCase' ? undefined : base;
}

/** Whether code outside the function around it can use it. What is local lies in that function's span anyway. */
function isShared(declaration: Declaration): boolean {
  const { owner, keyword, statement, body } = declaration;
  if (keyword === 'import' || (keyword === 'func' && !body)) return false;
  return owner ? isShared(owner) : statement.block.parent === undefined;
}

/** Tells overloads apart by their labels. */
function accepts(declaration: Declaration, call: Call | undefined): boolean {
  if (!call || isType(declaration)) return true;
  const labels = declaration.keyword === 'func' ? parametersOf(declaration).map(({ label }) => label) : ['_'];
  return call.args.every(({ label = '_' }) => labels.includes(label));
}
