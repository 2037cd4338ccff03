import type { Definition, Export, TargetId } from '../../shared/facts.js';
import { SymbolTable } from '../analysis/symbol-table.js';
import type { Node } from '../parse/tree.js';
import type { Name, Script } from './file.js';
import { type Binding, dottedName } from './scope.js';
import { decorated, isDefinition, isFunction, isLiteral, ownerOf } from './syntax.js';

/** What a file defines and exports, and the targets that its names stand for. */
export class ModuleSummary {
  readonly symbols = new SymbolTable();
  readonly #script: Script;
  readonly #defined = new Map<Node, TargetId>();

  constructor(script: Script) {
    this.#script = script;
  }

  /** Each definition so far, with the statement or expression behind it. */
  *definitions(): Iterable<[Definition, Node]> {
    for (const [node, id] of this.#defined) yield [this.symbols.definitionOf(id) as Definition, node];
  }

  /**
   * Python exports every name. Of a production module's imports, only those that it has no use for itself are
   * taken as exports; otherwise one import would lead the linker through the whole project.
   */
  exports(testSide: boolean): Export[] {
    const script = this.#script;
    const bindings = [...script.scopes.declaredIn(script.root).values()].filter(({ name }) => !/^__\w+__$/.test(name));
    const named = bindings.flatMap((binding) => {
      const passesOn = binding.imports.length > 0 && (testSide || script.usesOf(binding).length === 0);
      const targets = [...this.localTargets(binding), ...(passesOn ? this.#reExports(binding) : [])];
      return targets.map((target) => ({ name: binding.name, target }));
    });
    const everything = script.scopes.wildcards.map((specifier) => ({
      name: '*',
      target: this.#import(specifier, '*'),
    }));
    return [...named, ...everything];
  }

  localTargets({ name, writes }: Binding): TargetId[] {
    return writes.map(({ node }) => this.define(node, name));
  }

  /** What a chain that starts with an import leads to. In `a.b.c`, the module may be `a` or `a.b`. */
  importTargets({ binding, steps }: Name): TargetId[] {
    const end = steps.findIndex((step) => step === '()' || step === '[]');
    return (binding?.imports ?? []).flatMap(({ module, name }) => {
      const path = [...(name ? [name] : []), ...(end < 0 ? steps : steps.slice(0, end))];
      if (path.length === 0) return this.#import(module, '*');
      let specifier = module;
      return path.flatMap((step, index) => {
        const isModule = index === 0 || this.#script.scopes.modules.has(specifier);
        const target = isModule ? this.#import(specifier, step, path[index + 1]) : [];
        specifier = dottedName({ module: specifier, name: step });
        return target;
      });
    });
  }

  /** What a name that nothing in the file binds may be. */
  unboundTargets(name: string): TargetId[] {
    const imported = this.#script.scopes.wildcards.map((specifier) => this.#import(specifier, name));
    return [...imported, this.symbols.target({ kind: 'global', name })];
  }

  define(node: Node, name: string): TargetId {
    if (!this.#defined.has(node)) {
      const span = this.#script.source.span(decorated(node));
      // A decorator may run it.
      const isAsync =
        node.type === 'function_definition' &&
        decorated(node) === node &&
        this.#script.source.text.startsWith('async', node.start);
      this.#defined.set(
        node,
        this.symbols.define({ name, kind: kindOf(node), isAsync: isAsync || undefined, ...span }),
      );
    }
    return this.#defined.get(node) as TargetId;
  }

  #reExports({ imports }: Binding): TargetId[] {
    return imports.flatMap((imported) => [
      ...(imported.name ? [this.#import(imported.module, imported.name)] : []),
      this.#import(dottedName(imported), '*'),
    ]);
  }

  #import(specifier: string, name: string, member?: string): TargetId {
    return this.symbols.target({ kind: 'import', specifier, name, member });
  }
}

function kindOf(node: Node): Definition['kind'] {
  if (node.type === 'class_definition') return 'class';
  if (isDefinition(node) && ownerOf(node)?.type === 'class_definition') return 'method';
  if (isFunction(node)) return 'function';
  return isLiteral(node) ? 'data' : 'value';
}
