import type { Range } from '../../../shared/ranges.js';
import type { Node } from '../../parse/tree.js';
import { Tokens, words } from './tokens.js';

export interface Dialect {
  typescript: boolean;
  jsx: boolean;
  /** Whether `f<T>(x)` is a call and not two comparisons. */
  typeArguments: boolean;
}

/** Thrown to abandon a rule. Not an `Error`, since guesses fail often and a stack trace is costly. */
const MISMATCH = Symbol('mismatch');
/** Within the call stack, and over a hundred nested callbacks. */
const MAX_DEPTH = 800;

export const RESERVED = words(`
  break case catch class const continue debugger default delete do else enum export extends false finally for function
  if import in instanceof new null return super switch this throw true try typeof var void while with`);

/**
 * What the rules share. A rule takes tokens and leaves finished nodes on a stack; a parent then adopts
 * all that lie in its range. So when a rule fails, the parts it had finished are still there.
 */
export class Parser extends Tokens {
  readonly nodes: Node[] = [];
  readonly errors: Range[] = [];
  /** The indentation of the statement being read. */
  statementIndent = 0;
  #depth = 0;
  #guessing = false;

  constructor(
    text: string,
    readonly dialect: Dialect,
    /** Whether indentation may end a block, which finds the place of a missing brace. */
    readonly trustsLayout: boolean,
  ) {
    super(text);
  }

  get start(): number {
    return this.token.start;
  }

  /** Ends a node at the last token taken. */
  finish(type: string, start: number): Node {
    const { nodes } = this;
    let first = nodes.length;
    while (first > 0 && (nodes[first - 1] as Node).start >= start) first--;
    const node: Node = { type, start, end: this.lastEnd, parent: undefined, children: nodes.splice(first) };
    for (const child of node.children) child.parent = node;
    nodes.push(node);
    return node;
  }

  /** Ends a node that is kept without its children. */
  finishOpaque(type: string, start: number): void {
    this.finish(type, start).children = [];
  }

  /** Takes the current token as a node. */
  leaf(type: string): Node {
    const { start } = this;
    this.next();
    return this.finish(type, start);
  }

  /** Takes any word, reserved or not. */
  word(type: string): Node {
    return this.is('IdentifierName') ? this.leaf(type) : this.fail();
  }

  atIdentifier(): boolean {
    return this.is('IdentifierName') && !RESERVED.has(this.token.value);
  }

  identifier(type = 'identifier'): Node {
    return this.atIdentifier() ? this.leaf(type) : this.fail();
  }

  expect(value: string): void {
    if (!this.eat(value)) this.fail();
  }

  atStatementEnd(): boolean {
    return this.token.newline || this.at(';') || this.at('}') || this.is('End');
  }

  semicolon(): void {
    if (!this.atStatementEnd()) this.fail();
    this.eat(';');
  }

  /** Takes a closing bracket, or invents it where the statement is plainly over. */
  close(bracket: string): void {
    if (this.eat(bracket)) return;
    const over = this.is('End') || this.at(';') || (this.token.newline && this.token.indent <= this.statementIndent);
    if (this.#guessing || !over) this.fail();
    this.report(this.lastEnd, this.lastEnd);
  }

  /** Items between brackets, with commas between them. */
  list(open: string, close: string, item: (parser: Parser) => unknown): void {
    this.expect(open);
    while (!this.at(close) && !this.is('End')) {
      item(this);
      if (!this.eat(',')) break;
    }
    this.close(close);
  }

  report(start: number, end: number): void {
    if (this.errors.at(-1)?.end !== end) this.errors.push({ start, end });
  }

  fail(): never {
    throw MISMATCH;
  }

  /** Every cycle of rules passes through this and {@link leave}. */
  enter(): void {
    if (this.#depth >= MAX_DEPTH) this.fail();
    this.#depth++;
  }

  leave(): void {
    this.#depth--;
  }

  /** Whether `rule` ran to its end. What it took stays taken. */
  survives(rule: (parser: Parser) => unknown): boolean {
    const depth = this.#depth;
    try {
      this.enter();
      rule(this);
      this.leave();
      return true;
    } catch (thrown) {
      // The caller may have left less of the call stack than the depth limit assumes.
      if (thrown !== MISMATCH && !(thrown instanceof RangeError)) throw thrown;
      this.#depth = depth;
      return false;
    }
  }

  /** Tries one reading of what follows, and goes back if it does not fit. */
  guess(rule: (parser: Parser) => unknown): boolean {
    const { token, lastEnd } = this;
    const [nodes, errors, comments] = [this.nodes.length, this.errors.length, this.comments.length];
    const guessing = this.#guessing;
    this.#guessing = true;
    const fits = this.survives(rule);
    this.#guessing = guessing;
    if (fits) return true;
    this.moveTo(token);
    this.lastEnd = lastEnd;
    this.nodes.length = nodes;
    this.errors.length = errors;
    this.comments.length = comments;
    return false;
  }
}
