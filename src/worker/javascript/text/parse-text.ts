import { refuseDeepNesting, type Tree } from '../../parse/tree.js';
import { type Dialect, Parser } from './parser.js';
import { recovering } from './recovery.js';
import { statement } from './statements.js';

/** Builds, without wasm, the tree that the file's grammar would. Syntax errors are recorded in `errors` and never thrown. */
export function parseText(file: string, text: string): Tree {
  const typescript = /\.([cmg]?ts|tsx)$/i.test(file);
  const dialect: Dialect = {
    typescript,
    jsx: !typescript || /x$/i.test(file),
    typeArguments: typescript || text.includes('@flow'),
  };
  const byBrackets = program(new Parser(text, dialect, false));
  if (byBrackets.errors.length === 0) return byBrackets;
  // By brackets alone, a missing brace nests the rest of the file in one test and shows only at the end.
  const byLayout = program(new Parser(text, dialect, true));
  return byLayout.errors.length <= byBrackets.errors.length ? byLayout : byBrackets;
}

function program(p: Parser): Tree {
  while (!p.is('End')) recovering(p, statement);
  const root = p.finish('program', 0);
  root.end = p.text.length;
  refuseDeepNesting(root);
  return { root, comments: p.comments, errors: p.errors.sort((a, b) => a.start - b.start) };
}
