import type { ExtractOptions } from '../../shared/facts.js';
import { parseWithBabel } from '../parse/babel.js';
import { parseOutline } from '../parse/babel-outline.js';
import { parse } from '../parse/grammar.js';
import { find, type Node, type Tree, walk } from '../parse/tree.js';
import { isTestLibrary } from './libraries.js';

const CASTS = new Set(['as_expression', 'satisfies_expression']);
const OPERATIONS = new Set([...CASTS, 'await_expression', 'unary_expression', 'binary_expression']);
const POSTFIXES = new Set(['call_expression', 'member_expression', 'non_null_expression', 'instantiation_expression']);

function grammarOf(file: string): string {
  if (/\.tsx$/i.test(file)) return 'tsx';
  return /\.[cmg]?ts$/i.test(file) ? 'typescript' : 'javascript';
}

/** The grammars to load, with `PRUNING`, before {@link parseWithGrammar} is given this file. */
export function grammarsFor(file: string): string[] {
  return [grammarOf(file)];
}

export function parserFor({ ast, testSide }: ExtractOptions): (file: string, text: string) => Tree {
  if (testSide) return ast ? parseWithGrammar : parseWithBabel;
  return (file, text) => {
    const outline = parseOutline(file, text);
    // A file that imports a test library is test code wherever it lies, and needs its bodies.
    if (outline && !namesTestLibrary(outline, text)) return outline;
    const tree = parseWithBabel(file, text);
    return ast && tree.errors.length > 0 ? parseWithGrammar(file, text, tree) : tree;
  };
}

function namesTestLibrary({ root }: Tree, text: string): boolean {
  return !!find(
    root,
    ({ type, start, end }) => type.endsWith('string') && isTestLibrary(text.slice(start + 1, end - 1)),
  );
}

/**
 * The grammars reject some valid code and misread some more. Babel reads those files, and
 * broken ones too: a fault then costs one statement, where a grammar may lose the rest of the file.
 */
export function parseWithGrammar(file: string, text: string, byBabel?: Tree): Tree {
  const tree = parse(grammarOf(file), text);
  const sound = tree.errors.length === 0;
  let trusted = sound;
  walk(tree.root, (node) => {
    // The type of a cast has no node around it to prune, and its names would pass for values.
    if (CASTS.has(node.type)) node.children.splice(1);
    trusted &&= !isMisread(node, text);
  });
  if (trusted) return tree;
  const second = byBabel ?? parseWithBabel(file, text);
  return sound && second.errors.length > 0 ? tree : second;
}

/** Wrong shapes that the grammars give without reporting an error. */
function isMisread({ type, start, end, children }: Node, text: string): boolean {
  const first = children[0];
  // JavaScript's grammar has no node for the `default` of `{ default as x }`.
  if (type === 'import_specifier' || type === 'export_specifier') {
    return children.length < 2 && /\bdefault\b/.test(text.slice(start, end));
  }
  // `await (x).y` as a call of a function named `await`.
  if (type === 'identifier') return end - start === 5 && text.startsWith('await', start);
  if (!first) return false;
  // `f<typeof import('x')>(y)`, and a template tagged with `f<T>`, as two comparisons.
  if (type === 'binary_expression') {
    const right = children[1]?.start ?? end;
    return text[right - 1] === '>' && (text[right] === '(' || text[right] === '`');
  }
  // `using(rows, run)` without its callee.
  if (type === 'parenthesized_expression') return text.endsWith('using', start) || text.endsWith('using ', start);
  // `await f<T>(x)` as `(await f)<T>(x)`, `a === b!.c` as `(a === b)!.c`, `x as a.b.C` as `(x as a.b).C`.
  if (POSTFIXES.has(type)) return OPERATIONS.has(first.type);
  // `await x as T` as `await (x as T)`.
  if (type === 'await_expression') return CASTS.has(first.type);
  // `a || b as T` as `(a || b) as T`.
  if (CASTS.has(type)) return first.type === 'binary_expression';
  // `using x = y` as an assignment.
  return type === 'assignment_expression' && first.start > start && text.startsWith('using', start);
}
