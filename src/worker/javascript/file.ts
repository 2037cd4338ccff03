import { memoize } from '../../shared/collections.js';
import { SymbolTable } from '../analysis/symbol-table.js';
import { IndexedTree, type Node, type Source } from '../parse/tree.js';
import { type Binding, Scopes } from './scope.js';
import { argumentsOf, isFunction, stringOf, unwrap } from './syntax.js';

/** An expression as a chain from where it starts, with variables that only rename something seen through. */
export interface Name {
  from: 'import' | 'global' | 'parameter' | 'local' | 'expression';
  /** Without a `node:`, `npm:` or `jsr:` prefix, except for `node:test`. Empty unless imported. */
  module: string;
  /** As written in the import. */
  specifier: string;
  /** The chain starts at a module's default export. */
  isDefault: boolean;
  binding?: Binding;
  /** Where the chain starts. */
  root: Node;
  /** Properties read, with `()` for a call. It opens with a global's name or the exported name, never `default`. */
  path: string[];
  /** One for each `()` in `path`. */
  calls: Node[];
  /** The chain's first identifier as written here. */
  written: string;
}

export interface Call {
  node: Node;
  callee: Name;
  /** The name of the function or method called. */
  name: string;
  /** The callee's path, joined by dots. */
  chain: string;
  args: Node[];
}

/** Variables are seen through this many times, which also ends a cycle. */
const MAX_ALIASES = 8;
const SOURCES = { import: 'import', parameter: 'parameter', variable: 'local' } as const;
const GLOBAL_OBJECTS = new Set(['globalThis', 'global', 'window']);

/** One parsed file, and what its names refer to. Every detector reads from here. */
export class Script extends IndexedTree {
  readonly scopes: Scopes;
  readonly symbols = new SymbolTable();
  readonly #calls = new Map<Node, Call>();
  readonly #moduleOf = memoize((specifier: string) => specifier.replace(/^(?:node:(?!test)|npm:|jsr:)/, ''));
  #allCalls: Call[] | undefined;
  #callsByFunction: Map<Node, Call[]> | undefined;

  constructor(root: Node, source: Source) {
    super(root, source);
    this.scopes = new Scopes(root, source);
  }

  get calls(): Call[] {
    this.#allCalls ??= this.nodes('call_expression').map((node) => this.call(node));
    return this.#allCalls;
  }

  /** The calls in this file of a function that it defines, by that function's name. */
  callsOf(fn: Node): Call[] {
    if (!this.#callsByFunction) {
      this.#callsByFunction = new Map();
      for (const call of this.calls) {
        const callee = this.functionOf(call.node.children[0]);
        const calls = callee && (this.#callsByFunction.get(callee) ?? []);
        if (callee && calls?.push(call)) this.#callsByFunction.set(callee, calls);
      }
    }
    return this.#callsByFunction.get(fn) ?? [];
  }

  call(node: Node): Call {
    let call = this.#calls.get(node);
    if (!call) {
      const callee = this.nameOf(node.children[0] ?? node);
      const last = callee.path.at(-1);
      const name = last && last !== '()' ? last : callee.written;
      call = { node, callee, name, chain: callee.path.join('.'), args: argumentsOf(node) };
      this.#calls.set(node, call);
    }
    return call;
  }

  nameOf(expression: Node, depth = 0): Name {
    const path: string[] = [];
    const calls: Node[] = [];
    let root = unwrap(expression);
    for (let next = root.children[0]; next && !this.loadedModule(root); next = root.children[0]) {
      if (root.type === 'member_expression') path.push(this.text(root.children.at(-1)));
      else if (root.type === 'subscript_expression') path.push(stringOf(root.children[1], this.source) ?? '[]');
      else if (root.type === 'call_expression' || root.type === 'new_expression') {
        path.push('()');
        calls.push(root);
      } else if (root.type === 'assignment_expression') next = root.children.at(-1) as Node;
      else break;
      root = unwrap(next);
    }
    const name = this.#startOf(root, depth);
    while (path.length > 0) name.path.push(path.pop() as string);
    while (calls.length > 0) name.calls.push(calls.pop() as Node);
    const [first = ''] = name.path;
    if (first === 'vitest' && name.from === 'expression' && this.text(name.root) === 'import.meta') {
      return { ...name, from: 'import', module: first, specifier: first, path: name.path.slice(1) };
    }
    if (name.from === 'import' ? first === 'default' : name.from === 'global' && GLOBAL_OBJECTS.has(first)) {
      name.path.shift();
    }
    return name;
  }

  /** The specifier that `require(…)` or `import(…)` loads. */
  loadedModule(node: Node): string | undefined {
    const callee = node.type === 'call_expression' ? node.children[0] : undefined;
    const loads = callee?.type === 'import' || (callee?.type === 'identifier' && this.text(callee) === 'require');
    return loads ? stringOf(argumentsOf(node)[0], this.source) : undefined;
  }

  /** What an expression is, once each variable that is given one value has been replaced by it. */
  override valueOf(expression: Node): Node {
    let node = unwrap(expression);
    for (let depth = 0; depth < MAX_ALIASES && isName(node); depth++) {
      const [value, other] = this.scopes.lookUp(node)?.values ?? [];
      if (!value || other || value.path.length > 0) break;
      node = unwrap(value.node);
    }
    return node;
  }

  stringOf(expression: Node | undefined): string | undefined {
    return expression && stringOf(this.valueOf(expression), this.source);
  }

  numberOf(expression: Node | undefined): number | undefined {
    const value = expression && this.valueOf(expression);
    return value?.type === 'number' ? Number(this.text(value).replaceAll('_', '')) : undefined;
  }

  functionOf(expression: Node | undefined): Node | undefined {
    const value = expression && this.valueOf(expression);
    return isFunction(value) ? value : undefined;
  }

  /** A fresh object each time, filled in place: this runs for every call, and spreading is slow. */
  #startOf(root: Node, depth: number): Name {
    const written = isName(root) ? this.text(root) : '';
    const binding = written ? this.scopes.lookUp(root) : undefined;
    const value = binding?.values.length === 1 ? binding.values[0] : undefined;
    const renamed = value && depth < MAX_ALIASES ? this.nameOf(value.node, depth + 1) : undefined;
    if (value && renamed && (renamed.from !== 'expression' || renamed.root.type === 'ternary_expression')) {
      renamed.path.push(...value.path);
      renamed.written = written;
      return renamed;
    }

    const specifier = binding?.module ?? this.loadedModule(root);
    const isGlobal = written !== '' && !binding;
    return {
      from: specifier !== undefined ? 'import' : isGlobal ? 'global' : binding ? SOURCES[binding.kind] : 'expression',
      module: specifier === undefined ? '' : this.#moduleOf(specifier),
      specifier: specifier ?? '',
      isDefault: binding?.kind === 'import' && binding.path[0] === 'default',
      binding: specifier === undefined ? binding : undefined,
      root,
      path: isGlobal ? [written] : (binding?.path.slice() ?? []),
      calls: [],
      written,
    };
  }
}

/** An identifier that refers to a variable. */
export function isName(node: Node): boolean {
  return node.type === 'identifier' || node.type === 'shorthand_property_identifier';
}
