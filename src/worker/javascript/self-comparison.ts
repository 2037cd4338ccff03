import { ancestor, find, type Node } from '../parse/tree.js';
import type { Check } from './checks.js';
import type { Script } from './script.js';
import { initialiserOf, isFunction, isLiteral, operatorOf } from './syntax.js';

/** After these the chain is about something else than its subject. */
const CHANGES_SUBJECT = /^(?:resolves|rejects|eventually|have|has|that|which|with)$/;
const HAS_EFFECT = /^(?:update_expression|(?:augmented_)?assignment_expression|yield_expression)$/;
const TEXT = /^(?:string|template_string|regex|jsx_\w+)$/;

/** The expression that an equality has on both sides, directly or through a variable set just before. */
export function selfComparisonOf(check: Check, script: Script): string | undefined {
  const [actual, expected] = sidesOf(check, script);
  if (!actual || !expected) return undefined;
  const same = [
    isSame(actual, expected, script) ? actual : undefined,
    recomputed(actual, expected, check.node, script),
    recomputed(expected, actual, check.node, script),
  ].find(Boolean);
  return same && !find(same, ({ type }) => HAS_EFFECT.test(type)) ? script.source.quote(same) : undefined;
}

function sidesOf({ meaning, negated, called, words, matcher, subject, operands }: Check, script: Script) {
  if (negated || !subject) return [];
  const asserted =
    meaning === 'truthy' || /true$/i.test(matcher) || (meaning === 'equal' && operands[0]?.type === 'true');
  if (asserted && subject.type === 'binary_expression' && /^===?$/.test(operatorOf(subject, script.source))) {
    return subject.children;
  }
  const isEquality = meaning === 'equal' && called && !/^toHave/.test(matcher);
  return isEquality && !words.some((word) => CHANGES_SUBJECT.test(word)) ? [subject, operands[0]] : [];
}

/** `const x = f(a); expect(x).toBe(f(a))`. A literal that is bound and restated recomputes nothing. */
function recomputed(variable: Node, other: Node, assertion: Node, script: Script): Node | undefined {
  if (variable.type !== 'identifier' || other.type === 'identifier' || isLiteral(other)) return undefined;
  const statement = ancestor(assertion, (node) => node.parent?.type === 'statement_block' || isFunction(node));
  const isPlain = statement?.type === 'expression_statement' || statement?.type === 'return_statement';
  const siblings = isPlain ? (statement.parent?.children ?? []) : [];
  const setting = siblings[siblings.indexOf(statement as Node) - 1]?.children.at(-1);
  if (setting?.type !== 'variable_declarator' && setting?.type !== 'assignment_expression') return undefined;

  const name = script.text(variable);
  const value = initialiserOf(setting);
  const usesIt = find(other, (node) => node.type === 'identifier' && script.text(node) === name);
  const isSet = script.text(setting.children[0]) === name && value !== undefined;
  return isSet && !usesIt && isSame(value, other, script) ? other : undefined;
}

/** Equal but for layout, comments and trailing commas. */
function isSame(a: Node, b: Node, script: Script): boolean {
  if (a.type !== b.type || a.children.length !== b.children.length) return false;
  if (TEXT.test(a.type)) return script.text(a) === script.text(b);
  return (
    a.children.every((child, index) => isSame(child, b.children[index] as Node, script)) &&
    ownText(a, script) === ownText(b, script)
  );
}

/** The keywords, operators and punctuation between a node's children. */
function ownText({ start, end, children }: Node, script: Script): string {
  const edges = [start, ...children.flatMap((child) => [child.start, child.end]), end];
  const gaps = edges.flatMap((edge, index) =>
    index % 2 === 0 ? [script.source.text.slice(edge, edges[index + 1])] : [],
  );
  return gaps.map((gap) => gap.replace(/\/\/.*|\/\*[\s\S]*?\*\/|[\s,]/g, '')).join('');
}
