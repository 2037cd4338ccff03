/** Reads JavaScript, TypeScript and Flow with Babel, which needs no wasm and so no asynchronous start. */

import { createRequire } from 'node:module';
import type { ParseError, ParseResult, ParserOptions, ParserPlugin } from '@babel/parser';
import type * as t from '@babel/types';
import type { Range } from '../../shared/ranges.js';
import { ruleFor } from './babel-rules.js';
import { TreeBuilder } from './babel-tree.js';
import { type Attempt, parseRepairing } from './repair.js';
import type { Tree } from './tree.js';

/** Only a syntax error has a position. */
type Thrown = Error & Partial<ParseError>;

const OPTIONS: ParserOptions = {
  errorRecovery: true,
  attachComment: false,
  createParenthesizedExpressions: true,
  createImportExpressions: true,
  allowAwaitOutsideFunction: true,
  allowReturnOutsideFunction: true,
  allowImportExportEverywhere: true,
  allowUndeclaredExports: true,
};
const PROPOSALS: ParserPlugin[] = [
  'decoratorAutoAccessors',
  'deprecatedImportAssert',
  'deferredImportEvaluation',
  'sourcePhaseImports',
  // TypeScript compiles `a?.b = c` under `@ts-expect-error`.
  ['optionalChainingAssign', { version: '2023-07' }],
];

/** The recoverable errors that may leave a wrong tree. Others, such as a redeclared name, are ignored. */
const FAULT =
  /^(?:Missing(?:Semicolon|Plugin|OneOfPlugins|ClosingTag.*)|Unexpected(?:Token|Keyword|TypeAnnotation|TypeCastInParameter)|InvalidLhs|InvalidLhsBinding|InvalidOrUnexpectedToken|NoCatchOrFinally|NumberIdentifier|TypeCastInPattern|Unterminated.*|UnwrappedAdjacentJSXElements)$/;

const TYPESCRIPT = /\.(?:[cmg]?ts|tsx)$/i;
const LOOKS_LIKE_FLOW = /@(?:no)?flow\b|^(?:import |export )?type(?:of)? [\w{]/m;

const require = createRequire(import.meta.url);
/** Required on first use: Babel is slow to load, and many runs never need it. */
let babel: typeof import('@babel/parser') | undefined;

/** Builds the tree that the file's grammar would. Syntax errors are recorded in `errors` and never thrown. */
export function parseWithBabel(file: string, text: string): Tree {
  const dialects = dialectsOf(file, text);
  const tree =
    parseIfValid(file, text) ??
    unlessOverflowing(() => parseRepairing(text, (source) => attempt(source, dialects, TYPESCRIPT.test(file))));
  // A stack overflow has no position to repair, so the whole file is one error.
  const all = { start: 0, end: text.length };
  return tree ?? { root: { type: 'program', parent: undefined, children: [], ...all }, comments: [], errors: [all] };
}

/** Undefined for text with a syntax error, which is not repaired. */
export function parseIfValid(file: string, text: string): Tree | undefined {
  const typescript = TYPESCRIPT.test(file);
  return unlessOverflowing(() => {
    const dialects = dialectsOf(file, text);
    let result = attempt(text, dialects, typescript);
    if ('fault' in result && !typescript && LOOKS_LIKE_FLOW.test(text))
      result = attempt(withoutFlowTypes(text), dialects, typescript);
    return 'tree' in result ? result.tree : undefined;
  });
}

/** Babel lacks Flow's newer syntax, such as `as` casts and conditional types. Flow's own tool blanks types in place. */
function withoutFlowTypes(text: string): string {
  const removeTypes: (text: string, options: { all: boolean }) => object = require('flow-remove-types');
  try {
    const lines = text.split('\n');
    // It moves an arrow up in front of a return type of several lines, which adds to the spaces that end that line.
    return String(removeTypes(text, { all: true }))
      .split('\n')
      .map((line, index) => line.slice(0, lines[index]?.length))
      .join('\n');
  } catch {
    return text;
  }
}

function unlessOverflowing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/**
 * Babel's options for each way to read a file, in the order to try them. Each set of syntax plugins is a class of its
 * own that V8 must optimise again, so TSX comes first wherever it cannot misread: that saves a quarter of the time.
 */
function dialectsOf(file: string, text: string): ParserOptions[] {
  const tsx: ParserPlugin[] = ['typescript', 'jsx'];
  const flow: ParserPlugin[] = [['flow', { all: text.includes('@flow') }], 'jsx'];
  let syntaxes = [tsx, flow];
  if (/\.tsx$/i.test(file)) syntaxes = [tsx];
  else if (/\.[cmg]?ts$/i.test(file)) syntaxes = [tsx, ['typescript']];
  // In JavaScript, `f(a < b, c > (d))` holds two comparisons.
  else if (/[^=]>\s*[(`]|@flow/.test(text)) syntaxes = [flow, tsx];
  const variants: [ParserOptions['sourceType'], ParserPlugin][] = [
    ['module', 'decorators-legacy'],
    ['script', 'decorators'],
  ];
  return variants.flatMap(([sourceType, decorators]) =>
    syntaxes.map((syntax) => ({ ...OPTIONS, sourceType, plugins: [...syntax, decorators, ...PROPOSALS] })),
  );
}

/** The tree from the first dialect that fits, or else the fault of the dialect that got furthest. */
function attempt(text: string, dialects: ParserOptions[], typescript: boolean): Attempt {
  let furthest = { fault: -1, isFatal: true, options: OPTIONS };
  for (const options of dialects) {
    const result = run(text, options);
    const isFatal = result instanceof Error;
    const error = isFatal ? result : result.errors?.find(isFault);
    if (!error) return { tree: treeOf(result as t.File, text, typescript) };
    const fault = error.pos ?? 0;
    if (isFatal === furthest.isFatal ? fault > furthest.fault : !isFatal) furthest = { fault, isFatal, options };
  }
  // A fatal error may only follow from an earlier one, which Babel recovered from and then does not report.
  const first = furthest.isFatal && run(text, { ...furthest.options, errorRecovery: false });
  return first instanceof Error && isFault(first) ? { ...furthest, fault: first.pos ?? 0 } : furthest;
}

function run(text: string, options: ParserOptions): ParseResult<t.File> | Thrown {
  babel ??= require('@babel/parser') as NonNullable<typeof babel>;
  try {
    return babel.parse(text, options);
  } catch (error) {
    if (error instanceof RangeError) throw error;
    return error as Thrown;
  }
}

function isFault({ reasonCode = '' }: Partial<ParseError>): boolean {
  return FAULT.test(reasonCode);
}

function treeOf({ program, comments }: t.File, text: string, typescript: boolean): Tree {
  const root = new TreeBuilder(text, typescript, ruleFor).build(program);
  return { root, comments: (comments ?? []).map(({ start, end }) => ({ start, end }) as Range), errors: [] };
}
