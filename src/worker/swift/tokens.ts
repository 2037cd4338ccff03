import type { Span } from '../../shared/facts.js';

export interface Token extends Span {
  /**
   * A `name` is an identifier or keyword, with its `#`, `@`, `$` or backticks. An `operator` is the longest run of
   * operator characters, so `>>` may close two generic lists. A lone `.` is `punctuation`, like brackets and `,:;\`.
   */
  kind: 'name' | 'number' | 'string' | 'regex' | 'operator' | 'punctuation';
  /** As written; a string's includes its quotes and interpolations. */
  text: string;
  /** White space or a comment stands before it. Swift tells prefix, postfix and binary operators apart by this. */
  spaceBefore: boolean;
  /** The code of each `\(…)` in a string, without the parentheses. */
  interpolations?: Token[][];
}

export interface Tokens {
  /** Code only. The tokens of an interpolation hang on their string. */
  tokens: Token[];
  comments: Span[];
  /** Strings and comments that are never closed. */
  errors: Span[];
}

const NAME = /[#@$]?(?:[\p{ID_Continue}$]|(?![#*])[\p{Extended_Pictographic}\p{Emoji_Component}])+|`[^`\n]+`/uy;
const ASCII_NAME = /[#@$]?[A-Za-z_][\w$]*(?![\w$\u0080-\uffff])/y;
const NAME_START = /[#@$]?[\p{ID_Start}_$]|`|\$\d|(?=[^\0-\x7f])\p{Emoji}/uy;
const NUMBER = /0x[\da-f_]+(?:(?:\.[\da-f_]+)?p[+-]?\d+)?|0[bo][\d_]+|\d[\d_]*(?:\.\d[\d_]*)?(?:e[+-]?\d[\d_]*)?/iy;
const TUPLE_INDEX = /\d+/y;
/** Only an operator that begins with a dot may hold more dots, and a comment ends any operator. */
const OPERATOR = /\.(?:(?!\/[/*])[-+*/%=!<>&|^~?.])+|(?:(?!\/[/*])[-+*/%=!<>&|^~?\p{Sm}])+/uy;
const STRING_START = /(#*)("""(?=[ \t\r]*\n)|")/y;
const EXTENDED_REGEX_START = /#+\//y;
/** It may not begin or end with a space, which keeps `reduce(1, /) / 2` from being one. */
const BARE_REGEX = /\/(?![\s),])(?:\\.|[^\\/\n]){1,500}(?<![^\\]\s)\//y;
const BEFORE_A_VALUE = new Set(['(', '[', '{', ',', ':', ';', 'return', 'try', 'await', 'case', 'in', 'if', 'where']);
/** Strings nested deeper than this are read as plain text, so that no input can exhaust the stack. */
const MAX_NESTING = 50;

/** Splits Swift source into tokens. Any text gives a result, in time proportional to its length. */
export function tokenize(text: string): Tokens {
  const scanner = new Scanner(text);
  return { tokens: scanner.code(0), comments: scanner.comments, errors: scanner.errors };
}

class Scanner {
  readonly comments: Span[] = [];
  readonly errors: Span[] = [];
  private at = 0;
  private line = 1;

  constructor(private readonly text: string) {}

  /** Reads to the end of the text or, inside a string, to just past the `)` that closes the interpolation. */
  code(nesting: number): Token[] {
    const tokens: Token[] = [];
    let open = 0;
    for (;;) {
      const spaceBefore = this.skipSpace();
      if (this.at >= this.text.length) return tokens;
      const token = this.token(tokens.at(-1), spaceBefore, nesting);
      if (token.text === '(') open++;
      if (token.text === ')' && open-- === 0 && nesting > 0) return tokens;
      tokens.push(token);
    }
  }

  private token(previous: Token | undefined, spaceBefore: boolean, nesting: number): Token {
    const { at: start, line } = this;
    const interpolations = this.string(nesting);
    const kind = interpolations ? 'string' : this.simpleToken(previous);
    const text = this.text.slice(start, this.at);
    const token: Token = { kind, text, start, end: this.at, line, endLine: this.line, spaceBefore };
    if (interpolations?.length) token.interpolations = interpolations;
    return token;
  }

  private simpleToken(previous: Token | undefined): Token['kind'] {
    if (this.take(ASCII_NAME)) return 'name';
    if (this.take(previous?.text === '.' ? TUPLE_INDEX : NUMBER)) return 'number';
    if (this.regex(previous)) return 'regex';
    if (this.take(OPERATOR)) return 'operator';
    if (this.peek(NAME_START) && this.take(NAME)) return 'name';
    this.moveTo(this.at + (this.peek(/#+/y)?.[0].length ?? 1));
    return 'punctuation';
  }

  private regex(previous: Token | undefined): boolean {
    const { at: start, line } = this;
    if (this.take(EXTENDED_REGEX_START)) {
      const closer = `/${'#'.repeat(this.at - start - 1)}`;
      while (this.at < this.text.length && !this.sees(closer)) this.moveTo(this.at + (this.sees('\\') ? 2 : 1));
      if (this.sees(closer)) this.moveTo(this.at + closer.length);
      else this.errors.push(this.spanFrom(start, line));
      return true;
    }
    if (!this.sees('/')) return false;
    const followsOperator = previous?.kind === 'operator' && (previous.spaceBefore || previous.text === '=');
    const expectsValue = !previous || previous.endLine < line || followsOperator || BEFORE_A_VALUE.has(previous.text);
    return expectsValue && this.take(BARE_REGEX);
  }

  /** Reads a string literal, if one begins here, and returns its interpolations. */
  private string(nesting: number): Token[][] | undefined {
    const [opener, hashes, quotes] = this.peek(STRING_START) ?? [];
    if (!opener) return undefined;
    const { at: start, line } = this;
    const closer = `${quotes}${hashes}`;
    const backslash = `\\${hashes}`;
    const interpolations: Token[][] = [];
    this.moveTo(start + opener.length);
    while (!this.sees(closer)) {
      if (this.at >= this.text.length || (quotes === '"' && this.sees('\n'))) {
        this.errors.push(this.spanFrom(start, line));
        return interpolations;
      }
      const escaped = this.sees(backslash);
      const interpolates = escaped && this.text[this.at + backslash.length] === '(' && nesting < MAX_NESTING;
      this.moveTo(this.at + (escaped ? backslash.length + 1 : 1));
      if (interpolates) interpolations.push(this.code(nesting + 1));
    }
    this.moveTo(this.at + closer.length);
    return interpolations;
  }

  /** Says whether there was any. */
  private skipSpace(): boolean {
    const from = this.at;
    for (;;) {
      this.take(/\s+/y);
      const { at: start, line } = this;
      if (this.sees('/*')) this.blockComment();
      else if (!this.take(start === 0 ? /(?:\/\/|#!).*/y : /\/\/[^\n]*/y)) return this.at > from;
      this.comments.push(this.spanFrom(start, line));
    }
  }

  private blockComment(): void {
    const { at: start, line } = this;
    let depth = 0;
    do {
      const step = Number(this.sees('/*')) - Number(this.sees('*/'));
      depth += step;
      this.moveTo(this.at + (step === 0 ? 1 : 2));
    } while (depth > 0 && this.at < this.text.length);
    if (depth > 0) this.errors.push(this.spanFrom(start, line));
  }

  private sees(word: string): boolean {
    return this.text.startsWith(word, this.at);
  }

  private peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  private take(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.moveTo(pattern.lastIndex);
    return true;
  }

  private moveTo(offset: number): void {
    const end = Math.min(offset, this.text.length);
    for (; this.at < end; this.at++) if (this.text[this.at] === '\n') this.line++;
  }

  private spanFrom(start: number, line: number): Span {
    return { start, end: this.at, line, endLine: this.line };
  }
}
