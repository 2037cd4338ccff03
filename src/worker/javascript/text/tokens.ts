import jsTokens, { type Token as Lexeme } from 'js-tokens';
import type { Range } from '../../../shared/ranges.js';

export interface Token extends Range {
  kind: Lexeme['type'] | 'End';
  value: string;
  /** Whether a line ends between this token and the one before. */
  newline: boolean;
  /** The column of the first token on this token's line. */
  indent: number;
}

const LINE_END = /[\n\r\u2028\u2029]/;
/** How many times over the text may be read before the rest is given up, so that nested guesses cannot hang. */
const MAX_READINGS = 10;

/**
 * A cursor over js-tokens. Only a parser knows where a regex, a template or JSX begins, so the
 * tokenizer's guesses are never relied on: it starts afresh wherever the parser reads differently.
 */
export class Tokens {
  token: Token = { kind: 'End', value: '', start: 0, end: 0, newline: true, indent: 0 };
  /** Where the last token taken ends. */
  lastEnd = 0;
  readonly comments: Range[] = [];
  /** Characters read so far, counting again those that are read again. */
  #work = 0;
  #lexemes: Iterator<Lexeme> | undefined;

  constructor(readonly text: string) {
    this.next();
  }

  /** Takes the current token. */
  next(): void {
    let { end: start, indent } = this.token;
    let lineStart = start === 0 ? Number(this.text.startsWith('\ufeff')) : -1;
    this.lastEnd = start;
    for (;;) {
      const lexeme = this.#read(start);
      const kind = lexeme?.type ?? 'End';
      const value = lexeme?.value ?? '';
      const end = start + value.length;
      const unclosed = lexeme !== undefined && 'closed' in lexeme && !lexeme.closed;
      if (kind === 'LineTerminatorSequence') lineStart = end;
      else if (kind === 'SingleLineComment' || (kind === 'MultiLineComment' && !unclosed)) {
        this.comments.push({ start, end });
        if (LINE_END.test(value)) lineStart = end - indent;
      } else if (kind !== 'WhiteSpace' && kind !== 'HashbangComment') {
        if (lineStart >= 0) indent = start - lineStart;
        this.token = { kind: unclosed ? 'Invalid' : kind, value, start, end, newline: lineStart >= 0, indent };
        if (value[0] === '`') this.cut(1);
        else if (value[0] === '/' && kind === 'RegularExpressionLiteral') this.cut(value[1] === '=' ? 2 : 1);
        return;
      }
      start = end;
    }
  }

  #read(start: number): Lexeme | undefined {
    if (start >= this.text.length) return undefined;
    if (this.#work > MAX_READINGS * (this.text.length + 5000)) return this.#unreadable(start);
    this.#lexemes ??= jsTokens(this.text.slice(start))[Symbol.iterator]();
    try {
      const lexeme: Lexeme = this.#lexemes.next().value;
      this.#work += lexeme.value.length;
      return lexeme;
    } catch {
      // A literal with millions of escapes overflows the stack of the regex engine.
      this.#work = Number.POSITIVE_INFINITY;
      return this.#unreadable(start);
    }
  }

  #unreadable(start: number): Lexeme {
    return { type: 'Invalid', value: this.text.slice(start) };
  }

  /** Makes the current token the punctuation of its first `length` characters: `>>` may be two `>`. */
  cut(length: number): void {
    const { start } = this.token;
    this.moveTo({
      ...this.token,
      kind: 'Punctuator',
      value: this.text.slice(start, start + length),
      end: start + length,
    });
  }

  /** Takes everything up to `end`, whatever tokens it seems to hold. */
  takeUntil(end: number): void {
    this.moveTo({ ...this.token, end });
    this.next();
  }

  /** Takes the regex that begins at the current slash, if there is one. */
  takeRegex(): boolean {
    this.#lexemes = undefined;
    const lexeme = this.#read(this.token.start);
    this.#lexemes = undefined;
    const found = lexeme?.type === 'RegularExpressionLiteral' && lexeme.closed;
    if (found) this.takeUntil(this.token.start + lexeme.value.length);
    return found;
  }

  protected moveTo(token: Token): void {
    this.token = token;
    this.#lexemes = undefined;
  }

  /** The token after the current one. */
  peek(): Token {
    const { token, lastEnd } = this;
    const comments = this.comments.length;
    this.next();
    const following = this.token;
    this.moveTo(token);
    this.lastEnd = lastEnd;
    this.comments.length = comments;
    return following;
  }

  at(value: string): boolean {
    return this.token.value === value;
  }

  is(kind: Token['kind']): boolean {
    return this.token.kind === kind;
  }

  eat(value: string): boolean {
    const found = this.at(value);
    if (found) this.next();
    return found;
  }
}

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}
