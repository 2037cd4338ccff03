import type { Span } from '../../shared/facts.js';
import { type Node, spanOf } from './parse.js';
import { isBinary, isMember } from './syntax.js';

/** Also a `case …:` label, a directive, and a closure's signature up to `in`. */
export interface Statement extends Span {
  nodes: Node[];
  /** The text of its first node. */
  keyword: string;
  /** The braces that it stands in. */
  block: Node;
  previous: Statement | undefined;
  /** The `#if`, `#elseif` or `#else` lines of its block that it is compiled under. */
  directives: Node[];
}

export const MODIFIER =
  /^(?:@.+|private|fileprivate|internal|package|public|open|static|final|override|required|convenience|lazy|weak|unowned|dynamic|indirect|(?:non)?(?:mutating|isolated)|distributed|borrowing|consuming|prefix|postfix|infix)$/;
const NEEDS_MORE = /^(?:[,.:]|try|await|if|guard|while|where|else|throw|func|let|var|struct|class|enum|extension)$/;
const CONTROL = /^(?:if|while|for|switch|catch)$/;
const DECLARES = /^(?:func|var|subscript|class|struct|enum|actor|protocol|extension)$/;
const CONTINUES = /^(?:[,.:{]|else|catch|where|throws|rethrows|in|as|is)$/;

export function statementsOf(block: Node): Statement[] {
  const statements: Statement[] = [];
  let directives: Node[] = [];
  for (const nodes of runsOf(block)) {
    const first = nodes[0] as Node;
    if (first.kind === 'directive') {
      if (!first.text.startsWith('#if')) directives = directives.slice(0, -1);
      if (first.text !== '#endif') directives = [...directives, first];
    }
    markBodies(nodes);
    statements.push({ ...spanOf(nodes), nodes, keyword: first.text, block, previous: statements.at(-1), directives });
  }
  return statements;
}

export function isSignature(nodes: Node[]): boolean {
  return nodes.at(-1)?.text === 'in' && !nodes[0]?.previous && !nodes.some(({ text }) => text === 'for');
}

export function isLabel(nodes: Node[]): boolean {
  return /^(?:case|default|@unknown)$/.test(nodes[0]?.text ?? '') && nodes.at(-1)?.text === ':';
}

/** `for row in expected { … }` and `-> FakeClock { … }` look like calls with a trailing closure. */
function markBodies(nodes: Node[]): void {
  const has = (pattern: RegExp) => nodes.some((node) => pattern.test(node.text) && !isMember(node));
  if (!has(CONTROL) && !(has(DECLARES) && !has(/^=$/))) return;
  for (const node of nodes) node.isBody = node.text === '{' && (node === nodes.at(-1) || node.next?.text === 'else');
}

function runsOf(block: Node): Node[][] {
  const runs: Node[][] = [];
  let run: Node[] = [];
  for (const node of block.children) {
    if (node.text === ';' || endsBefore(node, run)) run = [];
    if (node.text === ';') continue;
    if (run.push(node) === 1) runs.push(run);
  }
  return runs;
}

function endsBefore(node: Node, run: Node[]): boolean {
  const last = run.at(-1);
  if (!last) return false;
  if (isSignature(run) || isLabel(run)) return true;
  if (node.line === last.endLine) return false;
  // Attributes belong to the declaration below them, even from inside an `#if`.
  const isModifier = ({ kind, text }: Node) => MODIFIER.test(text) || kind === 'directive' || /^[(<]$/.test(text);
  if (MODIFIER.test(run[0]?.text ?? '') && run.every(isModifier)) return false;
  if (node.kind === 'directive' || last.kind === 'directive') return true;
  const needsMore = isBinary(last) || (NEEDS_MORE.test(last.text) && last.previous?.text !== '.');
  const isTrailingClosure = last.text === '{' && node.next?.text === ':' && node.next.next?.text === '{';
  const continues = isBinary(node) || CONTINUES.test(node.text) || (isTrailingClosure && node.text !== 'default');
  return !needsMore && !continues;
}
