import type { Assertion, AssertionKind, Pin } from '../../shared/facts.js';
import type { Claim } from '../analysis/checks.js';
import { observationOf, pinOfSize, pinOfString } from '../analysis/observation.js';
import { type Node, walk } from '../parse/tree.js';
import type { AssertionCall } from './dialects.js';
import type { Script } from './file.js';
import type { FileText } from './file-text.js';
import { callCheckOf } from './mocks.js';
import { argumentsOf, isLiteral, SEQUENCES, withoutAwait } from './syntax.js';

/** From the most exact to the least. Of several claims, the most exact speaks for the assertion. */
const EXACTNESS: AssertionKind[] = ['equal', 'partial', 'bound', 'condition', 'presence', 'call'];
const PREDICATE =
  /^_?(?:(?:is|has|can|are|should|was|check|matches)(?:[_A-Z]\w*)?|is[a-z]+|all|any|\w*(?:equals?|close|exists|contains|valid|success|with)|match|fullmatch|search|ok|empty|closed|done|\w+(?:ed|able))$/;

/** Says how much a check pins down, and what it copies. */
export function assertionOf(check: AssertionCall, script: Script, fileText: FileText): Assertion {
  const { node, matcher, claims, call } = check;
  const span = script.source.span(node);
  const [best] = claims
    .map((claim) => ({ claim, ...strengthOf(claim, script) }))
    .sort((a, b) => EXACTNESS.indexOf(a.kind) - EXACTNESS.indexOf(b.kind));
  if (!best) {
    const [subject] = check.kind === 'partial' ? argumentsOf(node) : [];
    const { kind = 'other', negated = false } = check;
    const weak = call === 'bare' || (kind === 'presence' && matcher !== 'assertIsInstance');
    const written = argumentsOf(node).map((argument) => script.source.of(argument));
    const observes = observationOf({ subject: matcher, expected: written.join(), negated, weak });
    return { ...span, kind, matcher, negated, weak, call, observes, ...fileText.originOf(subject) };
  }

  const { claim, ...strength } = best;
  const [subject, expected] = sidesOf(claim, script);
  const pin = pinOf(claim, subject, expected, script, fileText);
  // Text that is compared whole with a computed value is a golden file.
  const isGolden = claim.operator === '==' && expected !== undefined && !isLiteral(script.valueOf(expected));
  return {
    ...span,
    ...strength,
    kind: pin?.endsWith('snapshot') ? 'snapshot' : strength.call ? 'call' : (check.kind ?? strength.kind),
    matcher,
    negated: claim.negated,
    expected: expected && expectationOf(expected, script),
    observes: observationOf({
      subject: script.source.of(subject),
      expected: script.source.of(expected && script.valueOf(expected)),
      negated: claim.negated,
      weak: strength.weak,
    }),
    pin,
    ...(isGolden || strength.call ? undefined : fileText.originOf(subject)),
  };
}

function strengthOf(claim: Claim, script: Script): Pick<Assertion, 'kind' | 'weak' | 'call' | 'looseKind'> {
  const call = callCheckOf(claim, script);
  const weak = isWeak(claim, script);
  const kind = weak ? 'presence' : kindOf(claim, script);
  if (!call) return { kind, weak };
  const isLoose = claim.operator === 'null' ? weak : /^(?:in|[<>]=?)$/.test(claim.operator);
  return { kind: 'call', call, weak: call === 'bare', looseKind: isLoose ? kind : undefined };
}

function isWeak({ operator, negated, left, right }: Claim, script: Script): boolean {
  if (operator === 'null') return negated;
  if (operator === 'truth') return !negated && !isCondition(left, script);
  const bound = script.numberOf(right);
  if (negated) return operator === '==' && bound === 0 && script.called(left) === 'len';
  return (
    (operator === '>' && bound === 0) ||
    (operator === '>=' && (bound === 0 || (bound === 1 && script.called(left) === 'len')))
  );
}

/** A comparison or predicate, whose truth says something exact. */
function isCondition(subject: Node, script: Script): boolean {
  const node = withoutAwait(script.valueOf(subject));
  if (/^(?:comparison|not|boolean)_operator$/.test(node.type)) return true;
  return !/^(?:hasattr|callable)$/.test(script.called(node)) && PREDICATE.test(script.calleeOf(node).last);
}

function kindOf({ operator, left, right }: Claim, script: Script): AssertionKind {
  if (operator === 'truth') return script.called(left) === 'isinstance' ? 'presence' : 'condition';
  if (operator === 'in') return 'partial';
  if (/[<>]/.test(operator) || [left, right].some((side) => script.called(side) === 'pytest.approx')) return 'bound';
  return [left, right].some((side) => script.called(side) === 'len') ? 'partial' : 'equal';
}

/** The value under test, then the one that it is held against. Python has no fixed order, so a literal tells. */
function sidesOf({ operator, left, right }: Claim, script: Script): [Node, Node | undefined] {
  if (!right) return [left, undefined];
  const isReversed = operator === 'in' ? !isLiteral(right) : isLiteral(left) && !isLiteral(right);
  const [subject, expected] = isReversed ? [right, left] : [left, right];
  return [subject, script.called(expected) === 'pytest.approx' ? argumentsOf(expected)[0] : expected];
}

function expectationOf(expected: Node, script: Script): Assertion['expected'] {
  const literal = isLiteral(expected);
  const { line, endLine } = script.source.span(expected);
  const isWrittenOut = literal || SEQUENCES.has(expected.type) || expected.type === 'dictionary';
  return { literal, lines: isWrittenOut ? endLine - line + 1 : 0 };
}

function pinOf(
  claim: Claim,
  subject: Node,
  expected: Node | undefined,
  script: Script,
  fileText: FileText,
): Pin | undefined {
  if (claim.negated) return claim.operator === 'truth' && fileText.testsExistence(subject) ? 'deleted-file' : undefined;
  if (!expected) return undefined;
  const { qualified, binding } = script.calleeOf(expected);
  if (qualified === 'inline_snapshot.snapshot') return 'inline-snapshot';
  if (binding?.name === 'snapshot' && binding.parameter !== undefined) return 'snapshot';
  if (script.called(subject) === 'len') {
    return claim.operator === '==' ? pinOfSize(script.numberOf(expected)) : undefined;
  }
  let pin: Pin | undefined;
  const value = script.valueOf(expected);
  walk(value, (node) => {
    if (node.type === 'string') pin ??= pinOfString(script.stringOf(node) ?? '');
    return !pin && !node.type.endsWith('_definition');
  });
  return pin;
}
