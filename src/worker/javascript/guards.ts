/** What JavaScript's runners and libraries add to the rules, and where they hold them back. */

import type { Assertion, Flaw } from '../../shared/facts.js';
import { contains, type Range, touching } from '../../shared/ranges.js';
import { type Check, type Claim, claimOf, claimsOf, isCondition, ONLY_CONSTANTS } from '../analysis/checks.js';
import { constantOf } from '../analysis/constants.js';
import type { View } from '../analysis/view.js';
import { checksIn, type FlawContext, flawAt, type Guards, type Try, testAround } from '../flaws/context.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import type { AssertionCall } from './checks.js';
import {
  ASYNC_MATCHER,
  ASYNC_WORD,
  CHANGES_SUBJECT,
  IDENTITY,
  MUST_BE_CALLED,
  ORDERINGS,
  RETRYING_MATCHER,
} from './dialects.js';
import type { Script } from './file.js';
import { COMPILER, isDone, isLocator, PLAN } from './implicit.js';
import type { RunnerTraits } from './libraries.js';
import type { TestRegistry } from './registrar.js';
import { deferralsOf, whyPresent } from './results.js';
import {
  argumentsOf,
  bodyOf,
  isFunction,
  isLiteral,
  isStatement,
  memberOf,
  operatorOf,
  parametersOf,
} from './syntax.js';
import { isAsyncFunction } from './view.js';

const FAILURE = /fail|unreachable|unexpected|should|never/i;
const OF_ANY_OBJECT = /^(?:toString|valueOf|hasOwnProperty)$/;
/** These answer a question, and look like the assertions of the same names. */
const ONLY_ANSWERS = /(?:^|\.)expect\.(?:any|anything|(?:object|array|string)Containing|stringMatching)$/;
const SINON_ANSWERS = /^(?:(?:always|never)?[cC]alled(?:Once)?With\w*|called(?:Before|After|On))$/;

/** A test file, with what is known of its runner. */
export interface TestFile extends Omit<FlawContext, 'guards'> {
  script: Script;
  registry: TestRegistry;
  traits: RunnerTraits;
  implicit: Assertion[];
}

export function guardsOf(file: TestFile): Guards {
  const { script, traits, view } = file;
  const countsAssertions = (test: Node) => traits.countsAssertions === true || isPlanned(test, file);
  return {
    countsAssertions,
    isCompileTimeCheck: (range) => hasImplicit(range, COMPILER, file),
    marksPath: ({ node, vacuous }) => {
      const test = testAround(node, file);
      // In a helper, the caller may have the plan.
      if (!test || isPlanned(test, file)) return true;
      // `t.pass()` says what it is. It misleads only where it stands in for every assertion.
      const written = vacuous ? checksIn(test, file).filter(({ assertion }) => assertion.kind !== 'implicit') : [];
      if (written.some((other) => other.vacuous !== ONLY_CONSTANTS)) return true;
      return traits.countsAssertions === true && node.parent !== test && node.parent?.parent?.parent !== test;
    },
    whyPresent: (call, claim) => whyPresent(call, claim, script),
    whyLikelyPresent: (subject) => {
      const binding = subject.type === 'identifier' ? script.scopes.lookUp(subject) : undefined;
      if (binding?.kind !== 'import') return undefined;
      if (binding.path.length === 0) return 'an imported module is always there';
      const isCalled = script.calls.some(({ node: { children } }) => children[0] && view.isSame(children[0], subject));
      return isCalled ? `the file's other tests already call ${view.quote(subject)}` : undefined;
    },
    isImported: (node) => script.nameOf(node).from === 'import' && script.nameOf(node).calls.length === 0,
    deferralsOf: (statement, test) => deferralsOf(statement, test, script, traits),
    isRestatement: (value) => value.type === 'identifier' || isLiteral(value),
    failsWithoutError: (attempt) => failsWithoutError(attempt, script),
    handlerOfFailures: ({ node, body, handlers }) =>
      traits.recordsFailures || (node.type === 'call_expression' && !isFunction(body)) ? undefined : handlers[0],
    leavesTrace: ({ body }) => find(body, (node) => callsDone(node, script)) !== undefined,
    isLogging: (call) => /^console\.\w+\(/.test(script.text(call)),
    waitsAnyway: ({ node }) => {
      const test = ancestor(node, isFunction);
      // A count of assertions comes up short when one settles late.
      if (traits.waitsForAssertions || !test || !file.tests.has(test) || countsAssertions(test)) return true;
      return goesOnAfter(node, test, file);
    },
  };
}

function hasImplicit(range: Range, matcher: string, { implicit }: TestFile): boolean {
  return touching(implicit, range).some((each) => contains(range, each) && each.matcher === matcher);
}

/** Whether a test's assertions are counted, by itself or by a set-up hook of a suite around it. */
export function isPlanned(test: Node, file: TestFile): boolean {
  const hooks = touching(file.registry.setups, test).map(({ body }) => body);
  return [test, ...hooks].some((range) => hasImplicit(range, PLAN, file));
}

function callsDone(node: Node, script: Script): boolean {
  const callee = node.type === 'call_expression' ? script.call(node).callee : undefined;
  return callee?.from === 'parameter' && callee.path.length === 0 && callee.written !== 'expect';
}

function failsWithoutError({ node, handlers }: Try, script: Script): boolean {
  const throws = (callee: Node | undefined): boolean => {
    const fn = script.functionOf(callee);
    return fn !== undefined && bodyOf(fn).children.some(({ type }) => type === 'throw_statement');
  };
  const decides = (part: Node): boolean => {
    if (part.type !== 'call_expression') return false;
    const { name, args, callee } = script.call(part);
    // With `done()` in the handler alone, the test times out when there is no error.
    if (handlers.some((handler) => contains(handler.node, part))) {
      return callee.from === 'parameter' && (callee.path.length === 0 || name === 'end');
    }
    // A function, called or given to `then`, that is named like a failure or always throws.
    const handed = name === 'then' ? args.filter((arg) => !isFunction(arg)) : [];
    const names = [name, ...handed.map((arg) => script.text(arg))];
    return names.some((each) => FAILURE.test(each)) || [part.children[0], ...handed].some(throws);
  };
  return memberOf(node) !== undefined || find(node, decides) !== undefined;
}

/** Whether a callback, a wait or a loop keeps the test going after `node`. */
function goesOnAfter(node: Node, test: Node, { script, registry }: TestFile): boolean {
  const [first] = parametersOf(test);
  const binding = first?.type === 'identifier' ? script.scopes.lookUp(first) : undefined;
  const waits = ({ start, type }: Node) => start > node.end && /^(?:await_expression|return_statement)$/.test(type);
  const loop = ancestor(node, (above) => above === test || /^(?:for|while)/.test(above.type));
  return (binding !== undefined && isDone(binding, registry)) || find(test, waits) !== undefined || loop !== test;
}

export function findLibraryFlaws(written: AssertionCall[], script: Script, view: View): Flaw[] {
  const unusedQueries = script.calls
    .filter((call) => isStatement(call.node) && (/^query(?:All)?By[A-Z]/.test(call.name) || isLocator(call, script)))
    .map(({ node }) => {
      const detail = `${view.quote(node)} does not throw when nothing matches, and its result is dropped`;
      return flawAt(node, 'incomplete-assertion', 'nothing', detail, view);
    });
  const isWritten = (node: Node) => written.some((check) => check.node.end === node.end);
  const answers = script.calls
    .filter(
      ({ node, name, chain }) =>
        node.parent?.type === 'expression_statement' &&
        (ONLY_ANSWERS.test(chain) || (SINON_ANSWERS.test(name) && script.source.mentions(/\bsinon\b/))),
    )
    .filter(({ node, chain }) => !isWritten(node) && !/assert|should|\bwhen\b/i.test(chain))
    .map(({ node }) =>
      flawAt(
        node,
        'incomplete-assertion',
        'nothing',
        `${view.quote(node)} never throws, and its result is dropped`,
        view,
      ),
    );
  const unsent = 'the request is never ended, awaited or returned, so it is not sent';
  const requests = written.flatMap(({ node, style }) => (style === 'request' && unsentRequest(node, script)) || []);
  return [
    ...unusedQueries,
    ...answers,
    ...requests.map((call) => flawAt(call, 'unawaited-assertion', 'span', unsent, view)),
  ];
}

/** supertest sends nothing until its chain is ended, awaited or given a callback. */
function unsentRequest(link: Node, script: Script): Node | undefined {
  // The link starts at `.expect`; the call is its parent's child.
  const call = link.parent?.children.find(({ end }) => end === link.end);
  if (call?.parent?.type !== 'expression_statement') return undefined;
  const { module, calls } = script.call(call).callee;
  const args = [...calls, call].slice(1).flatMap(argumentsOf);
  const mayBeCallback = ({ type }: Node) => !/^(?:string|template_string|number|regex|object|array)$/.test(type);
  // A request that a variable holds may be sent later.
  const isKept = (calls[0]?.start ?? 0) < call.start;
  return module !== 'supertest' || isKept || args.some(mayBeCallback) ? undefined : call;
}

// Reads an assertion of any JavaScript library as a {@link Check}.

export function checkOf(call: AssertionCall, assertion: Assertion, script: Script, view: View, isBun: boolean): Check {
  const { node, style, matcher, words, meaning } = call;
  const opening = script.source.text.slice(node.start, node.start + 12);
  const isOfContext = style === 'assert' && !/assert/i.test(matcher) && matcher.includes('.');
  const isIndirect =
    /^expect\.poll\b/.test(opening) || (style !== 'assert' && words.some((w) => CHANGES_SUBJECT.test(w)));
  // bun runs an asynchronous assertion to its end before it returns, and a type has no time.
  const mayFloat = node.parent?.type === 'expression_statement' && !isBun && meaning !== 'type' && style !== 'request';
  return {
    node,
    assertion,
    claims: isIndirect ? [] : claimsIn(call, view),
    operands: call.subject ? [call.subject, ...call.operands] : call.operands,
    message: messageOf(call),
    failure: isOfContext || /^expect\.soft\b/.test(opening) ? 'recorded' : 'thrown',
    isMarker: /(?:^|\.)(?:fail|unreachable)$/.test(matcher),
    isFloating: mayFloat && matcher !== 'notify' && isAsync(call, opening, script, view),
    unapplied: whyUnapplied(call, script),
    vacuous: isIndirect ? undefined : whyVacuous(call, script, view),
  };
}

/** Jest's matchers of one value ignore an argument, and Jasmine's show it. */
function messageOf({ meaning, style, matcher, called, operands, subject }: AssertionCall): Node | undefined {
  if (!/^(?:truthy|falsy|defined)$/.test(meaning) || !called || /InTheDocument/.test(matcher)) return undefined;
  const beside = style === 'expect' && subject?.parent?.type === 'arguments' ? subject.parent.children[1] : undefined;
  return operands[0] ?? beside;
}

function claimsIn(call: AssertionCall, view: View): Claim[] {
  const { meaning, negated, matcher, called, style, subject, operands } = call;
  const [operand] = operands;
  if (!subject) return [];
  if (meaning === 'equal' || meaning === 'bound') {
    const operator = meaning === 'equal' ? '==' : ORDERINGS.find(([names]) => names.test(matcher))?.[1];
    const compares = operator && called && operand && !matcher.startsWith('toHave');
    return compares ? [claimOf(operator, negated, subject, operand, view)] : [];
  }
  // Cypress's `.should('exist')` is about what the chain finds.
  if (style === 'should' && view.as('call', view.resolve(subject))) return [];
  if (meaning === 'truthy' || meaning === 'falsy') return claimsOf(subject, negated !== (meaning === 'falsy'), view);
  if (meaning === 'condition' && /(?:true|false)$/i.test(matcher)) {
    const isBoolean = isCondition(subject, view) || typeof constantOf(subject, view)?.value === 'boolean';
    return isBoolean ? claimsOf(subject, negated !== /false$/i.test(matcher), view) : [];
  }
  if ((meaning !== 'defined' && meaning !== 'absent') || /InTheDocument|error$/i.test(matcher)) return [];
  const absent = /defined$/i.test(matcher) ? 'undefined' : /null$/i.test(matcher) ? 'null' : undefined;
  return [{ operator: 'null', negated: negated !== (meaning === 'defined'), left: subject, absent }];
}

function isAsync({ words, matcher, subject, style }: AssertionCall, opening: string, script: Script, view: View) {
  if ((style !== 'assert' && words.some((word) => ASYNC_WORD.test(word))) || ASYNC_MATCHER.test(matcher)) return true;
  if (/^expect(?:Async|\.poll)\(/.test(opening)) return true;
  const value = subject && RETRYING_MATCHER.test(matcher) ? view.resolve(subject) : undefined;
  return value?.type === 'call_expression' ? isLocator(script.call(value), script) : script.text(value) === 'page';
}

function whyUnapplied({ node, style, matcher, called, meaning, subject }: AssertionCall, script: Script) {
  const holder = node.parent?.type === 'binary_expression' ? node.parent : undefined;
  const isCompared =
    holder?.children[0] === node && isStatement(holder) && /^[=!]=/.test(operatorOf(holder, script.source));
  if (style === 'expect' && matcher === '' && isCompared) return 'has no matcher, and the comparison is dropped';
  if (style === 'expect' && OF_ANY_OBJECT.test(matcher) && isStatement(node))
    return `ends in \`${matcher}\`, which is no matcher`;
  if (called || meaning === 'type' || !isStatement(node)) return undefined;
  if (matcher !== '') return MUST_BE_CALLED.test(matcher) ? `names \`${matcher}\` and never calls it` : undefined;
  const start = style === 'expect' ? subject?.parent?.parent : undefined;
  if (!start) return style === 'should' ? 'has no matcher' : undefined;
  // A project's own `expect(condition)`, and unexpected's `expect(a, 'to be', b)`, check at once.
  const { from, specifier, module } = script.call(start).callee;
  const isOwn = from === 'local' || specifier.startsWith('.') || module === 'unexpected';
  return isOwn || argumentsOf(start).length > 2 ? undefined : 'has no matcher';
}

function whyVacuous(call: AssertionCall, script: Script, view: View): string | undefined {
  const { meaning, negated, matcher, words, style, subject, operands } = call;
  if (matcher.endsWith('.pass')) return ONLY_CONSTANTS;
  if (!negated || !subject) return undefined;
  if (meaning === 'error' && !/async|reject/i.test(matcher) && isAsyncFunction(view.resolve(subject), script)) {
    return 'an async function rejects and never throws';
  }
  const isChaiIdentity = style !== 'assert' && /^(?:equal|equals|eq)$/.test(matcher) && !words.includes('deep');
  const isFresh = meaning === 'equal' && /^(?:object|array)$/.test(operands[0]?.type ?? '');
  return isFresh && (IDENTITY.test(matcher) || isChaiIdentity)
    ? 'nothing is identical to an object that has just been made'
    : undefined;
}
