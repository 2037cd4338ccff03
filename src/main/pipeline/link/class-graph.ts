/** The classes of test-side modules, with their bases followed from file to file. */
import type { TargetId, TestClass } from '../../../shared/facts.js';
import { contains, touching } from '../../../shared/ranges.js';
import type { Declared, LinkedClass, Module } from './module.js';
import { usedIn } from './reach.js';

interface Bases {
  classes: LinkedClass[];
  /** A base outside the test code is named like a test case. */
  hasCase: boolean;
  /** A base could not be resolved. */
  hasUnknown: boolean;
}

export class ClassGraph {
  readonly #classes = new Map<TestClass, LinkedClass>();
  readonly #bases = new Map<LinkedClass, Bases>();
  readonly #lineages = new Map<LinkedClass, LinkedClass[]>();

  constructor(modules: Module[]) {
    for (const module of modules)
      for (const facts of module.facts.classes ?? []) this.#classes.set(facts, { module, facts });
  }

  get all(): LinkedClass[] {
    return [...this.#classes.values()];
  }

  /** The class that a definition is, or is the head of. */
  classOf({ module, definition }: Declared): LinkedClass | undefined {
    const around = definition.kind === 'class' ? touching(module.facts.classes ?? [], definition) : [];
    const facts = around.findLast((each) => contains(each, definition));
    return facts && this.#classes.get(facts);
  }

  /** A class and all that it derives from, in the order in which a name is looked up. */
  lineageOf(cls: LinkedClass): LinkedClass[] {
    if (!this.#lineages.has(cls)) {
      this.#lineages.set(cls, [cls]);
      const above = this.basesOf(cls).classes.flatMap((base) => this.lineageOf(base));
      // A shared base comes after all that derive from it.
      const order = [...new Set(above.reverse())].reverse();
      this.#lineages.set(cls, [...new Set([cls, ...order])]);
    }
    return this.#lineages.get(cls) as LinkedClass[];
  }

  basesOf(cls: LinkedClass): Bases {
    const known = this.#bases.get(cls);
    if (known) return known;
    const { module, facts } = cls;
    const bases: Bases = { classes: [], hasCase: false, hasUnknown: false };
    for (const { targets, isCase } of facts.bases) {
      const found = targets.flatMap((target) => module.resolve(target));
      const classes = targets.flatMap((target) => this.#classesAt(module, target)).filter((each) => each !== cls);
      const isProduction = found.length > 0 && found.every((declared) => !declared.module.facts.testSide);
      const isKnown = classes.length > 0 && found.some(({ definition }) => definition.kind === 'class');
      bases.classes.push(...classes);
      bases.hasCase ||= isCase && !isKnown;
      bases.hasUnknown ||= !isKnown && !isProduction;
    }
    this.#bases.set(cls, bases);
    return bases;
  }

  #classesAt(module: Module, id: TargetId): LinkedClass[] {
    const target = module.facts.targets[id];
    const member = target?.kind === 'import' ? target.member : undefined;
    // A variable stands for the classes that its value names.
    const named = module
      .resolve(id)
      .flatMap((each) => (each.definition.kind === 'value' ? usedIn(each.module, each.definition) : each));
    return named.flatMap((declared) => {
      const cls = this.classOf(declared);
      return cls ? (this.#nested(cls, member) ?? cls) : [];
    });
  }

  /** `Outer.Inner` resolves to `Outer`. */
  #nested({ module, facts }: LinkedClass, name: string | undefined): LinkedClass | undefined {
    if (name === undefined) return undefined;
    const inner = module.facts.classes?.find((each) => each.name === name && contains(facts, each));
    return inner && this.#classes.get(inner);
  }
}
