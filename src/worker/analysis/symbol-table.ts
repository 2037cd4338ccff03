import type { Definition, Facts, Reference, Target, TargetId } from '../../shared/facts.js';

/** Gathers a file's definitions and the uses of its names, for any language. */
export class SymbolTable {
  readonly definitions: Definition[] = [];
  readonly targets: Target[] = [];
  readonly #ids = new Map<string, TargetId>();
  readonly #uses: Reference[] = [];

  /** Adds a definition and returns the target that stands for it. */
  define(definition: Definition): TargetId {
    const index = this.definitions.push(definition) - 1;
    return this.targets.push({ kind: 'local', name: definition.name, definition: index }) - 1;
  }

  definitionOf(id: TargetId): Definition | undefined {
    const target = this.targets[id];
    return target?.kind === 'local' ? this.definitions[target.definition] : undefined;
  }

  target(target: Exclude<Target, { kind: 'local' }>): TargetId {
    const key = `${target.kind} ${target.name} ${target.kind === 'import' ? `${target.member} ${target.specifier}` : ''}`;
    const known = this.#ids.get(key);
    if (known !== undefined) return known;
    this.#ids.set(key, this.targets.length);
    return this.targets.push(target) - 1;
  }

  use(start: number, target: TargetId, called: boolean): void {
    this.#uses.push({ start, target, called });
  }

  /** The uses in order, without those that repeat before the next edge of anything that could tell them apart. */
  references({ blocks, flaws, assertions }: Pick<Facts, 'blocks' | 'flaws' | 'assertions'>): Reference[] {
    const doubtful = assertions.filter(({ flaw, call }) => flaw || call);
    const edges = [...blocks, ...flaws, ...doubtful, ...this.definitions]
      .flatMap(({ start, end }) => [start, end])
      .sort((a, b) => a - b);
    const seen = new Set<number>();
    let next = 0;
    return this.#uses
      .sort((a, b) => a.start - b.start)
      .filter(({ start, target, called }) => {
        for (; next < edges.length && (edges[next] as number) <= start; next++) seen.clear();
        const key = target * 2 + Number(called);
        return !seen.has(key) && seen.add(key);
      });
  }
}
