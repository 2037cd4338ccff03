/**
 * Says how much an assertion demands. Its kind is not enough: `toHaveLength(2)` and `expect(a.length).toBe(2)` are of
 * different kinds and demand the same, while `toThrow()` and `toThrow('empty')` are of one kind and do not.
 */
import type { Assertion, Language } from '../../../shared/facts.js';
import { EXACTNESS, type Precision } from '../../../shared/review.js';
import {
  argumentsAt,
  argumentsOfCall,
  callsOf,
  closingOf,
  isLabelled,
  isText,
  labelled,
  topLevelOf,
} from './tokens.js';
import { toleranceOf } from './tolerance.js';

const { presence, partial, exact } = EXACTNESS;

type Grade = Pick<Precision, 'exactness' | 'form'>;

/** An assertion and the tokens of its code. */
interface Written extends Assertion {
  tokens: string[];
  language: Language;
  /** The last word of its matcher, and what that is called with. */
  word: string;
  args: string[][];
  /** The value that it checks, or the whole condition. */
  subject: string[];
  /** What it compares the subject with. */
  operands: string[][];
}

const SIZE = /^(?:length|size|count|Count|Length)$/;
const SIZE_MATCHER = /(?:length(?:Of)?|count)$|^(?:Contain)?Single$/i;
const SEARCH =
  /^(?:includes|contains?|has|some|any|test|match(?:es)?|search|(?:starts|ends)with|hasPrefix|hasSuffix)$/i;
const SUBSET = /^(?:\w*MatchObject|objectContaining|like|partialDeepStrictEqual|assertDictContainsSubset)$/i;
const PARTIAL_VALUE = /^(?:(?:object|array|string)Containing|stringMatching)$/;
const ANY_VALUE = /^(?:any|anything|ANY|IsAny|Any)$/;
const ANY_ERROR = /^(?:Error|Exception|BaseException)$/;
const BOOLEAN = /^(?:true|false)$/i;

export function precisionOf(assertion: Assertion, tokens: string[], language: Language, fileText: string): Precision {
  const { looseKind } = assertion;
  const plain = looseKind ? { ...assertion, kind: looseKind, call: undefined } : assertion;
  const written = read(plain, tokens, language);
  const tolerance = assertion.negated ? undefined : toleranceOf(tokens, language, fileText);
  const grade: Grade = tolerance ? { exactness: partial, form: 'value' } : gradeOf(written);
  const isPresence = grade.exactness === presence;
  return {
    ...grade,
    negated: assertion.negated,
    expectsNothing: isPresence ? null : nothingExpectedBy(written),
    refusesNothing: isPresence ? nothingRefusedBy(written) : null,
    parts: partsOf(written),
    wildcards: tokens.filter((_, at) => isWildcard(tokens, at)).length,
    absoluteTolerance: tolerance?.absolute ?? null,
    relativeTolerance: tolerance?.relative ?? null,
  };
}

function read(assertion: Assertion, tokens: string[], language: Language): Written {
  const word = /\w*$/.exec(assertion.matcher)?.[0] ?? '';
  const args = argumentsOfCall(tokens, word) ?? [];
  const known = { tokens, language, word, args, ...assertion };
  if (language === 'python' && word === 'assert') {
    // Outside brackets, a comma starts the message.
    const [whole = []] = argumentsAt(['(', ...tokens.slice(1), ')'], 0);
    const subject = whole[0] === '(' && closingOf(whole, 0) === whole.length - 1 ? whole.slice(1, -1) : whole;
    return { ...known, subject, operands: rightSideOf(subject) };
  }
  if (assertion.matcher === '.expect') return { ...known, subject: [], operands: args.filter(isValue).slice(-1) };
  const [opening] = callsOf(tokens.slice(0, 6), /^(?:expect|That)$/);
  if (opening !== undefined && word !== 'expect' && word !== 'That') {
    return { ...known, subject: argumentsAt(tokens, opening)[0] ?? [], operands: args };
  }
  const should = tokens.findIndex((token, at) => /^should/i.test(token) && tokens[at - 1] === '.');
  if (should > 0) return { ...known, subject: tokens.slice(0, should - 1), operands: args };
  const [first = [], second, ...rest] = args;
  if (!second) return { ...known, subject: first, operands: rightSideOf(first) };
  const isExpectedFirst = language === 'csharp' && word !== 'That' && assertion.expected && !isWrittenOut(second);
  return { ...known, subject: isExpectedFirst ? second : first, operands: [isExpectedFirst ? first : second, ...rest] };
}

function rightSideOf(condition: string[]): string[][] {
  const operator = topLevelOf(condition).find((token) => /^(?:===?|is)$/.test(token));
  return operator ? [condition.slice(condition.lastIndexOf(operator) + 1)] : [];
}

function isWrittenOut([first = '']: string[]): boolean {
  return /^["\d[]/.test(first);
}

/** Tells an expected value from the callback that may follow it in a request's `.expect(…)`. */
function isValue(arg: string[]): boolean {
  return !/^(?:done|cb|function|async)$/.test(arg[0] ?? '') && !topLevelOf(arg).includes('=>');
}

function gradeOf(written: Written): Grade {
  const { kind, negated, weak, word, call, operands, subject } = written;
  if (kind === 'error') return negated ? { exactness: presence, form: 'no-error' } : gradeOfError(written);
  if (kind === 'other' || kind === 'implicit') return { exactness: null, form: 'other' };
  if (kind === 'type') return { exactness: exact, form: 'other' };
  if (kind === 'snapshot') return { exactness: exact, form: 'whole' };
  if (call === 'counted') return { exactness: exact, form: 'count' };
  if (call === 'with' && negated) return { exactness: partial, form: 'arguments' };
  if (call === 'with' && /call|await|return|verify|received/i.test(word))
    return { exactness: exact, form: 'arguments' };
  // `not.toBeDefined()` names one value.
  if (kind === 'presence' && negated && !weak && /defined|exist|document/i.test(word)) {
    return { exactness: exact, form: 'value' };
  }
  if (weak || kind === 'presence' || subject[0] === 'typeof') return { exactness: presence, form: 'other' };

  const [operand = []] = operands;
  const isBoolean = operand.length === 1 && BOOLEAN.test(operand[0] ?? '');
  if (kind === 'condition' || isBoolean) return gradeOfCondition(written, isBoolean ? 'boolean' : 'truth');
  if (kind === 'bound') return { exactness: partial, form: 'other' };
  if (!negated && isOfSize(written)) return { exactness: exact, form: 'size' };
  if (/(?:property|attribute)(?:Val)?$/i.test(word) && !negated) {
    return { exactness: operands.length > 1 ? exact : presence, form: 'other' };
  }
  if (kind === 'partial' || negated) return { exactness: partial, form: SUBSET.test(word) ? 'subset' : 'other' };
  return gradeOfValue(operand);
}

function isOfSize({ word, subject, tokens, kind }: Written): boolean {
  const last = subject.findLast((token) => /\w/.test(token)) ?? '';
  if (kind === 'equal') return SIZE.test(last) && subject.includes('.');
  return (
    SIZE_MATCHER.test(word) ||
    (callsOf(tokens, 'len').length > 0 && !tokens.some((each) => /^(?:in|assertIn)$/.test(each)))
  );
}

/** The expected value of an equality may itself be a wildcard. */
function gradeOfValue(operand: string[]): Grade {
  const at = operand[1] === '.' ? 2 : 0;
  if (isWildcard(operand, at)) {
    const name = operand[at] as string;
    return { exactness: ANY_VALUE.test(name) ? presence : partial, form: SUBSET.test(name) ? 'subset' : 'other' };
  }
  return { exactness: exact, form: /^(?:["[{]|new$)/.test(operand[0] ?? '') ? 'whole' : 'value' };
}

function isWildcard(tokens: string[], at: number): boolean {
  const name = tokens[at] ?? '';
  if (name === 'ANY') return true;
  const isOfLibrary = tokens[at - 1] === '.' && /^(?:expect|jasmine|match|It|Arg)$/.test(tokens[at - 2] ?? '');
  return isOfLibrary && (ANY_VALUE.test(name) || PARTIAL_VALUE.test(name));
}

/** A condition demands what its operator or its last call does, as the matcher of the same meaning would. */
function gradeOfCondition({ subject, word, negated, operands }: Written, form: 'boolean' | 'truth'): Grade {
  const top = topLevelOf(subject);
  const has = (operator: RegExp) => top.some((token) => operator.test(token));
  const isDenied = negated !== (/false|falsy/i.test(word) || /^false$/i.test(operands[0]?.[0] ?? ''));
  if (has(/^(?:\|\||or)$/)) return { exactness: isDenied ? exact : partial, form: 'other' };
  if (form === 'truth' || !has(/^(?:===?|is)$/)) {
    if (has(/^(?:instanceof|isArray|isinstance)$/)) return { exactness: presence, form: 'other' };
    if (has(/^!==?$/) && has(/^(?:null|undefined|nil)$/)) return { exactness: presence, form: 'other' };
    if (top.slice(-2).join('') === '>0') return { exactness: presence, form: 'other' };
    if (has(/^===?$/)) return { exactness: isDenied ? partial : exact, form: 'value' };
  }
  const isGeneric = top.includes('<') && top.includes('>');
  const called = top.at(top.at(-2) === '(' ? -3 : -1) ?? '';
  const isSearch = top.at(-1) === ')' && SEARCH.test(called) && !/^(?:has|test|match)$/.test(called);
  const isLoose = has(/^(?:!==?|[<>]=|in)$/) || (has(/^[<>]$/) && !isGeneric) || isSearch || isText(top[0]);
  return isLoose ? { exactness: partial, form: 'other' } : { exactness: exact, form };
}

/** Exact with a message or a value, partial with a type, and a mere presence with neither. */
function gradeOfError({ tokens, language, word, args, matcher }: Written): Grade {
  const graded = (exactness: number): Grade => ({ exactness, form: 'error' });
  const byType = (type: string[] = []) =>
    graded(type.length === 0 || type.some((name) => ANY_ERROR.test(name)) ? presence : partial);
  if (language === 'python') {
    const hasMessage = labelled(args, /^(?:match|check)$/) || /regex|message/i.test(word);
    return hasMessage ? graded(exact) : byType(args[0]);
  }
  if (language === 'csharp') {
    if (tokens.some((token) => /^With(?:Message|ParameterName)$/.test(token))) return graded(exact);
    const open = tokens.lastIndexOf(word) + 1;
    return byType(tokens[open] === '<' ? tokens.slice(open + 1, tokens.indexOf('>', open)) : args[1] && args[0]);
  }
  if (language === 'swift') {
    const error = labelled(args, /^throws$/) ?? argumentsOfCall(tokens, /^(?:throwError|matchError)$/)?.[0];
    return error && error.at(-1) !== 'self' ? graded(exact) : byType(error);
  }
  if (/snapshot/i.test(word)) return graded(exact);
  // `assert.throws(fn, …)` takes its subject first, and `expect(fn).toThrow(…)` does not.
  const takesSubject = matcher.includes('.') || tokens[0] === word;
  const given = args.slice(takesSubject ? 1 : 0).filter((arg) => !isLabelled(arg));
  const isType = (arg: string[]) => /^(?:[\w$]+\.)*[A-Z]\w*[a-z]\w*$/.test(arg.join(''));
  return given.every(isType) ? byType(given[0]) : graded(exact);
}

function nothingExpectedBy({ observes, negated, word, operands, kind, call }: Written): number | null {
  const value = operands[0]?.join('') ?? '';
  if (/undefined/i.test(word) || value === 'undefined' || (negated && /defined/i.test(word))) return 1;
  if (/null|nil|none/i.test(word) || /^(?:null|None|nil)$/.test(value)) return 2;
  const isDenied = negated && (kind === 'condition' || kind === 'presence' || call === 'counted');
  return isDenied || value === '0' || (!negated && observes?.absence) ? 3 : null;
}

function nothingRefusedBy({ word, tokens, kind }: Written): number {
  const admitsZero = (/OrEqual|least|^gte$/i.test(word) || tokens.includes('>=')) && tokens.slice(-2).includes('0');
  if (kind === 'error' || admitsZero) return 0;
  if (/defined/i.test(word) || tokens.slice(-2).includes('undefined')) return 1;
  return /null|nil|none|exist/i.test(word) || tokens.slice(-3).some((token) => /^(?:null|None|nil)$/i.test(token))
    ? 2
    : 3;
}

function partsOf({ matcher, args, subject }: Written): number {
  // `.expect(200, 'ok')` checks the status and the body.
  if (matcher === '.expect') return /^\d/.test(args[0]?.[0] ?? '') ? args.filter(isValue).length : 1;
  return 1 + topLevelOf(subject).filter((token) => token === '&&' || token === 'and').length;
}
