import { ancestor, type Node } from '../../parse/tree.js';
import type { Check } from '../checks.js';
import { constantOf, fixedValueOf, type Primitive } from '../constants.js';
import { isLocator } from '../implicit.js';
import type { Script } from '../script.js';
import { isFunction, operatorOf } from '../syntax.js';
import { checksIn, isPlanned, type Surroundings } from './surroundings.js';

const FRESH: Record<string, string> = {
  object: 'an object',
  array: 'an array',
  new_expression: 'a new object',
  arrow_function: 'a function',
  function_expression: 'a function',
  regex: 'a regular expression',
};
const IDENTITY = /^(?:toBe|(?:.+\.)?(?:notStrictEqual|assertNotStrictEquals|not))$/;
const AT_LEAST = /(?:OrEqual|least|gte)$/i;
const MORE = /greater|above|least|gte?$/i;

/** Why an assertion holds whatever the code under test does. */
export function whyAlwaysTrue(check: Check, surroundings: Surroundings): string | undefined {
  const { script } = surroundings;
  const { node, words, style, matcher, subject } = check;
  // With these, the chain is about what a promise gives or about a property.
  if (style !== 'assert' && words.some((word) => /^(?:resolves|rejects|eventually|have|has|that|which)$/.test(word)))
    return undefined;
  const shown = `\`${script.source.quote(node)}\``;
  if (/\.pass$/.test(matcher) ? isAlone(node, surroundings) : holdsForConstant(check, script)) {
    return marksPath(node, surroundings) ? undefined : `${shown} involves no value that the code decides`;
  }
  if (!subject || /^expect\.poll\b/.test(script.text(node))) return undefined;
  const value = fixedValueOf(subject, script);
  const why =
    neverAbsent(check, value, script) ??
    neverNegative(check, script) ??
    neverSame(check) ??
    neverThrows(check, value, script);
  return why && `${shown} always holds, as ${why}`;
}

/** Where assertions are counted, a constant one proves that its line was reached. Some runners count them in every test. */
function marksPath(node: Node, surroundings: Surroundings): boolean {
  const { known, traits } = surroundings;
  const body = ancestor(node, (above) => known.testBodies.has(above));
  // In a helper, the caller may have the plan.
  if (!body || isPlanned(body, surroundings)) return true;
  const isUnconditional = node.parent === body || node.parent?.parent?.parent === body;
  return traits.countsAssertions === true && !isUnconditional;
}

/** `t.pass()` says what it is. It misleads only where it stands in for every assertion. */
function isAlone(node: Node, surroundings: Surroundings): boolean {
  const body = ancestor(node, (above) => surroundings.known.testBodies.has(above)) ?? node;
  return checksIn(body, surroundings).every(({ matcher }) => /\.pass$/.test(matcher));
}

function holdsForConstant(check: Check, script: Script): boolean {
  const subject = constantOf(check.subject, script);
  const holds = subject && outcome(check, subject.value, constantOf(check.operands[0], script));
  return holds !== undefined && holds !== check.negated;
}

/** Before any negation; undefined for a matcher that is not evaluated here. */
function outcome(
  { meaning, matcher }: Check,
  actual: Primitive,
  expected: { value: Primitive } | undefined,
): boolean | undefined {
  if (meaning === 'truthy') return Boolean(actual);
  if (meaning === 'falsy') return !actual;
  if (meaning === 'condition')
    return /true$/i.test(matcher) ? actual === true : /false$/i.test(matcher) ? actual === false : undefined;
  if (/^toBe(?:Defined|Undefined)$/.test(matcher)) return (actual === undefined) === (meaning === 'absent');
  if (matcher === 'toBeNull') return actual === null;
  if (!expected || typeof actual !== typeof expected.value) return undefined;
  if (meaning === 'equal') return Object.is(actual, expected.value);
  if (meaning !== 'bound' || !/^toBe(?:Greater|Less)/.test(matcher)) return undefined;
  const [a, b] = [actual as number, expected.value as number];
  return a === b ? AT_LEAST.test(matcher) : a > b === MORE.test(matcher);
}

function neverAbsent(check: Check, value: Node, script: Script): string | undefined {
  const { meaning, negated, matcher, operands } = check;
  const refused = meaning === 'equal' && negated ? operands[0]?.type : undefined;
  const isPresence =
    (meaning === 'truthy' && !negated) ||
    (meaning === 'defined' && !negated && !/InTheDocument/.test(matcher)) ||
    ((meaning === 'absent' || meaning === 'falsy') && negated && !/error$/i.test(matcher)) ||
    refused === 'null' ||
    refused === 'undefined';
  if (!isPresence) return undefined;
  if (FRESH[value.type]) return `its subject is ${FRESH[value.type]}`;
  // Cypress's own `.should('exist')` is about what the chain finds.
  if (value.type !== 'call_expression' || check.style === 'should') return undefined;

  const call = script.call(value);
  if (isLocator(call, script)) return 'a locator is an object, whether or not its element exists';
  if (call.callee.from === 'global' && call.callee.path[0] === 'cy')
    return 'a Cypress chain is an object, whatever it finds';
  if (/^queryAllBy[A-Z]/.test(call.name)) return `\`${call.name}\` returns an array, even an empty one`;
  const onlyUndefined = /(?:toBeDefined|isDefined|undefined)$/i.test(matcher) || refused === 'undefined';
  if (/^queryBy[A-Z]/.test(call.name) && onlyUndefined) return `\`${call.name}\` returns null when nothing matches`;
  return isAsyncFunction(script.functionOf(value.children[0]), script)
    ? 'its subject is a promise that is not awaited'
    : undefined;
}

function neverNegative({ meaning, negated, matcher, subject, operands }: Check, script: Script): string | undefined {
  const isComparison = subject?.type === 'binary_expression' && (meaning === 'truthy' || operands[0]?.type === 'true');
  const [size, limit] = isComparison ? subject.children : [subject, operands[0]];
  const byMatcher = meaning === 'bound' && MORE.test(matcher) ? (AT_LEAST.test(matcher) ? '>=' : '>') : '';
  const operator = isComparison ? operatorOf(subject, script.source) : byMatcher;
  const least = constantOf(limit, script)?.value;
  const holds = typeof least === 'number' && ((operator === '>=' && least <= 0) || (operator === '>' && least < 0));
  const isLength = size?.type === 'member_expression' && script.text(size.children.at(-1)) === 'length';
  return !negated && holds && isLength ? 'a length is never negative' : undefined;
}

function neverSame({ meaning, negated, matcher, words, style, operands: [operand] }: Check): string | undefined {
  const isChaiIdentity = style !== 'assert' && /^(?:equal|equals|eq)$/.test(matcher) && !words.includes('deep');
  // tap's `t.not` and ava's are both by identity.
  const byIdentity = meaning === 'equal' && negated && (IDENTITY.test(matcher) || isChaiIdentity);
  const isFresh = operand?.type === 'object' || operand?.type === 'array';
  return byIdentity && isFresh ? 'nothing is identical to an object that has just been made' : undefined;
}

function neverThrows({ meaning, negated, matcher }: Check, value: Node, script: Script): string | undefined {
  const isSync = meaning === 'error' && negated && !/async|reject/i.test(matcher);
  return isSync && isAsyncFunction(value, script) ? 'an async function rejects and never throws' : undefined;
}

function isAsyncFunction(node: Node | undefined, script: Script): boolean {
  return isFunction(node) && /^async\b(?!\s*function\s*\*)/.test(script.text(node));
}
