import type { Definition, Export, TargetId } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import { childOfType, type Node } from '../parse/tree.js';
import { isName, type Name, type Script } from './file.js';
import type { Binding } from './scope.js';
import { argumentsOf, isClass, isFunction, isLiteral, keyOf, stringOf, unwrap } from './syntax.js';
import { isAsyncFunction } from './view.js';

/** Calls that hand back the data that they were given, perhaps checked. */
const PASSES_DATA = /^(?:freeze|deepFreeze|parse|validate\w*|define\w*|Set|Map)$/;

/** What a file imports, defines and exports. */
export class ModuleSummary {
  readonly #script: Script;
  readonly #defined = new Map<Node, TargetId>();

  constructor(script: Script) {
    this.#script = script;
  }

  /** Each definition so far, with the expression or declaration behind it. */
  *definitions(): Iterable<[Definition, Node]> {
    for (const [node, id] of this.#defined) yield [this.#script.symbols.definitionOf(id) as Definition, node];
  }

  imports(): string[] {
    const script = this.#script;
    const statements = [...script.nodes('import_statement'), ...script.nodes('export_statement')];
    const declared = statements.filter((node) => !this.#isTypeOnly(node)).map((node) => this.#specifierOf(node));
    const loaded = script.nodes('call_expression').map((node) => script.loadedModule(node));
    return [...new Set([...declared, ...loaded])].filter((specifier) => specifier !== undefined);
  }

  exports(): Export[] {
    const script = this.#script;
    for (const binding of script.scopes.declaredIn(script.root)) this.targetsOfBinding(binding);
    return [
      ...script
        .nodes('export_statement')
        .flatMap((node) => (this.#isTypeOnly(node) ? [] : this.#declaredExports(node))),
      ...script.nodes('assignment_expression').flatMap((node) => this.#assignedExports(node)),
    ];
  }

  /** What `expression`, or its property `member`, stands for. Anything but a name or a module has no target. */
  targetsOf(expression: Node, member?: Node): TargetId[] {
    const script = this.#script;
    const binding = isName(expression) ? script.scopes.lookUp(expression) : undefined;
    const name = script.nameOf(member ?? expression);
    if (name.from === 'import' && name.calls.length === 0) return [this.importTarget(name)];
    if (binding) return this.targetsOfBinding(binding);
    return isName(expression) ? [script.symbols.target({ kind: 'global', name: script.text(expression) })] : [];
  }

  /** The export that a chain starts with. */
  importTarget({ specifier, path, isDefault }: Name): TargetId {
    const steps = path.includes('()') ? path.slice(0, path.indexOf('()')) : path;
    const [name = '*', member] = isDefault ? ['default', ...steps] : steps;
    return this.#script.symbols.target({ kind: 'import', specifier, name, member });
  }

  targetsOfBinding(binding: Binding): TargetId[] {
    return binding.values.map(({ node }) => this.define(node, binding.name));
  }

  define(node: Node, name: string, kind?: Definition['kind']): TargetId {
    const { symbols, source } = this.#script;
    if (!this.#defined.has(node))
      this.#defined.set(
        node,
        symbols.define({
          name,
          kind: kind ?? this.#kindOf(node),
          isAsync: isAsyncFunction(unwrap(node), this.#script) || undefined,
          ...source.span(node),
        }),
      );
    return this.#defined.get(node) as TargetId;
  }

  #kindOf(node: Node): Definition['kind'] {
    const value = unwrap(node);
    if (isFunction(value)) return 'function';
    if (isClass(value)) return 'class';
    return this.#isData(value) ? 'data' : 'value';
  }

  #isData(value: Node): boolean {
    if (value.type !== 'call_expression' && value.type !== 'new_expression') return isLiteral(value);
    const [given] = argumentsOf(value).map((arg) => this.#script.valueOf(arg));
    return !!given?.children.length && PASSES_DATA.test(this.#script.call(value).name) && isLiteral(given);
  }

  #declaredExports(statement: Node): Export[] {
    const script = this.#script;
    const specifier = this.#specifierOf(statement);
    const imported = (name: string): TargetId =>
      script.symbols.target({ kind: 'import', specifier: specifier ?? '', name });
    const clause = childOfType(statement, 'export_clause');
    if (clause) {
      return clause.children.flatMap((item) => {
        const name = script.text(item.children.at(-1) ?? item);
        if (specifier === undefined) return this.#export(name, item.children[0] ?? item);
        return [{ name, target: imported(keyOf(item, script.source)) }];
      });
    }
    if (specifier !== undefined) {
      const namespace = childOfType(statement, 'namespace_export');
      return [{ name: namespace ? keyOf(namespace, script.source) : '*', target: imported('*') }];
    }
    const value = statement.children.at(-1);
    if (!value) return [];
    if (/\bdefault\b|=/.test(script.source.text.slice(statement.start, value.start)))
      return this.#export('default', value);
    return script.scopes
      .declaredIn(script.root)
      .filter(({ values }) => values.some(({ node }) => contains(statement, node)))
      .flatMap((binding) => this.targetsOfBinding(binding).map((target) => ({ name: binding.name, target })));
  }

  #assignedExports({ children: [left, right] }: Node): Export[] {
    const script = this.#script;
    const match = /^(?:module\.)?exports(?:\.(\w+))?$/.exec(
      left?.type === 'member_expression' ? script.text(left) : '',
    );
    if (!match || !right) return [];
    if (match[1]) return this.#export(match[1], right);
    const value = script.valueOf(right);
    if (script.loadedModule(value)) return this.#export('*', value);
    const members = value.type === 'object' ? value.children : [];
    return [
      ...this.#export('default', right),
      ...members.flatMap((member) => {
        const name = member.type === 'spread_element' ? '*' : keyOf(member, script.source);
        return this.#export(name, member.type === 'method_definition' ? member : (member.children.at(-1) ?? member));
      }),
    ];
  }

  #export(name: string, value: Node): Export[] {
    const named = this.targetsOf(unwrap(value));
    return (named.length > 0 ? named : [this.define(value, name)]).map((target) => ({ name, target }));
  }

  #specifierOf(statement: Node): string | undefined {
    const { source } = this.#script;
    if (/^export\s+(?:default\b|=)/.test(source.text.slice(statement.start, statement.start + 20))) return undefined;
    return stringOf(childOfType(childOfType(statement, 'import_require_clause') ?? statement, 'string'), source);
  }

  #isTypeOnly(statement: Node): boolean {
    return /^\w+\s+type\s+(?!from\b)/.test(this.#script.source.text.slice(statement.start, statement.start + 30));
  }
}
