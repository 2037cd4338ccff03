import { contains, type Range } from '../../shared/ranges.js';
import { loadGrammar, parse } from '../parse/grammar.js';
import { type Node, type Tree, walk } from '../parse/tree.js';
import { blank, mask, pairBrackets, rangeOf, sortBranches } from './directives.js';
import { bodyOf, declaredName } from './syntax.js';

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

const CALL = /(?<![\p{L}\w])(\p{Lu}[\p{L}\w]*)\s*(?:<[^;(){}=]*>)?\(/gu;
const TEST_ATTRIBUTE = /\[\s*(?:\w+\.)*(?:\w*(?:Fact|Theory|TestMethod)|Test|TestCase(?:Source)?)\s*[\](,]/g;
const TAKES_ARGUMENTS = /^(?:argument_list|attribute_argument_list|parameter_list|positional_pattern_clause)$/;

/**
 * The grammar rejects some valid code, and nearly always finds its way back within a few tokens. Checks its tree against
 * the text, and keeps only what may have cost a test, a method's bounds or a call.
 */
export function lossesIn({ root, errors }: Tree, text: string): Range[] {
  const { code } = mask(text);
  const pairs = pairBrackets(code);
  if (!pairs) return errors;

  const methods: Node[] = [];
  const argumentLists = new Set<number>();
  walk(root, (node) => {
    if (node.type === 'method_declaration') methods.push(node);
    if (TAKES_ARGUMENTS.test(node.type)) argumentLists.add(node.start);
  });
  const damaged = methods.filter((method) => errors.some((error) => contains(method, error)));
  const cutShort = methods.filter((method) => {
    const body = bodyOf(method);
    return body?.type === 'block' && pairs.get(body.start) !== body.end - 1;
  });
  // A method can take in the attributes of a broken member before it.
  const isHead = ({ start }: Range, method: Node) => {
    const name = declaredName(method)?.start ?? method.start;
    return method.start <= start && start < name && !code.slice(start, name).includes(';');
  };
  const lostTests = matches(TEST_ATTRIBUTE, code).filter((range) => !methods.some((method) => isHead(range, method)));
  const lostCalls = matches(CALL, code).filter(
    (call) => !argumentLists.has(call.end - 1) && [...damaged, ...errors].some((range) => contains(range, call)),
  );
  return [...cutShort, ...lostTests, ...lostCalls].sort((a, b) => a.start - b.start);
}

function matches(pattern: RegExp, code: string): Range[] {
  return [...code.matchAll(pattern)].map(rangeOf);
}
