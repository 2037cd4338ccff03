import type { Span } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';
import { type Token, tokenize } from './tokens.js';

/** A token, or a pair of brackets and what they hold. An expression is a run of neighbouring nodes. */
export interface Node extends Span {
  /** A `directive` is a whole `#if`, `#elseif`, `#else` or `#endif` line. */
  kind: Token['kind'] | 'group' | 'directive';
  /** A group's is its opening bracket, `<` for generics. A directive's has no spaces. */
  text: string;
  spaceBefore: boolean;
  /** A string has one `(` group for each interpolation. */
  children: Node[];
  /** These braces belong to a statement or declaration, and are no closure. Set when statements are read. */
  isBody?: boolean;
  parent?: Node;
  previous?: Node;
  next?: Node;
}

interface Syntax {
  /** A `{` group that holds the whole file. */
  root: Node;
  comments: Range[];
  errors: Range[];
}

const CLOSERS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }));
const DIRECTIVE = /^#(?:if|elseif|else|endif)$/;
/** Deeper brackets are an error, so that no input can exhaust the stack. */
const MAX_DEPTH = 200;
const MAX_GENERIC_NODES = 100;

export function parse(text: string): Syntax {
  const { tokens, comments, errors } = tokenize(text);
  const whole = { start: 0, end: text.length, line: 1, endLine: tokens.at(-1)?.endLine ?? 1 };
  return { root: nest(groupAt(whole, '{'), tokens, errors), comments, errors };
}

/** The nodes and all below them, in source order. */
export function flatten(nodes: Node[], into: Node[] = []): Node[] {
  for (const node of nodes) {
    into.push(node);
    flatten(node.children, into);
  }
  return into;
}

/** From the first of some nodes to the last. There must be one. */
export function spanOf(nodes: Span[]): Span {
  const [first, last] = [nodes[0], nodes.at(-1)] as [Span, Span];
  return { start: first.start, end: last.end, line: first.line, endLine: last.endLine };
}

/** The runs between the nodes that read `separator`. */
export function split(nodes: Node[], separator: string): Node[][] {
  const runs: Node[][] = [[]];
  for (const node of nodes) {
    if (node.text === separator) runs.push([]);
    else runs.at(-1)?.push(node);
  }
  return runs.filter((run) => run.length > 0);
}

/** The same for two expressions that differ only in spacing and comments. */
export function spelling(nodes: Node[]): string {
  const spell = ({ kind, text, children }: Node) =>
    kind === 'group' ? `${text}${spelling(children)}${CLOSERS.get(text) ?? '>'}` : text;
  return nodes.map(spell).join(' ');
}

function groupAt({ start, end, line, endLine }: Span, text: string): Node {
  return { kind: 'group', text, start, end, line, endLine, spaceBefore: false, children: [] };
}

function nest(root: Node, tokens: Token[], errors: Range[], depth = 0): Node {
  const open = [root];
  for (const token of tokens) {
    const closes = token.kind === 'punctuation' && ')]}'.includes(token.text);
    if (closes) {
      const index = open.findLastIndex((group, at) => at > 0 && CLOSERS.get(group.text) === token.text);
      if (index < 0) errors.push(token);
      else close(open.splice(index), token, errors);
      continue;
    }
    const node = nodeOf(token, errors, depth + open.length);
    open.at(-1)?.children.push(node);
    if (!CLOSERS.has(token.text)) continue;
    if (depth + open.length < MAX_DEPTH) open.push(Object.assign(node, { kind: 'group' }));
    else errors.push(token);
  }
  close(open, root, errors);
  return root;
}

/** Ends a group, and with it those inside that were left open. */
function close(groups: Node[], { end, endLine }: Span, errors: Range[]): void {
  for (const group of groups) adopt(Object.assign(group, { end, endLine }), folded(group.children));
  errors.push(...groups.slice(1));
}

function nodeOf(token: Token, errors: Range[], depth: number): Node {
  const { kind, text, start, end, line, endLine, spaceBefore, interpolations } = token;
  const node: Node = { kind, text, start, end, line, endLine, spaceBefore, children: [] };
  const groups = interpolations?.map((code) => nest(groupAt(token, '('), code, errors, depth));
  return groups ? adopt(node, groups) : node;
}

function adopt(parent: Node, children: Node[]): Node {
  children.forEach((child, index) => {
    child.parent = parent;
    child.previous = children[index - 1];
    child.next = children[index + 1];
  });
  parent.children = children;
  return parent;
}

/** Makes one node of each directive, list of generics and `@Module.Attribute`, whose parts would mislead. */
function folded(nodes: Node[]): Node[] {
  const result: Node[] = [];
  for (let at = 0; at < nodes.length; ) {
    const run = nodes.slice(at, endOfFold(nodes, at));
    result.push(foldOf(run));
    at += run.length;
  }
  return result;
}

function endOfFold(nodes: Node[], start: number): number {
  const { text } = nodes[start] as Node;
  if (text.startsWith('@') && nodes[start + 1]?.text === '.') return start + 3;
  return DIRECTIVE.test(text) ? endOfDirective(nodes, start) : endOfGenerics(nodes, start);
}

function foldOf(run: Node[]): Node {
  const first = run[0] as Node;
  if (DIRECTIVE.test(first.text)) {
    return { ...first, ...spanOf(run), kind: 'directive', text: spelling(run).replaceAll(' ', '') };
  }
  if (run.length === 1) return first;
  if (first.text === '<') return adopt(groupAt(spanOf(run), '<'), run.slice(1, -1));
  return { ...first, ...spanOf(run), text: `@${run.at(-1)?.text}` };
}

function endOfDirective(nodes: Node[], start: number): number {
  let end = start + 1;
  for (let node = nodes[end]; node; node = nodes[++end]) {
    const before = nodes[end - 1] as Node;
    const isJoined = [before, node].some(({ text }) => text === '&&' || text === '||');
    if (node.line > before.endLine && !isJoined) break;
  }
  return end;
}

/** Just past the `>` of the generics that begin at `start`; just past `start` if none do. */
function endOfGenerics(nodes: Node[], start: number): number {
  const opener = nodes[start] as Node;
  if (opener.text !== '<' || opener.spaceBefore || nodes[start - 1]?.kind !== 'name') return start + 1;
  let depth = 0;
  for (const [index, { kind, text }] of nodes.slice(start, start + MAX_GENERIC_NODES).entries()) {
    if (kind === 'name' || /^(?:[.,:([&~]|->)$/.test(text)) continue;
    if (!/^[<>?!.]+$/.test(text)) break;
    depth += text.split('<').length - text.split('>').length;
    if (depth === 0) return start + index + 1;
  }
  return start + 1;
}
