import type { Span } from '../../shared/facts.js';
import { type Node, spanOf, split } from './parse.js';

interface Argument {
  label: string | undefined;
  value: Node[];
}

export interface Call extends Span {
  /** The name that is called. */
  node: Node;
  name: string;
  /** What stands before the dot: a name, `(` after another call, or '' for `.member(…)`. Undefined without a dot. */
  receiver: string | undefined;
  args: Argument[];
  /** The trailing closures. */
  closures: Node[];
}

interface Comparison {
  left: Node[];
  operator: string;
  right: Node[];
}

const KEYWORD =
  /^(?:if|else|guard|while|repeat|for|in|where|switch|case|default|do|catch|defer|return|throw|throws|rethrows|try|await|async|let|var|func|as|is|some|any|inout|true|false|nil|self|Self|super|_)$/;
const SEPARATOR = /^[,:;]$/;
const COMPARES = /^(?:[=!]==?|[<>]=?|is)$/;

/** An identifier, without the backticks that let it be a keyword or a sentence. */
export function nameOf({ text }: Node): string {
  return text.startsWith('`') ? text.slice(1, -1) : text;
}

export function isMember(node: Node): boolean {
  return node.previous?.text === '.';
}

export function isIdentifier(node: Node): boolean {
  return node.kind === 'name' && !node.text.startsWith('@') && (isMember(node) || !KEYWORD.test(node.text));
}

/** A binary operator touches both of its neighbours or neither. */
export function isBinary({ kind, text, spaceBefore, previous, next }: Node): boolean {
  if (kind !== 'operator' || !previous || !next) return false;
  const touchesLeft = !spaceBefore && !SEPARATOR.test(previous.text);
  const touchesRight = !next.spaceBefore && !SEPARATOR.test(next.text);
  const unwraps = touchesLeft && /^[?!]+$/.test(text);
  return touchesLeft === touchesRight && !unwraps;
}

export function argumentsOf(group: Node | undefined): Argument[] {
  return split(group?.children ?? [], ',').map((nodes) => {
    const [first, second] = nodes;
    const isLabelled = first?.kind === 'name' && second?.text === ':';
    return isLabelled ? { label: nameOf(first), value: nodes.slice(2) } : { label: undefined, value: nodes };
  });
}

export function labelled({ args }: Pick<Call, 'args'>, label: string): Node[] | undefined {
  return args.find((argument) => argument.label === label)?.value;
}

/** The call that a name begins, if any. */
export function callAt(node: Node | undefined): Call | undefined {
  if (!node || !isIdentifier(node)) return undefined;
  let last = node.next?.text === '<' && node.next.kind === 'group' ? node.next : node;
  const list = last.next?.text === '(' && last.next.line === last.endLine ? last.next : undefined;
  last = list ?? last;
  const closures = closuresAfter(last);
  if (!list && closures.length === 0) return undefined;
  // Not spread: this runs at each step of a trace, and spreading is slow.
  const { start, end, line, endLine } = spanOf([node, closures.at(-1) ?? last]);
  return {
    start,
    end,
    line,
    endLine,
    node,
    name: nameOf(node),
    receiver: receiverOf(node),
    args: argumentsOf(list),
    closures,
  };
}

/** `{ … }`, and then any number of `label: { … }`. */
function closuresAfter(node: Node): Node[] {
  const closures: Node[] = [];
  let next = node.next;
  while (next?.text === '{' && !next.isBody) {
    closures.push(next);
    const colon = next.next?.next;
    next = colon?.text === ':' ? colon.next : undefined;
  }
  return closures;
}

export function receiverOf(node: Node): string | undefined {
  if (!isMember(node)) return undefined;
  const before = node.previous?.previous;
  const owner = before?.kind === 'operator' && !before.spaceBefore ? before.previous : before;
  return owner && (owner.kind === 'name' || owner.kind === 'group') ? owner.text : '';
}

/** Without `try`, `try!`, `await` and parentheses around the whole. */
export function bare(nodes: Node[]): Node[] {
  const start = nodes.findIndex(
    ({ text, previous, next, spaceBefore }) =>
      !(
        text === 'await' ||
        (text === 'try' && next?.text !== '?') ||
        (text === '!' && previous?.text === 'try' && !spaceBefore)
      ),
  );
  const rest = start < 0 ? [] : nodes.slice(start);
  const [only] = rest;
  const isWrapped = rest.length === 1 && only?.text === '(' && split(only.children, ',').length === 1;
  return isWrapped ? bare(only.children) : rest;
}

/** The two sides of an expression that is one comparison and nothing looser. */
export function comparisonOf(nodes: Node[]): Comparison | undefined {
  const operators = nodes.filter((node) => isBinary(node) || (node.text === 'is' && !isMember(node)));
  const [operator, ...others] = operators.filter(({ text }) => COMPARES.test(text) || /^(?:&&|\|\||\?)$/.test(text));
  if (!operator || others.length > 0 || !COMPARES.test(operator.text)) return undefined;
  const at = nodes.indexOf(operator);
  const [left, right] = [bare(nodes.slice(0, at)), bare(nodes.slice(at + 1))];
  return left.length > 0 && right.length > 0 ? { left, operator: operator.text, right } : undefined;
}

/** The name that ends an expression, or that it ends by calling: `count` in `a.b.count`, `contains` in `a.contains(b)`. */
export function lastName(nodes: Node[]): Node | undefined {
  return nodes.findLast(({ kind }) => kind === 'name');
}

/** A string literal's text between its quotes, escapes and interpolations as written. */
export function stringOf(node: Node | undefined): string | undefined {
  return node?.kind === 'string' ? node.text.replace(/^#*"(?:""\s+)?|(?:"")?"#*$/g, '') : undefined;
}

export function numberOf(nodes: Node[] | undefined): number | undefined {
  const digits = nodes?.at(-1);
  const isNegative = nodes?.length === 2 && nodes[0]?.text === '-';
  if (digits?.kind !== 'number' || (nodes?.length !== 1 && !isNegative)) return undefined;
  return Number(digits.text.replaceAll('_', '')) * (isNegative ? -1 : 1);
}

/** Written out in full: scalars, enum cases, and collections and initialisers of them. */
export function isLiteral(nodes: Node[]): boolean {
  return nodes.every((node) => {
    if (node.kind === 'group') return node.text !== '{' && (node.text === '<' || isLiteral(node.children));
    if (node.kind !== 'name') return node.children.length === 0;
    const isCase = isMember(node) && (node.previous === nodes[0] || receiverOf(node) === '');
    const isInitialiser = /^[A-Z]/.test(node.text) && /^[(<]$/.test(node.next?.text ?? '');
    const isLabel = node.next?.text === ':' && node.parent?.text === '(';
    return /^(?:true|false|nil)$/.test(node.text) || isCase || isInitialiser || isLabel;
  });
}
