/** What the assertion functions of unittest, Django, numpy, pandas and their like claim, by name. */

import type { Assertion, AssertionKind } from '../../shared/facts.js';
import type { Claim } from '../analysis/checks.js';
import type { Node } from '../parse/tree.js';

/** An assertion as it is written, in whichever dialect. */
export interface AssertionCall {
  node: Node;
  matcher: string;
  /** All of them must hold. Empty when the check is known by its kind alone. */
  claims: Claim[];
  kind?: AssertionKind;
  call?: Assertion['call'];
  negated?: boolean;
  /** The name that makes it a check. */
  callee?: Node;
  /** It fails whenever it is reached. */
  isMarker?: boolean;
}

/** An operator says that the function claims that comparison of its arguments; the rest only have a kind. */
export type Meaning =
  | { operator: string; negated?: boolean; kind?: AssertionKind; call?: undefined }
  | { operator?: undefined; negated?: boolean; kind: AssertionKind; call?: Assertion['call'] };

/** Names are matched in lower case, without underscores and without their `assert`. */
const MEANINGS: [RegExp, Meaning][] = [
  [/^(?:true|)$/, { operator: 'truth' }],
  [/^false$/, { operator: 'truth', negated: true }],
  [/^isnone$/, { operator: 'null' }],
  [/^isnotnone$/, { operator: 'null', negated: true }],
  [/^is$/, { operator: 'is' }],
  [/^isnot$/, { operator: 'is', negated: true }],
  [/^in$/, { operator: 'in' }],
  [/^notin$/, { operator: 'in', negated: true }],
  [/^greater$/, { operator: '>' }],
  [/^greaterequal$/, { operator: '>=' }],
  [/^(?:array)?less$/, { operator: '<' }],
  [/^lessequal$/, { operator: '<=' }],
  [/^notalmostequals?$/, { operator: '==', negated: true, kind: 'bound' }],
  [/^(?:(?:array)?almostequals?|allclose|close|approxequal)$/, { operator: '==', kind: 'bound' }],
  [/^(?:html|json|xml)?notequals?$/, { operator: '==', negated: true }],
  [/^(?:equals?|identical)$/, { operator: '==' }],
  [/^(?:list|tuple|set|dict|sequence|multiline|count|items|string)equal$/, { operator: '==' }],
  [/^(?:array|frame|series|index|extensionarray|numpyarray|html|json|xml|url|queryset)equal$/, { operator: '==' }],
  [/^(?:isinstance|hasattr)$/, { kind: 'presence' }],
  [/^(?:raises|warns)(?:regexp?|message)?$|^nowarnings$/, { kind: 'error' }],
  [
    /^not(?:contains|regex|regexpmatches|isinstance|hasattr|inhtml|startswith|endswith)$/,
    { kind: 'partial', negated: true },
  ],
  [/^(?:contains|regex|regexpmatches|inhtml|dictcontainssubset|startswith|endswith|issubclass)$/, { kind: 'partial' }],
  [/^(?:(?:no)?logs|redirects|template(?:not)?used|form(?:set)?error|numqueries|outcomes|that)$/, { kind: 'other' }],
  [/^type$|^never$/, { kind: 'type' }],
];

const MOCK_MEANINGS: [RegExp, Meaning][] = [
  [/^assert_(?:called|awaited)$/, { kind: 'call', call: 'bare' }],
  [/^assert_(?:called|awaited)_once$/, { kind: 'call', call: 'counted' }],
  [/^assert_not_(?:called|awaited)$/, { kind: 'call', call: 'counted', negated: true }],
  [
    /^assert_(?:(?:called|awaited)(?:_once)?_with|any_(?:call|await)|has_(?:calls|awaits))$/,
    { kind: 'call', call: 'with' },
  ],
];

/** Checks whose names do not begin with `assert`. */
const ALIASES: [RegExp, string][] = [
  [/^(?:eq_|failUnlessEquals?)$/, 'assertEqual'],
  [/^failIfEquals?$/, 'assertNotEqual'],
  [/^(?:ok_|failUnless)$/, 'assertTrue'],
  [/^failIf$/, 'assertFalse'],
  [/^(?:failUnlessRaises|failureResultOf)$/, 'assertRaises'],
  [
    /^(?:fail(?:Unless|If)\w+|successResultOf|wait_until_(?:called|any_call_with)|(?:no_)?(?:fnmatch|re_match)_lines?(?:_random)?)$/,
    'assertThat',
  ],
];

export function meaningOf(name: string): Meaning | undefined {
  const usual = ALIASES.find(([alias]) => alias.test(name))?.[1] ?? name;
  if (!usual.startsWith('assert')) return undefined;
  const bare = usual.slice('assert'.length).replaceAll('_', '').toLowerCase();
  return (MOCK_MEANINGS.find(([names]) => names.test(name)) ?? MEANINGS.find(([names]) => names.test(bare)))?.[1];
}
