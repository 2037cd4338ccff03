import { type Check, conditionOf } from './checks.js';
import { bare, isBinary, isLiteral } from './expressions.js';
import type { SwiftFile } from './file.js';
import { flatten, type Node, spanOf, spelling, split } from './syntax.js';

/** The expression that an equality has on both sides, directly or through the variable declared just before it. */
export function selfComparisonOf(check: Check, file: SwiftFile): string | undefined {
  if (check.polls) return undefined;
  for (const { relation, negated, subject, operand, call } of conjuncts(check)) {
    // `XCTAssertFalse(a != a)` tests the operator.
    const isEquality = relation.startsWith('==') && !negated && call.name !== 'XCTAssertFalse';
    if (!isEquality || !operand?.length || subject.length === 0) continue;
    const same = (a: Node[], b: Node[]) =>
      spelling(a) === spelling(b) || spelling(justAssigned(a, call.node, file)) === spelling(b);
    const repeated = same(subject, operand) ? operand : same(operand, subject) ? subject : undefined;
    if (repeated) return file.source.quote(spanOf(repeated));
  }
  return undefined;
}

function conjuncts(check: Check): Check[] {
  const { relation, negated, subject } = check;
  const isLooser = subject.some((node) => isBinary(node) && /^(?:\|\||\?)$/.test(node.text));
  if (relation !== 'true' || negated || isLooser) return [check];
  return split(subject, '&&').map((part) => conditionOf({ ...check, subject: bare(part) }));
}

/** The value of a variable that the statement before the assertion declares; otherwise nothing. */
function justAssigned(side: Node[], assertion: Node, file: SwiftFile): Node[] {
  const [binding] = side.length === 1 ? file.lookUp(side[0]) : [];
  if (binding?.values.length !== 1) return [];
  const previous = file.statementsAround(assertion)[0]?.previous;
  const written = binding.values.find(([first]) => first && previous?.nodes.includes(first));
  if (!written || written.at(-1) !== previous?.nodes.at(-1) || written[0]?.previous?.text !== '=') return [];
  const value = bare(written);
  const isDestructured = previous?.nodes.some(({ text, start }) => text === '(' && start < (written[0] as Node).start);
  // A property may have a setter, and an annotated literal goes through its type's initialiser.
  const isPlainLocal = !binding.declaration?.owner && !binding.declaration?.modifiers.length;
  const isConverted = binding.type.length > 0 && (isLiteral(value) || value.at(-1)?.text !== '(');
  const shadows = flatten(value).some(
    (node) => node.text === binding.name && node.previous?.text !== '.' && file.isUse(node),
  );
  return isPlainLocal && !isDestructured && !isConverted && !shadows ? value : [];
}
