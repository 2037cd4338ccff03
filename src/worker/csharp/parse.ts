import type { Range } from '../../shared/ranges.js';
import { loadGrammar, parse } from '../parse/grammar.js';
import type { Tree } from '../parse/tree.js';
import { sortBranches } from './directives.js';
import { lossesIn } from './losses.js';
import { blank, mask } from './mask.js';

const GRAMMAR = 'c_sharp';

/** No detector looks inside type arguments, and plain strings are read from the text. */
const PRUNING = {
  opaque: new Set([
    'type_argument_list',
    'type_parameter_list',
    'type_parameter_constraints_clause',
    'using_directive',
  ]),
  dropped: new Set([
    'string_literal_content',
    'string_literal_encoding',
    'character_literal_content',
    'escape_sequence',
    'string_content',
    'raw_string_start',
    'raw_string_content',
    'raw_string_end',
    'interpolation_start',
    'interpolation_quote',
    'interpolation_brace',
    'collection_element',
    'expression_element',
  ]),
};

/** Words that are keywords only in some places. The grammar trips over them as names, so it is shown other words. */
const KEYWORD_AS_NAME = /\b(?:async|await|partial|required|scoped)(?=\s*[,;.:?=&|)\]}])/g;

export interface Parsed extends Tree {
  directives: Range[];
}

export function loadCSharp(): Promise<void> {
  return loadGrammar(GRAMMAR, PRUNING);
}

/**
 * The grammar takes a directive in only a few places, so it is shown none. It reads every branch of an `#if`, one after
 * the other. Where that makes no sense, as with two heads for one method, it reads the first.
 */
export function parseCSharp(text: string): Parsed {
  const masked = /^[^\S\n]*#/m.test(text) ? mask(text) : { code: text, directives: [] };
  const { directives } = masked;
  const { dead, rivals } = sortBranches(text, masked);
  let shown = blank(text, [...directives, ...dead]).replace(KEYWORD_AS_NAME, (word) => word.toUpperCase());
  let tree = parse(GRAMMAR, shown);
  if (tree.errors.length > 0 && rivals.length > 0) {
    shown = blank(shown, rivals);
    tree = parse(GRAMMAR, shown);
  }
  return { ...tree, directives, errors: tree.errors.length > 0 ? lossesIn(tree, shown) : [] };
}
