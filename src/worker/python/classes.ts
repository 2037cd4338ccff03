import type { Node } from '../parse/tree.js';
import type { Name, Script } from './file.js';
import { assignedValue } from './scope.js';
import { argumentsOf, ownerOf } from './syntax.js';

/** The classes of a module, and what they inherit from each other. */
export class Classes {
  readonly #script: Script;
  readonly #lineages = new Map<Node, Node[]>();
  readonly #heirs = new Map<Node, Node[]>();
  /** By class and name, the values of `self.name = …`. */
  readonly #fields = new Map<Node, Map<string, Node[]>>();

  constructor(script: Script) {
    this.#script = script;
    for (const cls of script.nodes('class_definition')) {
      for (const base of this.lineageOf(cls)) if (!this.#heirs.get(base)?.push(cls)) this.#heirs.set(base, [cls]);
    }
    for (const assignment of script.nodes('assignment')) this.#recordField(assignment);
  }

  /** A class and its bases in this file, in the order in which a name is looked up. */
  lineageOf(cls: Node): Node[] {
    if (!this.#lineages.has(cls)) {
      this.#lineages.set(cls, [cls]);
      const above = argumentsOf(cls).flatMap((base) => {
        const local = this.localClass(base);
        return local ? this.lineageOf(local) : [];
      });
      // A shared base comes after all that derive from it.
      this.#lineages.set(cls, [cls, ...above.filter((base, index) => above.lastIndexOf(base) === index)]);
    }
    return this.#lineages.get(cls) as Node[];
  }

  /** A class and those of this file that derive from it. */
  heirsOf(cls: Node): Node[] {
    return this.#heirs.get(cls) ?? [cls];
  }

  /** The bases, at any depth, that this file does not define. */
  foreignBasesOf(cls: Node): Node[] {
    return this.lineageOf(cls)
      .flatMap(argumentsOf)
      .filter((base) => !this.localClass(base));
  }

  /** What the class's own body binds to a name last. */
  ownMember(cls: Node, name: string): Node | undefined {
    const writes = this.#script.scopes.declaredIn(cls).get(name)?.writes ?? [];
    return writes.toSorted((a, b) => a.node.start - b.node.start).at(-1)?.node;
  }

  /** The first class of the lineage that binds a name. */
  providerOf(cls: Node, name: string): Node | undefined {
    return this.lineageOf(cls).find((each) => this.ownMember(each, name));
  }

  member(cls: Node, name: string): Node | undefined {
    const provider = this.providerOf(cls, name);
    return provider && this.ownMember(provider, name);
  }

  /** The class whose `self` or `cls` a chain starts with. */
  selfOf({ binding }: Name): Node | undefined {
    const owner = binding?.parameter === 0 ? ownerOf(binding.scope) : undefined;
    return owner?.type === 'class_definition' ? owner : undefined;
  }

  /** Everything that `self.name` may be in a method of `cls`, whichever heir it runs in. */
  valuesOf(cls: Node, name: string): Node[] {
    const heirs = this.heirsOf(cls);
    const family = new Set(heirs.flatMap((heir) => this.lineageOf(heir)));
    const fields = [...family].flatMap((each) => this.#fields.get(each)?.get(name) ?? []);
    return [...new Set([...heirs.flatMap((heir) => this.member(heir, name) ?? []), ...fields])];
  }

  /** The names of the attributes that the methods of a class set. */
  fieldsOf(cls: Node): ReadonlyMap<string, Node[]> {
    return this.#fields.get(cls) ?? new Map();
  }

  /** The class of this file that an expression in a list of bases names. */
  localClass(base: Node): Node | undefined {
    const { binding, steps } = this.#script.nameOf(base.type === 'subscript' ? (base.children[0] as Node) : base);
    const earlier = binding?.writes.findLast(({ node }) => node.type === 'class_definition' && node.end <= base.start);
    const found = steps.reduce((outer, step) => outer && this.ownMember(outer, step), earlier?.node);
    return found?.type === 'class_definition' ? found : undefined;
  }

  #recordField(assignment: Node): void {
    const [target] = assignment.children;
    const name = target?.type === 'attribute' ? this.#script.nameOf(target) : undefined;
    const cls = name?.steps.length === 1 ? this.selfOf(name) : undefined;
    const value = assignedValue(assignment);
    if (!name || !cls || !value) return;
    const fields = this.#fields.get(cls) ?? new Map<string, Node[]>();
    this.#fields.set(cls, fields.set(name.last, [...(fields.get(name.last) ?? []), value]));
  }
}
