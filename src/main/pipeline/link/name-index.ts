import { touching } from '../../../shared/ranges.js';
import type { Declared, Module } from './module.js';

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
