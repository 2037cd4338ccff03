/** Builds {@link Node} trees from Babel's, by rules that say what each of Babel's nodes becomes. */

import type * as t from '@babel/types';
import type { Range } from '../../shared/ranges.js';
import { type Node, refuseDeepNesting } from './tree.js';

/** Adds the children of `to`, and returns its type. */
export type Rule<From> = (from: From, to: Node, builder: TreeBuilder) => string;
type Part = t.Node | null | undefined;

const TRIVIA = /(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const WORD = /(?:[\p{ID_Continue}$\u200c\u200d]|\\u(?:\{\w+\})?)*/uy;

/** Babel's types allow for nodes made without a position. The parser's nodes always have one. */
export const startOf = (node: t.Node): number => node.start as number;
export const endOf = (node: t.Node): number => node.end as number;

export class TreeBuilder {
  /** Nodes whose rule has yet to run. A stack instead of recursion: call chains can be thousands of levels deep. */
  readonly #sources: t.Node[] = [];
  readonly #targets: Node[] = [];

  constructor(
    readonly text: string,
    /** The TypeScript and JavaScript grammars shape classes and parameters differently. */
    readonly typescript: boolean,
    private readonly ruleFor: (node: t.Node) => Rule<never>,
  ) {}

  build(program: t.Program): Node {
    const root: Node = { type: 'program', start: 0, end: this.text.length, parent: undefined, children: [] };
    this.convert(program, root);
    for (let from = this.#sources.pop(); from; from = this.#sources.pop()) {
      const to = this.#targets.pop() as Node;
      to.type = this.convert(from, to);
    }
    refuseDeepNesting(root);
    return root;
  }

  convert(from: t.Node, to: Node): string {
    return this.ruleFor(from)(from as never, to, this);
  }

  /** Appends a node that has no counterpart in Babel's tree, or needs no rule. */
  make(parent: Node, type: string, start: number, end: number): Node {
    const node: Node = { type, start, end, parent, children: [] };
    parent.children.push(node);
    return node;
  }

  leaf(parent: Node, type: string, from: Part): void {
    if (from) this.make(parent, type, startOf(from), endOf(from));
  }

  /** Appends what `from` becomes, by default at its own position. */
  add(parent: Node, from: Part, start = from?.start, end = from?.end): void {
    if (!from || from.type === 'EmptyStatement') return;
    this.#sources.push(from);
    this.#targets.push(this.make(parent, '', start as number, end as number));
  }

  addAll(parent: Node, list: readonly Part[] | null | undefined): void {
    if (list) for (const from of list) this.add(parent, from);
  }

  /** Where the next token starts. */
  tokenAt(offset: number): number {
    return this.#past(TRIVIA, offset);
  }

  wordEnd(offset: number): number {
    return this.#past(WORD, offset);
  }

  /** The next `punctuation` outside comments. Only for the gaps between Babel's nodes, which hold no literals. */
  find(punctuation: string, offset: number): number {
    const { text } = this;
    let at = offset;
    while (at < text.length && text[at] !== punctuation)
      at = text[at] === '/' ? Math.max(this.tokenAt(at), at + 1) : at + 1;
    return at;
  }

  /** The first pair of `brackets` from `offset`, whose content ends with `last`. Babel has no node for such a pair. */
  bracketed(brackets: '()' | '[]' | '{}' | '<>', offset: number, last: Part): Range {
    const start = this.find(brackets[0] as string, offset);
    return { start, end: this.find(brackets[1] as string, last ? endOf(last) : start) + 1 };
  }

  /** Appends a node for a pair of brackets, with `items` as its children. */
  list(parent: Node, type: string, brackets: '()' | '[]' | '{}', offset: number, items: readonly t.Node[]): Node {
    const { start, end } = this.bracketed(brackets, offset, items.at(-1));
    const node = this.make(parent, type, start, end);
    this.addAll(node, items);
    return node;
  }

  #past(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : offset;
  }
}
