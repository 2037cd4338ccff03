import { groupBy, memoize } from '../../shared/collections.js';
import { IndexedTree, type Node, type Source, unwrap } from '../parse/tree.js';
import { type Binding, dottedName, Scopes } from './scope.js';
import { argumentsOf, decoratorsOf, keywordOf, stringOf, withoutAwait } from './syntax.js';

/** An expression read as a chain of steps from its first name, with aliases followed. */
export interface Name {
  root: Node;
  binding: Binding | undefined;
  /** The attributes after the root, with `()` for a call and `[]` for a subscript. */
  steps: string[];
  /** In full, for an import or a builtin: `unittest.mock.patch.object`, `len`. Empty for the file's own names. */
  qualified: string;
  /** The last part, under its original name if it is imported. */
  last: string;
}

/** Other names of the same libraries. */
const SYNONYMS: [RegExp, string][] = [
  [/^py\.test\b|^_pytest\.\w+|^pytest_(?:asyncio|cases|trio)\b/, 'pytest'],
  [/^unittest2\b|^unittest\.case\b/, 'unittest'],
  [/^(?:\.*\w+\.)*\.*mock(?=\.|$)|^asynctest\b(?=\.(?:patch|\w*Mock))/, 'unittest.mock'],
];

/** What `from library import *` is known to bring in. */
const WILDCARDS: [RegExp, RegExp][] = [
  [/^pytest$/, /^(?:raises|warns|deprecated_call|fail|skip|xfail|importorskip|fixture|mark|param|approx)$/],
  [/^unittest$/, /^(?:\w*TestCase|skip(?:If|Unless)?|SkipTest|expectedFailure)$/],
  [/(?:^|\.)mock$/, /^(?:\w*Mock|patch|create_autospec|call|ANY)$/],
  [/\.testing$|^nose\.tools$|^hamcrest$/, /^(?:assert_\w*|eq_|ok_|raises)$/],
];
const MAX_ALIASES = 8;

/** A parsed module, with the means to ask what its expressions stand for. */
export class Script extends IndexedTree {
  readonly scopes: Scopes;
  /** The identifiers that read a variable. */
  readonly reads: Node[];
  readonly #names = new Map<Node, Name>();
  /** The module that `pytest.importorskip` gives a variable. */
  readonly #optionalImport = memoize(({ writes }: Binding) => {
    const optional = writes.find(({ node }) => /\.importorskip\(/.test(this.text(node).slice(0, 30)));
    return optional && stringOf(argumentsOf(optional.node)[0], this.source);
  });
  #uses: Map<Binding | undefined, Node[]> | undefined;

  constructor(root: Node, source: Source) {
    super(root, source);
    this.scopes = new Scopes((type) => this.nodes(type), source);
    this.reads = this.nodes('identifier').filter((node) => this.isRead(node));
  }

  /** The name that a `def` or `class` statement gives. */
  titleOf(definition: Node): string {
    return this.text(definition.children[0]);
  }

  isRead(node: Node): boolean {
    if (node.type !== 'identifier' || this.scopes.targets.has(node)) return false;
    const { type, children } = node.parent as Node;
    return type === 'attribute' ? children[0] === node : type !== 'keyword_argument' || children[0] !== node;
  }

  usesOf(binding: Binding): Node[] {
    this.#uses ??= groupBy(this.reads, (read) => this.scopes.lookUp(read));
    return this.#uses.get(binding) ?? [];
  }

  /** Whether the file mentions a function or class anywhere but in its definition. */
  isUsed(definition: Node): boolean {
    const binding = this.scopes.lookUp(definition.children[0] as Node);
    return binding !== undefined && this.usesOf(binding).length > 0;
  }

  /** The expression or definition behind a variable that is set only once; otherwise the expression itself. */
  override valueOf(expression: Node): Node {
    let node = unwrap(expression);
    for (let step = 0; step < MAX_ALIASES && node.type === 'identifier'; step++) {
      const value = soleValueOf(this.scopes.lookUp(node));
      if (!value) break;
      node = value;
    }
    return node;
  }

  stringOf(node: Node | undefined): string | undefined {
    return node && stringOf(this.valueOf(node), this.source);
  }

  numberOf(expression: Node | undefined): number | undefined {
    const node = expression && this.valueOf(expression);
    const isNumeric = node && /^(?:integer|float|unary_operator)$/.test(node.type);
    const value = isNumeric ? Number(this.text(node).replace(/[_\s]/g, '')) : Number.NaN;
    return Number.isNaN(value) ? undefined : value;
  }

  keyword(call: Node | undefined, name: string): Node | undefined {
    return keywordOf(call, name, this.source);
  }

  /** An argument that may be given by position or by keyword. */
  argument(call: Node | undefined, position: number, name: string): Node | undefined {
    return argumentsOf(call)[position] ?? this.keyword(call, name);
  }

  nameOf(expression: Node): Name {
    if (!this.#names.has(expression)) this.#names.set(expression, this.#follow(expression));
    return this.#names.get(expression) as Name;
  }

  /** The name of what a call calls. For anything else, such as a decorator without arguments, its own name. */
  calleeOf(node: Node): Name {
    return this.nameOf(node.type === 'call' ? (node.children[0] as Node) : node);
  }

  /** The full name of the import or builtin that `node` calls, or else nothing. */
  called(node: Node | undefined): string {
    return node?.type === 'call' ? this.calleeOf(node).qualified : '';
  }

  /** The decorator whose last name matches, seen through a variable that holds it. */
  decorator(definition: Node, name: RegExp): Node | undefined {
    return decoratorsOf(definition)
      .map((node) => (this.valueOf(node).type === 'call' ? this.valueOf(node) : node))
      .find((node) => name.test(this.calleeOf(node).last));
  }

  #follow(expression: Node): Name {
    const steps: string[] = [];
    let root = withoutAwait(expression);
    for (let aliases = 0; ; ) {
      const [inner, property] = root.children;
      const alias = root.type === 'identifier' ? soleValueOf(this.scopes.lookUp(root)) : undefined;
      if (inner && /^(?:attribute|call|subscript)$/.test(root.type)) {
        steps.unshift(root.type === 'attribute' ? this.text(property) : root.type === 'call' ? '()' : '[]');
        root = withoutAwait(inner);
      } else if (alias && /^(?:identifier|attribute)$/.test(alias.type) && aliases++ < MAX_ALIASES) root = alias;
      else break;
    }
    const binding = root.type === 'identifier' ? this.scopes.lookUp(root) : undefined;
    const origin = root.type === 'identifier' ? this.#originOf(this.text(root), binding) : '';
    const dotted = origin && [origin, ...steps].join('.');
    const qualified = SYNONYMS.reduce((name, [synonym, usual]) => name.replace(synonym, usual), dotted);
    const last = steps.at(-1) ?? (origin ? origin.slice(origin.lastIndexOf('.') + 1) : (binding?.name ?? ''));
    return { root, binding, steps, qualified, last };
  }

  #originOf(name: string, binding: Binding | undefined): string {
    if (binding) return binding.imports[0] ? dottedName(binding.imports[0]) : (this.#optionalImport(binding) ?? '');
    const brings = (module: string): boolean =>
      WILDCARDS.some(([from, names]) => from.test(module) && names.test(name));
    const module = this.scopes.wildcards.find(brings);
    return module ? `${module}.${name}` : name;
  }
}

export function soleValueOf(binding: Binding | undefined): Node | undefined {
  if (!binding || binding.parameter !== undefined || binding.imports.length > 0) return undefined;
  const [write, another] = binding.writes;
  return write?.exact && !another ? unwrap(write.node) : undefined;
}
