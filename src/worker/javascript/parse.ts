import { parse } from '../grammar.js';
import type { Tree } from '../tree.js';

function grammarOf(file: string): string {
  if (/\.tsx$/i.test(file)) return 'tsx';
  return /\.[cm]?ts$/i.test(file) ? 'typescript' : 'javascript';
}

/** The grammars to load, with `PRUNING`, before {@link parseWithGrammar} is given this file. */
export function grammarsFor(file: string): string[] {
  return [grammarOf(file)];
}

export function parseWithGrammar(file: string, text: string): Tree {
  return parse(grammarOf(file), text);
}
