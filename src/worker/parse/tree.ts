import type { Span } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';

/**
 * A named syntax node as a plain object. Each step into wasm is costly, so a parse is copied out
 * once; and a front end that reads plain nodes works just as well on a tree built without a grammar.
 * Children are told apart by position and type, and operators are read from the text between them.
 */
export interface Node {
  type: string;
  start: number;
  end: number;
  parent: Node | undefined;
  children: Node[];
}

export interface Tree {
  root: Node;
  /** In order, and not among the nodes. */
  comments: Range[];
  /** Stretches that the parser could not place, or points where it had to invent a token. */
  errors: Range[];
}

/** Looking up a name costs a step for each level. A chain of 1,000 calls is 2,000 levels deep. */
const MAX_DEPTH = 3000;

export function refuseDeepNesting(root: Node): void {
  let level = [root];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} levels deep`);
    const next: Node[] = [];
    for (const { children } of level) for (const child of children) if (child.children.length > 0) next.push(child);
    level = next;
  }
}

/** Visits `root` and all below it in source order, without recursion. Return false to skip a node's children. */
export function walk(root: Node, visit: (node: Node) => unknown): void {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (visit(node) === false) continue;
    for (let index = node.children.length - 1; index >= 0; index--) stack.push(node.children[index] as Node);
  }
}

/** The first node at or below `root` that passes `test`. */
export function find(root: Node, test: (node: Node) => unknown): Node | undefined {
  let found: Node | undefined;
  walk(root, (node) => {
    if (!found && test(node)) found = node;
    return !found;
  });
  return found;
}

/** The nearest node above `node` that passes `test`. */
export function ancestor(node: Node, test: (node: Node) => unknown): Node | undefined {
  let above = node.parent;
  while (above && !test(above)) above = above.parent;
  return above;
}

export function childOfType(node: Node | undefined, type: string): Node | undefined {
  return node?.children.find((child) => child.type === type);
}

/** The expression inside any parentheses. */
export function unwrap(node: Node): Node {
  let inner = node;
  while (inner.type === 'parenthesized_expression' && inner.children[0]) inner = inner.children[0];
  return inner;
}

const QUOTED_CHARACTERS = 80;

/** A file's text, with the means to quote and locate parts of it. */
export class Source {
  readonly #lineStarts = [0];
  readonly #mentions = new Map<string, boolean>();

  constructor(readonly text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.#lineStarts.push(at + 1);
  }

  /** A final line end does not open another line. */
  get lines(): number {
    return this.#lineStarts.length - (this.#lineStarts.at(-1) === this.text.length ? 1 : 0);
  }

  of(range: Range | undefined): string {
    return range ? this.text.slice(range.start, range.end) : '';
  }

  /** Whether a pattern matches anywhere in the text. The answer is kept, so it can be asked for each node. */
  mentions(pattern: RegExp): boolean {
    const key = String(pattern);
    const isFound = this.#mentions.get(key) ?? pattern.test(this.text);
    this.#mentions.set(key, isFound);
    return isFound;
  }

  /** For a message: on one line, and cut short when it is long. */
  quote(range: Range | undefined): string {
    const text = this.of(range).replace(/\s+/g, ' ');
    return text.length > QUOTED_CHARACTERS ? `${[...text].slice(0, QUOTED_CHARACTERS).join('')}…` : text;
  }

  lineAt(offset: number): number {
    let low = 0;
    let high = this.#lineStarts.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if ((this.#lineStarts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  span({ start, end }: Range): Span {
    return { start, end, line: this.lineAt(start), endLine: this.lineAt(Math.max(start, end - 1)) };
  }
}

/** A parsed file, with its nodes listed by type. That one walk spares each detector its own. */
export class IndexedTree {
  readonly #byType = new Map<string, Node[]>();

  constructor(
    readonly root: Node,
    readonly source: Source,
  ) {
    walk(root, (node) => {
      const list = this.#byType.get(node.type);
      if (list) list.push(node);
      else this.#byType.set(node.type, [node]);
    });
  }

  /** The nodes of each type are in source order, a parent before its children. */
  nodes(...types: string[]): Node[] {
    return types.length === 1
      ? (this.#byType.get(types[0] as string) ?? [])
      : ([] as Node[]).concat(...types.map((type) => this.nodes(type)));
  }

  text(range: Range | undefined): string {
    return this.source.of(range);
  }
}
