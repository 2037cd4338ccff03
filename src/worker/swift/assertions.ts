import type { Assertion, AssertionKind, Pin } from '../../shared/facts.js';
import { observationOf, pinOfSize, pinOfString } from '../analysis/observation.js';
import type { AssertionCall } from './dialects.js';
import type { SwiftFile } from './file.js';
import type { FileText } from './file-text.js';
import { recordReadBy } from './mocks.js';
import { flatten, type Node, spanOf, spelling } from './parse.js';
import { bare, callAt, isLiteral, labelled, lastName, numberOf, stringOf } from './syntax.js';

const SEARCHES = /^(?:contains|hasPrefix|hasSuffix|starts|localizedStandardContains|localizedCaseInsensitiveContains)$/;
const MIRRORED: Partial<Record<AssertionCall['relation'], AssertionCall['relation']>> = {
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

/** Says how much a check pins down, and what it copies. */
export function assertionOf(written: AssertionCall, file: SwiftFile, fileText: FileText): Assertion {
  const check = subjectFirst(written, file);
  const { subject, operand, negated } = check;
  const call =
    recordReadBy(subject, file) ?? recordReadBy(operand ?? [], file) ?? recordReadBy(file.valueOf(subject), file);
  const weak = !call && (check.weak ?? isWeak(check));
  const expected = expectedOf(check);
  // Text that is compared whole with a computed value is a golden file.
  const isGolden = check.relation === '==' && operand !== undefined && !isLiteral(file.valueOf(operand));
  const isGuard = check.relation === 'presence' || check.relation === 'error';
  return {
    ...spanOf([check.call]),
    kind: call ? 'call' : weak ? 'presence' : kindOf(check),
    matcher: check.call.receiver === 'Issue' ? 'Issue.record' : check.call.name,
    negated,
    weak,
    call,
    expected: expected && measured(expected),
    observes: observationOf({
      subject: spelling(subject),
      expected: spelling(expected ?? operand ?? []),
      negated,
      weak,
    }),
    pin: pinOf(check, expected, file, fileText),
    ...(isGolden || isGuard ? {} : fileText.originOf(subject)),
  };
}

/** Neither library says which side is the expected one. */
function subjectFirst(check: AssertionCall, file: SwiftFile): AssertionCall {
  const { subject, operand, relation } = check;
  if (!operand || relation === 'is' || relation === 'partial' || isLiteral(operand)) return check;
  const isReversed = isLiteral(subject) || (isLiteral(file.valueOf(subject)) && !isLiteral(file.valueOf(operand)));
  return isReversed
    ? { ...check, subject: operand, operand: subject, relation: MIRRORED[relation] ?? relation }
    : check;
}

function kindOf({ relation, subject, call }: AssertionCall): AssertionKind {
  if (relation === '==' || relation === '===') return labelled(call, 'accuracy') ? 'bound' : 'equal';
  if (relation === 'true') return SEARCHES.test(lastName(subject)?.text ?? '') ? 'partial' : 'condition';
  if (relation === 'is') return 'condition';
  return relation in MIRRORED ? 'bound' : (relation as AssertionKind);
}

/** Conditions are how Swift states most things, so only those that ask for any value at all are weak. */
function isWeak({ relation, negated, subject, operand }: AssertionCall): boolean {
  const isEmptiness = subject.at(-1)?.text === 'isEmpty' && subject.every(({ text }) => !/^(?:&&|\|\|)$/.test(text));
  const compared = operand ? spelling(operand) : 'nil';
  if (relation === 'is') return !negated;
  if (relation === 'true') return negated && isEmptiness;
  if (relation === '>' || relation === '>=') return !negated && numberOf(operand) === 0;
  if (relation !== '==') return false;
  return negated ? compared === 'nil' : isEmptiness && compared === 'false';
}

function expectedOf({ relation, subject, operand }: AssertionCall): Node[] | undefined {
  const search = relation === 'true' ? callAt(lastName(subject)) : undefined;
  const expected = search && SEARCHES.test(search.name) ? bare(search.args[0]?.value ?? []) : operand;
  return expected?.length && relation !== 'is' && spelling(expected) !== 'nil' ? expected : undefined;
}

function measured(expected: Node[]): Assertion['expected'] {
  const literal = isLiteral(expected);
  const isWrittenOut = literal || (expected.length === 1 && /^["#[]/.test(expected[0]?.text ?? ''));
  const { line, endLine } = spanOf(expected);
  return { literal, lines: isWrittenOut ? endLine - line + 1 : 0 };
}

function pinOf(
  check: AssertionCall,
  expected: Node[] | undefined,
  file: SwiftFile,
  fileText: FileText,
): Pin | undefined {
  const { relation, subject, negated, call } = check;
  if (relation === 'snapshot') return call.name === 'assertInlineSnapshot' ? 'inline-snapshot' : 'snapshot';
  const last = lastName(subject);
  if (last?.text === 'fileExists' && relation === 'true' && negated) {
    return fileText.kindOfPath(callAt(last)?.args[0]?.value ?? []) ? 'deleted-file' : undefined;
  }
  if (!expected || negated) return undefined;
  if (last?.text === 'count' && relation === '==') return pinOfSize(numberOf(expected));
  const strings = flatten(file.valueOf(expected)).flatMap((node) => stringOf(node) ?? []);
  return strings.map(pinOfString).find(Boolean);
}
