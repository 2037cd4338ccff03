/** What the assertions of XCTest, Swift Testing and Nimble claim, by name. */
import type { AssertionKind } from '../../shared/facts.js';
import type { Node } from './parse.js';
import type { Call } from './syntax.js';

/** An assertion as it is written, in whichever dialect. */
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

export const RELATIONS = new Map<string, AssertionCall['relation']>(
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
export const OPPOSITES = new Map(
  Object.entries({
    XCTAssertNotEqual: 'XCTAssertEqual',
    XCTAssertNotNil: 'XCTAssertNil',
    XCTAssertNotIdentical: 'XCTAssertIdentical',
    XCTAssertFalse: 'XCTAssertTrue',
    XCTAssertNoThrow: 'XCTAssertThrowsError',
  }),
);

export const NIMBLE_MATCHERS: [RegExp, AssertionCall['relation']][] = [
  [/^(?:equal|beNil)$/, '=='],
  [/^(?:be|beIdenticalTo)$/, '==='],
  [/^beLessThan$/, '<'],
  [/^beLessThanOrEqualTo$/, '<='],
  [/^beGreaterThan$/, '>'],
  [/^beGreaterThanOrEqualTo$/, '>='],
  [/^(?:beCloseTo|beWithin)$/, 'bound'],
  [/^be(?:AKind|AnInstance)Of$/, 'is'],
  [/^be(?:True|Truthy|False|Falsy)$/, 'true'],
  [/^(?:contain\w*|beginWith\w*|endWith|match|haveCount|allPass)$/, 'partial'],
  [/^(?:throwError|throwAssertion|raiseException|matchError)$/, 'error'],
  [/^(?:haveValid\w*Snapshot|snapshot)$/, 'snapshot'],
];
