/** Reads the assertions of XCTest, Swift Testing and their common companions into one shape. */
import type { AssertionKind } from '../../shared/facts.js';
import { type Node, spelling } from './parse.js';
import { bare, type Call, comparisonOf, isBinary, labelled, lastName } from './syntax.js';

export interface AssertionCall {
  call: Call;
  /** An operator for a comparison, `true` for a condition, or else the kind of assertion. */
  relation:
    | '=='
    | '==='
    | '<'
    | '<='
    | '>'
    | '>='
    | 'is'
    | 'true'
    | Extract<AssertionKind, 'partial' | 'bound' | 'presence' | 'error' | 'snapshot' | 'other'>;
  negated: boolean;
  /** Empty when there is none, as for `XCTFail`. */
  subject: Node[];
  /** Absent when nothing is compared with, and for `XCTAssertNil`. */
  operand?: Node[];
  /** It reads its subject again and again, so that the same words may give another value. */
  polls?: boolean;
  /** Its matcher alone says that nearly any value passes. */
  weak?: boolean;
  /** It stops before its matcher. */
  incomplete?: boolean;
}

const RELATIONS = new Map<string, AssertionCall['relation']>(
  Object.entries({
    XCTAssertEqual: '==',
    XCTAssertNoDifference: '==',
    expectNoDifference: '==',
    XCTAssertNil: '==',
    XCTAssertIdentical: '===',
    XCTAssertLessThan: '<',
    XCTAssertLessThanOrEqual: '<=',
    XCTAssertGreaterThan: '>',
    XCTAssertGreaterThanOrEqual: '>=',
    XCTAssert: 'true',
    XCTAssertTrue: 'true',
    '#expect': 'true',
    '#require': 'true',
    XCTUnwrap: 'presence',
    XCTAssertThrowsError: 'error',
    XCTFail: 'other',
    assertSnapshot: 'snapshot',
    assertSnapshots: 'snapshot',
    assertInlineSnapshot: 'snapshot',
  } as const),
);
const OPPOSITES = new Map(
  Object.entries({
    XCTAssertNotEqual: 'XCTAssertEqual',
    XCTAssertNotNil: 'XCTAssertNil',
    XCTAssertNotIdentical: 'XCTAssertIdentical',
    XCTAssertFalse: 'XCTAssertTrue',
    XCTAssertNoThrow: 'XCTAssertThrowsError',
  }),
);

export function assertionCallOf(call: Call): AssertionCall | undefined {
  const { name, receiver, args } = call;
  if (name === 'record' && receiver === 'Issue') return { call, relation: 'other', negated: false, subject: [] };
  if (receiver !== undefined && !/^(?:XCTest|SnapshotTesting)$/.test(receiver)) return undefined;
  const relation = RELATIONS.get(OPPOSITES.get(name) ?? name);
  if (!relation) return undefined;

  const [first, second] = args;
  const check: AssertionCall = { call, relation, negated: OPPOSITES.has(name), subject: bare(first?.value ?? []) };
  if (relation === 'other') return { ...check, subject: [] };
  if (relation !== 'true') {
    const compares = /^[=<>]/.test(relation) && !name.endsWith('Nil');
    return compares ? { ...check, operand: bare(second?.value ?? []) } : check;
  }
  if (first && !first.label) return conditionOf(check);
  // `#expect(throws:)`, `#expect(processExitsWith:)` and `#expect { … } throws: { … }`.
  return { call, relation: 'error', negated: spelling(labelled(call, 'throws') ?? []) === 'Never . self', subject: [] };
}

/** Looks inside a condition, so that `#expect(a == b)` and `XCTAssertEqual(a, b)` come out alike. */
export function conditionOf(check: AssertionCall): AssertionCall {
  const { subject, negated, call } = check;
  const comparison = comparisonOf(subject);
  if (comparison) {
    const { left, operator, right } = comparison;
    const relation = operator.replace('!', '=') as AssertionCall['relation'];
    return { ...check, relation, negated: negated !== operator.startsWith('!'), subject: left, operand: right };
  }
  if (subject.some(isBinary)) return check;
  if (subject[0]?.text === '!') return conditionOf({ ...check, negated: !negated, subject: bare(subject.slice(1)) });
  // The compiler warns of a constant condition unless it is written `Bool(true)`.
  if (subject.length === 2 && subject[0]?.text === 'Bool') return { ...check, subject: subject[1]?.children ?? [] };
  return call.name === '#require' && !negated && !isPredicate(subject) ? { ...check, relation: 'presence' } : check;
}

function isPredicate(subject: Node[]): boolean {
  return /^(?:true|false|(?:is|has|can|contains|allSatisfy)(?![a-z]))/.test(lastName(subject)?.text ?? '');
}
