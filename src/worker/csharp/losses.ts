import { contains, type Range } from '../../shared/ranges.js';
import { type Node, type Tree, walk } from '../parse/tree.js';
import { mask, pairBrackets, rangeOf } from './mask.js';
import { bodyOf, declaredName } from './syntax.js';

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
