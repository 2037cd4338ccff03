import { groupBy } from '../../../shared/collections.js';
import type { Block, Definition, Export, Facts, TargetId, TestClass } from '../../../shared/facts.js';
import { contains, touching } from '../../../shared/ranges.js';

/** A definition and the module that it is in. There is one such object for each, so sets can hold them. */
export interface Declared {
  module: Module;
  definition: Definition;
}

export interface LinkedClass {
  module: Module;
  facts: TestClass;
}

/** One suite's run of a test. */
export interface Run {
  /** The suite's title; empty for a function. */
  suite: string;
  /** The suite's class and its bases. */
  lineage: LinkedClass[];
  /** The files in which the runner finds the suite or the function. */
  hosts: Module[];
  skipped: boolean;
  cases: number | null;
}

interface Member {
  name: string;
  node: Definition;
  declared: Declared;
}

export function isProduction({ module, definition }: Declared): boolean {
  return !module.facts.testSide || definition.production === true;
}

/** Counts its changes, since an import that is linked late outdates the index of any barrel that leads to it. */
class Imports extends Map<string, Module> {
  static changes = 0;

  override set(specifier: string, module: Module): this {
    if (this.get(specifier) !== module) Imports.changes++;
    return super.set(specifier, module);
  }
}

/** A file's facts, with its imports followed to other modules. */
export class Module {
  /** By specifier. An import that leaves the checkout, or was not worth loading, is absent. */
  readonly imports: Map<string, Module> = new Imports();
  readonly declared: Declared[];
  /** The definitions that the module can use without an import. */
  companions: NameIndex | undefined;
  /** A test-side file that the module depends on could not be read. */
  lacksHelper = false;
  /** It belongs to a mocking library, so what a mock does is the code under test. */
  testsMocks = false;
  /** Where each test runs that a class or an import decides about. With no run it is no test. */
  readonly runs = new Map<Block, Run[]>();
  /** The other modules that run some of its tests, and supply their fixtures. */
  hosts: Module[] = [];
  /** The classes of other modules that make up a suite together with one of its own. */
  readonly relatives = new Set<LinkedClass>();
  #relativesMembers: Map<string, Member[]> | undefined;
  readonly #resolved = new Map<TargetId, Declared[]>();
  #members: Member[] | undefined;
  #index: NameIndex | undefined;
  #support: Module[] | undefined;
  #exportsByName: Map<string, Export[]> | undefined;
  #exporters: { changes: number; byName: Map<string, { module: Module }[]> } | undefined;

  constructor(
    readonly path: string,
    readonly facts: Facts,
  ) {
    this.declared = facts.definitions.map((definition) => ({ module: this, definition }));
  }

  /** This module and the test-side ones that it imports, at any depth. */
  get support(): Module[] {
    this.#support ??= this.closure(({ imports }) => [...imports.values()].filter(({ facts }) => facts.testSide));
    return this.#support;
  }

  /** The modules that its exports come from. */
  get reExported(): Module[] {
    return reExports(this.facts).flatMap((specifier) => this.imports.get(specifier) ?? []);
  }

  /** Whether the module only re-exports other modules. */
  get isBarrel(): boolean {
    const { exports, targets } = this.facts;
    return exports.every(({ target }) => targets[target]?.kind === 'import') && this.reExported.length > 0;
  }

  closure(next: (module: Module) => Module[]): Module[] {
    const found = new Set<Module>([this]);
    for (const module of found) for (const other of next(module)) found.add(other);
    return [...found];
  }

  /** The definitions that a target may refer to. A method is known by its name alone, so it may be several things. */
  resolve(id: TargetId): Declared[] {
    const known = this.#resolved.get(id);
    if (known) return known;
    const found = this.#lookUp(id, undefined, new Set());
    const supplied = this.relatives.size + this.hosts.length > 0 ? this.#supplied(id) : [];
    const all = supplied.length > 0 ? [...new Set([...found, ...supplied])] : found;
    this.#resolved.set(id, all);
    return all;
  }

  /** To be called when `hosts` or `relatives` have changed. */
  forgetResolved(): void {
    this.#resolved.clear();
  }

  /** What the suites that inherit from this module put behind a name: a member, a fixture, or a method of some object. */
  #supplied(id: TargetId): Declared[] {
    const target = this.facts.targets[id];
    if (!target || target.kind === 'import') return [];
    const { name } = target;
    this.#relativesMembers ??= groupBy(
      [...this.relatives].flatMap(({ module, facts }) => module.#membersOf(facts)),
      (member) => member.name,
    );
    const members = (this.#relativesMembers.get(name) ?? []).map(({ declared }) => declared);
    if (target.kind === 'method') return [...members, ...this.hosts.flatMap((host) => host.#methods(name))];
    if (target.kind === 'global') {
      return [
        ...members,
        ...this.hosts.flatMap((host) => [...host.#names.named(name), ...(host.companions?.named(name) ?? [])]),
      ];
    }
    const { definition } = this.declared[target.definition] as Declared;
    const isMember = touching(this.facts.classes ?? [], definition).some((cls) => contains(cls, definition));
    return isMember && definition.kind !== 'class' ? members : [];
  }

  get #names(): NameIndex {
    this.#index ??= new NameIndex([this]);
    return this.#index;
  }

  /** The definitions inside one of its classes, but for tests and teardowns, under the names that code uses for them. */
  #membersOf(cls: TestClass): Member[] {
    this.#members ??= this.facts.targets.flatMap((target) => {
      if (target.kind !== 'local') return [];
      const declared = this.declared[target.definition] as Declared;
      return { name: target.name, node: declared.definition, declared };
    });
    const byRunner = new Set([...cls.tests, ...cls.teardowns].map(({ start }) => start));
    return touching(this.#members, cls).filter(({ node }) => contains(cls, node) && !byRunner.has(node.start));
  }

  #lookUp(id: TargetId, member: string | undefined, seen: Set<string>): Declared[] {
    const target = this.facts.targets[id];
    if (target?.kind === 'local') return [this.declared[target.definition] as Declared];
    if (target?.kind === 'method') return this.#methods(target.name);
    if (target?.kind === 'global') return this.companions?.named(target.name) ?? [];
    const module = target?.kind === 'import' && this.imports.get(target.specifier);
    if (!module) return [];

    const property = target.member ?? member;
    // CommonJS blurs a module, its default export and that export's properties.
    const isWhole = target.name === '*' || target.name === 'default';
    const named = isWhole
      ? property && module.#exported(property, undefined, seen)
      : module.#exported(target.name, property, seen);
    return named && named.length > 0 ? named : isWhole ? module.#exported('default', property, seen) : [];
  }

  #exported(name: string, member: string | undefined, seen: Set<string>): Declared[] {
    const key = `${this.path}\0${name}\0${member}`;
    if (seen.has(key)) return [];
    seen.add(key);
    const own = this.#exports.get(name);
    if (own) return own.flatMap(({ target }) => this.#lookUp(target, member, seen));
    if (!this.#exports.has('*')) return [];
    const exporters = this.#exportersOf(name).map(({ module }) => module);
    // One exporter may shadow another, which only a walk through the barrels can tell.
    const next = exporters.length > 1 ? this.#starredBehind(name) : exporters;
    return next.flatMap((module) => module.#exported(name, member, seen));
  }

  /** The modules that export `name` and are reached through `export *` statements of modules that do not. */
  #starredBehind(name: string): Module[] {
    const visited = new Set<Module>();
    const pending: Module[] = [this];
    for (let module = pending.pop(); module; module = pending.pop()) {
      if (visited.has(module)) continue;
      visited.add(module);
      if (!module.#exports.has(name)) for (const next of module.starred.reverse()) pending.push(next);
    }
    return [...visited].filter((module) => module.#exports.has(name));
  }

  get #exports(): Map<string, Export[]> {
    this.#exportsByName ??= groupBy(this.facts.exports, ({ name }) => name);
    return this.#exportsByName;
  }

  /** The modules of its `export *` statements. */
  get starred(): Module[] {
    return (this.#exports.get('*') ?? []).flatMap((item) => {
      const target = this.facts.targets[item.target];
      return (target?.kind === 'import' && this.imports.get(target.specifier)) || [];
    });
  }

  /** The modules behind its `export *` statements, at any depth, that export `name` themselves. */
  #exportersOf(name: string): { module: Module }[] {
    if (this.#exporters?.changes !== Imports.changes) {
      const all = this.closure((module) => module.starred).flatMap((module) =>
        [...module.#exports.keys()].map((exported) => ({ exported, module })),
      );
      this.#exporters = { changes: Imports.changes, byName: groupBy(all, ({ exported }) => exported) };
    }
    return this.#exporters.byName.get(name) ?? [];
  }

  #methods(name: string): Declared[] {
    const imported = this.support.flatMap((module) => module.#names.methods(name));
    return [...new Set([...imported, ...(this.companions?.methods(name) ?? [])])];
  }
}

/** The specifiers that a module's exports come from. */
export function reExports({ exports, targets }: Facts): string[] {
  const passedOn = exports.map(({ target }) => targets[target]).filter((target) => target?.kind === 'import');
  return [...new Set(passedOn.map(({ specifier }) => specifier))];
}

/** The definitions of some modules, by name, for uses that no import explains. */
export class NameIndex {
  readonly #byName = new Map<string, Declared[]>();

  constructor(readonly modules: Module[]) {
    for (const { declared, facts } of modules) {
      // What one test defines, no other can call.
      const tests = facts.blocks.filter(({ kind, via }) => kind === 'test' && via?.presumed !== false);
      for (const each of declared) {
        const { start, end, name } = each.definition;
        if (touching(tests, each.definition).some((test) => test.start < start && end <= test.end)) continue;
        const namesakes = this.#byName.get(name);
        if (namesakes) namesakes.push(each);
        else this.#byName.set(name, [each]);
      }
    }
  }

  named(name: string): Declared[] {
    return this.#byName.get(name) ?? [];
  }

  methods(name: string): Declared[] {
    return this.named(name).filter(({ definition }) => definition.kind === 'method');
  }
}
