import type { Assertion, AssertionKind } from '../../shared/facts.js';
import type { Node } from '../parse/tree.js';
import type { Step } from './file.js';

/** An assertion as it is written, in whichever dialect. */
export interface AssertionCall {
  node: Node;
  matcher: string;
  meaning: Meaning;
  negated: boolean;
  /** The links of its chain that belong to the library. */
  steps: Step[];
  subject?: Node;
  expected?: Node;
  /** Comparers, tolerances and messages. */
  extras?: Node[];
  call?: Assertion['call'];
  /** The chain stops before it checks anything. */
  incomplete?: boolean;
}

/**
 * A matcher's meaning before its operands are looked at. Beyond the kinds of assertion: `same` is identity, `true` and
 * `false` depend on their subject, and `null` and `empty` are weak when negated.
 */
export type Meaning =
  | Exclude<AssertionKind, 'call' | 'implicit' | 'type' | 'condition'>
  | 'same'
  | 'true'
  | 'false'
  | 'null'
  | 'empty'
  | 'length';

/** xUnit, NUnit, MSTest, TUnit, FluentAssertions and Shouldly, in lower case and without the words of `FILLER`. */
const NAMES: Record<Meaning, string> = {
  equal: 'equal equalto strictequal equivalent equivalentto sequenceequal zero',
  same: 'same sameas',
  partial:
    'contain contains containkey containskey containvalue containequivalentof containinorder containsingle single startwith startswith endwith endswith match matches matchregex subset subsetof superset supersetof oneof all collection allsatisfy satisfyrespectively onlycontain member',
  bound:
    'greater greaterorequal greaterthan greaterthanorequalto greaterorequalto less lessorequal lessthan lessthanorequalto lessorequalto inrange approximately closeto positive negative atleast atmost after before',
  presence: 'type oftype typeof instanceof instanceoftype assignablefrom assignableto',
  true: 'true',
  false: 'false',
  null: 'null',
  empty: 'empty nullorempty nullorwhitespace',
  length: 'count length',
  error: 'throw throws throwsany throwsexception throwexactly throwsexactly catch',
  snapshot: 'matchapproved matchsnapshot',
  other: 'fail pass',
};

const MEANINGS = new Map(
  Object.entries(NAMES).flatMap(([meaning, names]) => names.split(' ').map((name) => [name, meaning as Meaning])),
);
const FILLER = /^(?:Should)?(?:Is|Are|Does|Has)?(?<not>Not)?(?:Be|Have)?(?<core>.*?)(?:Async)?$/;

/** Undefined for a name that no library we know has. */
export function meaningOf(matcher: string): { meaning: Meaning; negated: boolean } | undefined {
  const { not, core = '' } = FILLER.exec(matcher)?.groups ?? {};
  const isBe = /^(?:Should)?(?:Not)?Be$/.test(matcher);
  const meaning = isBe ? 'equal' : MEANINGS.get(core.toLowerCase());
  return meaning && { meaning, negated: not !== undefined };
}

/** MSTest's `Assert.IsGreaterThan` and its kin take the bound first, and are left out. */
export const ORDERINGS: [matcher: RegExp, operator: string][] = [
  [/(?<!Assert\.Is)(?:Greater(?:Than)?OrEqual(?:To)?|AtLeast)$/, '>='],
  [/(?<!Assert\.Is)Greater(?:Than)?$/, '>'],
  [/(?<!Assert\.Is)(?:Less(?:Than)?OrEqual(?:To)?|AtMost)$/, '<='],
  [/(?<!Assert\.Is)Less(?:Than)?$/, '<'],
];
