/** Code as a list of tokens, so that layout, quotes and comments do not count when two versions are compared. */
import { hash } from 'node:crypto';
import type { Language } from '../../../shared/facts.js';

const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const TEMPLATE = '`(?:\\\\.|[^`\\\\])*`';
const REGEX = String.raw`(?=/)(?<=[(,=:[!&|?]\s{0,80})/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+/[a-z]*`;
const NUMBER = String.raw`(?:\d|(?<![\w)\]])\.\d)(?:[eE][-+]\d|\.\d|\w)*`;
const OTHER = String.raw`${NUMBER}|[\p{L}_$][\p{L}\p{N}_$]*|[=!]==?|[<>]=|=>|&&|\|\||\S`;
const C_COMMENT = String.raw`(//.*|/\*[^]*?\*/)`;

/** The first group of each is a comment. */
const TOKEN: Record<Language, RegExp> = {
  javascript: new RegExp([C_COMMENT, STRING, TEMPLATE, REGEX, OTHER].join('|'), 'gu'),
  python: new RegExp([String.raw`(#.*|\\\n)`, `[rRbBuUfF]{0,2}(?:${STRING})`, OTHER].join('|'), 'gu'),
  csharp: new RegExp([C_COMMENT, '@"(?:""|[^"])*"', STRING, OTHER].join('|'), 'gu'),
  swift: new RegExp([C_COMMENT, STRING, OTHER].join('|'), 'gu'),
};

const QUOTED = /^[@a-zA-Z]{0,2}("""|'''|["'`])(.*)\1$/s;
const CONSTANT = /^(?:true|false|null|undefined|True|False|None|nil)$/;

/** The words of the languages and of their assertion libraries, which say nothing about what a test is about. */
const COMMON_WORD =
  /^(?:it|test|def|func|function|const|let|var|new|await|async|try|throws|return|public|void|self|this|with|as|in|is|not|and|or|to|be|have|t|done|pytest|Fact|Test|Is|That|expect\w*|(?:XCT)?[aA]ssert\w*|[sS]hould\w*|to[A-Z]\w*)$/;

/** Every string comes out in double quotes. */
export function tokensOf(code: string, language: Language): string[] {
  const tokens: string[] = [];
  for (const [token, comment] of code.matchAll(TOKEN[language])) {
    if (comment !== undefined || token === ';') continue;
    const content = QUOTED.exec(token)?.[2];
    tokens.push(content === undefined ? token : `"${content.replace(/\\(?=["'`])/g, '').replace(/\n\s*/g, '\n')}"`);
  }
  return tokens;
}

/** Formatters add and remove parentheses and commas. */
export function codeOf(tokens: string[]): string {
  return hash('sha1', tokens.filter((token) => !/^[(),]$/.test(token)).join(' '), 'base64').slice(0, 12);
}

export function isText(token = ''): boolean {
  return /^["/]./s.test(token);
}

export function literalsIn(tokens: string[]): string[] {
  // An index says where a value is, and is lost when its assertion moves into a loop.
  const isIndex = (at: number) =>
    tokens[at - 1] === '[' && tokens[at + 1] === ']' && /[\w)\]]$/.test(tokens[at - 2] ?? '');
  const isNumber = (token: string, at: number) => /^\.?\d/.test(token) && !isIndex(at);
  return [...new Set(tokens.filter((token, at) => isText(token) || isNumber(token, at) || CONSTANT.test(token)))];
}

export function namesIn(tokens: string[]): string[] {
  const isName = (token: string) => /^[\p{L}_$]/u.test(token) && !CONSTANT.test(token) && !COMMON_WORD.test(token);
  return [...new Set(tokens.filter(isName))];
}

export function wordsIn(tokens: string[]): string[] {
  return [...literalsIn(tokens), ...namesIn(tokens)];
}

function depthChange(token: string | undefined): number {
  return token === '(' || token === '[' || token === '{' ? 1 : token === ')' || token === ']' || token === '}' ? -1 : 0;
}

/** The index of the bracket that closes the one at `open`. */
export function closingOf(tokens: string[], open: number): number {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    depth += depthChange(tokens[at]);
    if (depth === 0) return at;
  }
  return tokens.length;
}

/** The tokens outside all brackets, with the outermost brackets themselves. */
export function topLevelOf(tokens: string[]): string[] {
  let depth = 0;
  return tokens.filter((token) => {
    const outer = depth;
    depth += depthChange(token);
    return Math.min(outer, depth) === 0;
  });
}

/** The arguments of the call whose parenthesis is at `open`. */
export function argumentsAt(tokens: string[], open: number): string[][] {
  const args: string[][] = [[]];
  let depth = 0;
  for (const token of tokens.slice(open + 1, closingOf(tokens, open))) {
    depth += depthChange(token);
    if (token === ',' && depth === 0) args.push([]);
    else args.at(-1)?.push(token);
  }
  return args.filter((arg) => arg.length > 0);
}

/** Where the parenthesis of each call of `name` is. Type arguments may stand between the two. */
export function callsOf(tokens: string[], name: string | RegExp): number[] {
  return tokens.flatMap((token, at) => {
    if (typeof name === 'string' ? token !== name : !name.test(token)) return [];
    const open = tokens[at + 1] === '<' ? tokens.indexOf('(', at) : at + 1;
    return tokens[open] === '(' && (open === at + 1 || tokens[open - 1] === '>') ? open : [];
  });
}

/** The arguments of the last call of `name`; undefined if there is none. */
export function argumentsOfCall(tokens: string[], name: string | RegExp): string[][] | undefined {
  const open = callsOf(tokens, name).at(-1);
  return open === undefined ? undefined : argumentsAt(tokens, open);
}

/** The value of an argument that is passed as `name=value` or `name: value`. */
export function labelled(args: string[][], name: RegExp): string[] | undefined {
  return args.find((arg) => isLabelled(arg) && name.test(arg[0] ?? ''))?.slice(2);
}

export function isLabelled([name = '', sign]: string[]): boolean {
  return /^\w+$/.test(name) && (sign === '=' || sign === ':');
}
