/** One view of syntax for every language. It reads nodes when asked, and builds no tree of its own. */

import { lazy } from '../../shared/collections.js';
import type { Range } from '../../shared/ranges.js';
import { ancestor, type IndexedTree, type Node, type Source, unwrap } from '../parse/tree.js';

export type Constant = number | string | boolean | null | undefined;

/** `caught` are the names of the error types that it is limited to. */
export type Handler = { node: Node; body: Node; caught: string[] };

interface Shapes {
  literal: { value: Constant };
  name: { name: string };
  member: { of: Node; name: string };
  call: { callee: Node; name: string; args: Node[] };
  /** A value that is made on the spot, and so is never null. `items` are given only when all of them are known. */
  new: { what: string; truth?: boolean; items?: Node[] };
  unary: { op: string; operand: Node };
  /** Operators are spelt as in Python: `and`, `or`, `is` for identity. */
  binary: { op: string; left: Node; right: Node };
  /** `value` is absent when the variable ends up with something else, as after `+=` or a conversion. */
  assign: { to: Node; value?: Node; declares?: boolean };
  /** Evaluates an expression and drops the result. */
  statement: { expression: Node };
  jump: { how: string; value?: Node };
  /** A place that control can reach although the statement before it jumps away. */
  label: object;
  if: { test: Node; taken: Node; otherwise: Node[] };
  /** Goes on only if a condition holds, and else runs `otherwise`, which leaves. */
  guard: { otherwise: Node };
  /** Enters each `value`, names the result `to`, and leaves them all after the body. */
  with: { items: { value: Node; to?: Node }[]; body: Node };
  loop: { test?: Node; over?: Node; body: Node };
  /** `hasElse`: it has a clause that runs only when nothing was thrown. */
  try: { body: Node; handlers: Handler[]; hasElse?: boolean };
  block: { steps: Node[] };
  /** `name` is given when code can reach it by that name alone. A hoisted one can be called from above. */
  function: { body: Node; name?: string; isHoisted?: boolean };
}

type Kind = keyof Shapes;
export type ShapeOf<K extends Kind> = Shapes[K] & { is: K; node: Node };
/** `other` means unknown. A rule must stay silent on it, so that a thin adapter cannot cause a false finding. */
export type Shape = { [K in Kind]: ShapeOf<K> }[Kind] | { is: 'other'; node: Node };

type Reader<K extends Kind> = (node: Node, view: View) => Shapes[K] | undefined | false;
/** For each kind of shape, how to read it from the node types in the key, which are separated by spaces. */
export type Readers = { [K in Kind]?: Record<string, Reader<K>> };

/** What names stand for. Each language resolves them by its own rules. */
export interface Scope {
  /** The only expression that a variable is ever given, or else `node` itself. The object may be changed later. */
  valueOf(node: Node): Node;
  /** The initialiser of a variable that is sure to equal it wherever it is read. */
  fixedValueOf(name: Node): Node | undefined;
  /** Whether a call goes to an async function of this file, and so gives a promise. */
  callsAsync?(call: Node): boolean;
}

export interface Adapter {
  tree: IndexedTree;
  scope: Scope;
  /** These add to the common readers, or replace them. */
  readers: Readers;
  /** The operators that the language spells or means differently from Python. */
  operators: Record<string, string>;
  /** Matches the comments between two tokens. By default, those of C. */
  comments?: RegExp;
  /** The properties and functions that give the size of a collection. */
  sizes: RegExp;
}

export const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const C_COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//g;
const C_OPERATORS: Record<string, string> = { '&&': 'and', '||': 'or', '!': 'not' };
const KEYWORDS: Record<string, Constant> = { true: true, false: false, null: null, none: null, undefined };
const TEXT = /string|character|regex|^jsx_/;
/** Variables are followed this far, which also ends a cycle. */
const MAX_ALIASES = 12;

/** The node types on which the grammars agree. */
const COMMON: Readers = {
  literal: { 'true false null none undefined': ({ type }) => ({ value: KEYWORDS[type] }) },
  name: { identifier: (node, view) => ({ name: view.text(node) }) },
  member: {
    'member_expression attribute member_access_expression': ({ children: [of, name] }, view) =>
      of && name && { of, name: view.text(name) },
  },
  call: {
    'call_expression call invocation_expression': ({ children }, view) => {
      const [callee] = children;
      const name = (view.as('member', callee) ?? view.as('name', callee))?.name ?? '';
      return callee && { callee, name, args: children.at(-1)?.children ?? [] };
    },
  },
  unary: {
    'unary_expression prefix_unary_expression unary_operator not_operator': (node, view) =>
      node.children[0] && { op: view.operatorOf(node), operand: node.children[0] },
  },
  binary: {
    'binary_expression binary_operator boolean_operator comparison_operator': (node, view) => {
      const [left, right, third] = node.children;
      return left && right && !third && { op: view.operatorOf(node), left, right };
    },
  },
  statement: { expression_statement: ({ children: [expression] }) => expression && { expression } },
  jump: {
    'return_statement throw_statement break_statement continue_statement': ({ type, children }) => ({
      how: type.replace('_statement', ''),
      value: children[0],
    }),
  },
  if: { if_statement: ({ children: [test, taken, ...otherwise] }) => test && taken && { test, taken, otherwise } },
  loop: { while_statement: ({ children: [test, body] }) => body && { test, body } },
  try: {
    try_statement: ({ children: [body, ...clauses] }) =>
      body && { body, handlers: clauses.filter(({ type }) => type === 'catch_clause').map((node) => handlerAt(node)) },
  },
  block: { 'block statement_block': ({ children }) => ({ steps: children }) },
};

export function handlerAt(node: Node, caught: string[] = []): Handler {
  return { node, body: node.children.at(-1) ?? node, caught };
}

export class View {
  readonly source: Source;
  readonly scope: Scope;
  readonly #readers = new Map<Kind, Map<string, Reader<Kind>>>();
  /** A string is captured, so that a comment's opening inside it is kept. */
  readonly #stringOrComment = lazy(() => {
    const { source, flags } = this.adapter.comments ?? C_COMMENTS;
    return new RegExp(`(${STRING.source})|${source}`, flags);
  });

  constructor(private readonly adapter: Adapter) {
    this.source = adapter.tree.source;
    this.scope = adapter.scope;
    for (const [kind, rows] of [...Object.entries(COMMON), ...Object.entries(adapter.readers)]) {
      const byType = this.#readers.get(kind as Kind) ?? new Map();
      for (const [types, read] of Object.entries(rows)) for (const type of types.split(' ')) byType.set(type, read);
      this.#readers.set(kind as Kind, byType);
    }
  }

  /** A node as one kind of shape, through parentheses. An idiom is two: `a.catch(b)` is a `call` and a `try`. */
  as<K extends Kind>(kind: K, written: Node | undefined): ShapeOf<K> | undefined {
    const node = written && unwrap(written);
    const fields = node && this.#readers.get(kind)?.get(node.type)?.(node, this);
    if (!fields) return undefined;
    // Filled in place: this runs for most nodes, and spreading is slow.
    const shape = fields as ShapeOf<K>;
    shape.is = kind;
    shape.node = node;
    return shape;
  }

  shape(node: Node): Shape {
    for (const kind of this.#readers.keys()) {
      const shape = this.as(kind, node);
      if (shape) return shape as Shape;
    }
    return { is: 'other', node };
  }

  /** Every shape of one kind in the file. */
  all<K extends Kind>(kind: K): ShapeOf<K>[] {
    const shapes: ShapeOf<K>[] = [];
    for (const type of this.#readers.get(kind)?.keys() ?? []) {
      for (const node of this.adapter.tree.nodes(type)) {
        const shape = this.as(kind, node);
        if (shape) shapes.push(shape);
      }
    }
    return shapes;
  }

  /** An expression with each variable that is sure of its value replaced by that value. */
  resolve(expression: Node): Node {
    let node = unwrap(expression);
    for (let step = 0; step < MAX_ALIASES && node.type === 'identifier'; step++) {
      const value = this.scope.fixedValueOf(node);
      if (!value) break;
      node = unwrap(value);
    }
    return node;
  }

  functionAround(node: Node): Node | undefined {
    return ancestor(node, ({ type }) => this.#readers.get('function')?.has(type));
  }

  /** The statements of a block, or a lone statement or expression. */
  stepsOf(body: Node): Node[] {
    return this.as('block', body)?.steps ?? [body];
  }

  isSize(node: Node): boolean {
    const { name = '', is } = this.as('member', node) ?? this.as('call', node) ?? {};
    return this.adapter.sizes.test(is === 'call' ? `${name}()` : name);
  }

  operatorOf(node: Node): string {
    const [first = '', second = ''] = this.#gapsOf(node);
    const written = (node.children.length > 1 ? second : first).trim().replace(/\s+/g, ' ');
    return this.adapter.operators[written] ?? C_OPERATORS[written] ?? written;
  }

  /** Whether two expressions are written alike, apart from layout, comments, quotes and trailing commas. */
  isSame(first: Node, second: Node): boolean {
    const [a, b] = [unwrap(first), unwrap(second)];
    if (a.type !== b.type || a.children.length !== b.children.length) return false;
    const spell = (node: Node): string => {
      if (TEXT.test(node.type)) return this.text(node).replace(/^(\w*)'(.*)'$/s, '$1"$2"');
      const tokens = this.#gapsOf(node).join('•').replace(/\s/g, '');
      // In Python, `a[1,]` has a tuple for its index.
      return node.type === 'subscript' ? tokens : tokens.replace(/,(?=[)}\]]$)/, '');
    };
    return spell(a) === spell(b) && a.children.every((child, at) => this.isSame(child, b.children[at] as Node));
  }

  text(range: Range | undefined): string {
    return this.source.of(range);
  }

  /** The text of a short stretch without its comments, for rules that read its words. */
  code(range: Range): string {
    return this.text(range).replace(this.#stringOrComment(), '$1');
  }

  /** Code as a message shows it. */
  quote(range: Range | undefined): string {
    return `\`${this.source.quote(range)}\``;
  }

  /** The text before, between and after a node's children, without comments. */
  #gapsOf({ start, end, children }: Node): string[] {
    return [start, ...children.map((child) => child.end)].map((from, at) =>
      this.source.text.slice(from, children[at]?.start ?? end).replace(this.adapter.comments ?? C_COMMENTS, ''),
    );
  }
}
