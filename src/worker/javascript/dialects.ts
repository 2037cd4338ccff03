import type { AssertionKind } from '../../shared/facts.js';

/**
 * A matcher's meaning before its operands are looked at. Beyond the kinds of assertion:
 * `truthy` and `falsy` depend on their subject, `defined` and `absent` are each other's negation,
 * and the three `call` forms say how exactly a mock's calls are checked.
 */
export type Meaning =
  | Exclude<AssertionKind, 'call' | 'implicit'>
  | 'truthy'
  | 'falsy'
  | 'defined'
  | 'absent'
  | 'length'
  | 'inline-snapshot'
  | 'call-bare'
  | 'call-counted'
  | 'call-with';

/** Jest, Vitest, Playwright, jest-dom, chai, sinon, node:assert, Deno, ava and tap, in lower case and without `to` or `assert`. */
const NAMES: Record<Meaning, string> = {
  equal:
    'be equal equals eq eql strictequal strictequals deepequal deepstrictequal is same strictsame looseequal deeplooseequal havetext havevalue haveurl havetitle haveformvalues members',
  partial:
    'contain contains containequal include includes match matches matchobject objectmatch haveproperty property ownproperty keys key string regex like has hasstrict haveattribute haveclass havestyle havecss havetextcontent containtext containelement stringincludes arrayincludes deepinclude propertyval partialdeepstrictequal oneof beoneof',
  bound:
    'begreaterthan begreaterthanorequal belessthan belessthanorequal becloseto above below least most within closeto approximately gt gte lt lte greaterthan lessthan isabove isbelow isatleast isatmost greater less almostequals',
  condition: 'true false betrue befalse istrue isfalse satisfy empty isempty nan benan',
  presence: 'beinstanceof betypeof instanceof a an type typeof isfunction isarray isobject isstring isnumber',
  truthy: 'betruthy ok isok truthy assert',
  falsy: 'befalsy falsy',
  defined: 'bedefined beinthedocument exist exists isdefined',
  absent: 'benull beundefined benullable null undefined isnull isundefined iferror error',
  length: 'havelength havecount length lengthof',
  error:
    'throw throws throwerror throwexception throwsasync rejects rejected rejectedwith berejected berejectedwith berejectedwitherror throwerrormatchingsnapshot throwerrormatchinginlinesnapshot',
  snapshot: 'matchsnapshot matchfilesnapshot havescreenshot snapshot filesnapshot',
  'inline-snapshot': 'matchinlinesnapshot',
  'call-bare': 'havebeencalled becalled called havereturned',
  'call-counted':
    'havebeencalledtimes becalledtimes havebeencalledonce havereturnedtimes calledonce calledtwice calledthrice callcount spycalls havebeencalledbefore havebeencalledafter callorder',
  'call-with':
    'havebeencalledwith becalledwith havebeenlastcalledwith lastcalledwith havebeennthcalledwith nthcalledwith havebeencalledexactlyoncewith havebeencalledoncewith havereturnedwith havelastreturnedwith calledwith calledwithexactly calledwithmatch calledoncewith calledoncewithexactly spycall spycallargs',
  type: '',
  other: 'fail pass resolves resolvematch emits fulfilled unreachable',
};

const MEANINGS = new Map(
  Object.entries(NAMES).flatMap(([meaning, names]) => names.split(' ').map((name) => [name, meaning as Meaning])),
);
MEANINGS.delete('');

/** Undefined for a name that no library we know has. `notEqual`, `doesNotThrow` and `isNotNull` come back negated. */
export function meaningOf(matcher: string): { meaning: Meaning; negated: boolean } | undefined {
  const name = matcher.replace(/^(?:to|assert)(?=[A-Z])/, '').toLowerCase();
  const meaning = MEANINGS.get(name);
  if (meaning) return { meaning, negated: false };
  const plain = name === 'not' ? 'is' : name.replace(/^doesnot|not|^never/, '');
  const opposite = plain === name ? undefined : (MEANINGS.get(plain) ?? MEANINGS.get(`${plain}s`));
  return opposite && { meaning: opposite, negated: true };
}

/** Words of an `expect` chain that check nothing by themselves. */
export const CHAIN_WORDS = new Set(
  'to be been is that which and has have with at of same but does still also not deep nested own ordered any all itself always eventually resolves rejects withContext'.split(
    ' ',
  ),
);

/** After these words, a chain is about what a promise gives or about a property. */
export const CHANGES_SUBJECT = /^(?:resolves|rejects|eventually|have|has|that|which|with)$/;

export const ORDERINGS: [matcher: RegExp, operator: string][] = [
  [/(?:GreaterThanOrEqual|least|\bgte)$/i, '>='],
  [/(?:greater(?:Than)?|above|\bgt)$/i, '>'],
  [/(?:LessThanOrEqual|\bmost|AtMost|\blte)$/i, '<='],
  [/(?:less(?:Than)?|below|\blt)$/i, '<'],
];

/** Equalities that compare by identity. tap's `t.not` and ava's both do. */
export const IDENTITY = /^(?:toBe|(?:.+\.)?(?:notStrictEqual|assertNotStrictEquals|not))$/;

/** Jest's matchers, and those of chai's that are methods. Any other word may be a plugin's getter. */
export const MUST_BE_CALLED =
  /^(?:to[A-Z]\w*|eq|equals?|eql|throws?|include|contain|match|property|keys|lengthOf|above|below|within|closeTo|instanceOf|members|calledWith|calledOnceWith|rejectedWith)$/;

export const ASYNC_WORD = /^(?:resolves|rejects|eventually)$/;
export const ASYNC_MATCHER =
  /(?:^|\.)(?:rejects|doesNotReject|assertRejects|(?:not)?[tT]hrowsAsync|rejected|rejectedWith|fulfilled)$/;
/** Playwright's matchers that are asynchronous when they are given a page or a locator. */
export const RETRYING_MATCHER =
  /^to(?:Be(?:Visible|Hidden|Checked|Enabled|Disabled|Editable|Focused|Attached)|Have(?:Text|URL|Title|Count|Value|Attribute|Class|CSS|Screenshot)|ContainText)$/;
