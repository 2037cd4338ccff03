/** The ways to fail a test that are not written as an assertion. */
import type { Assertion } from '../../shared/facts.js';
import { contains, type Range } from '../../shared/ranges.js';
import { ancestor, type Node } from '../parse/tree.js';
import type { AssertionCall } from './checks.js';
import { CHAIN_WORDS, meaningOf } from './dialects.js';
import { type Call, isName, type Script } from './file.js';
import { ASSERTION_PACKAGE, CYPRESS_QUERY, FS_MODULE, isCustomCommand, PLAN_MODULE } from './libraries.js';
import { CONTEXT_NAME, type TestRegistry } from './registrar.js';
import type { Binding } from './scope.js';
import { argumentsOf, isFunction, keyOf, wrapped } from './syntax.js';
import { findPollingLoops, isInEventHandler, isLeftToOthers, TIMER, waitsForEvent } from './waits.js';

const THROWING_QUERY = /^(?:get|find)(?:All)?By[A-Z]/;
/** Waits that fail when what they wait for does not come. `waitForTimeout` and `waitForLoadState` only pass time. */
const WAIT_FOR =
  /^wait(?:Until|For(?:ElementToBeRemoved|Selector|URL|Response|Request|Function|Event|Exist|Displayed))$/;
const DONE = /^(?:done\w*|cb|callback|next|end|ok|finish(?:ed)?|complete|\w+Done)$/;
const BRANCH = /^(?:if_statement|ternary_expression|switch_case|binary_expression)$/;
const FAIL = /^(?:(?:assert|expect|done|t|t\.assert)\.)?fail$|^expect\.unreachable$/;
/** What tap, tape and ava call their assertions, on a context that a helper knows by another name. */
const CONTEXT_CHECK =
  /^(?:ok|notOk|is|not|true|false|truthy|falsy|same|throws\w*|rejects|\w*(?:Equal|Same)|equal|error|match)$/;
const WITH_RESOLVERS_REJECT = 'Promise.withResolvers.().reject';
/** Names that only an assertion has when the result is thrown away, whatever object they are called on. */
const ASSERT_METHOD = /^(?:ok|notOk|ifError|equal|same|(?:not|deep|strict|loose)\w*(?:Equal|Same))$/;
/** The AWS CDK's checks, whose object often comes from a helper or a shared variable. */
const PACKAGE_CHECK =
  /^(?:has(?:Resource\w*|Output|Mapping|Parameter|Condition|Values|(?:No)?(?:Error|Warning|Info))|allResources\w*|resource\w*CountIs|templateMatches)$/;
/** What such a package offers for looking things up. */
const NO_CHECK = /^(?:find|get|from|to|as)[A-Z]/;
const DEFERRED = /withResolvers|defer/i;

/** The matcher of a check that the compiler makes. */
export const COMPILER = 'compiler';
/** The matcher of a check that a number of assertions ran. */
export const PLAN = 'plan';

export function findImplicit(
  script: Script,
  registry: TestRegistry,
  checks: AssertionCall[],
  compilerChecks: Range[],
): Assertion[] {
  const implicit = (range: Range, matcher: string): Assertion => implicitAt(range, matcher, script);
  const understood = new Set(checks.map(({ node }) => node.start));
  const calls = script.calls.flatMap((call) => {
    const isUnknownDialect = !understood.has(call.node.start) && isFluentAssertion(call);
    const matcher = isUnknownDialect ? call.name : failingCall(call, script, registry);
    if (matcher) return [implicit(call.node, matcher)];
    if (!isCustomCommand(call)) return [];
    const unlessResolved = script.symbols.target({ kind: 'method', name: call.name });
    return [{ ...implicit(call.node, `cy.${call.name}`), unlessResolved }];
  });
  const handedOn = [
    ...script.nodes('arguments').flatMap(({ children }) => children),
    ...[...script.nodes('pair'), ...script.nodes('assignment_expression')].flatMap(({ children }) => children.slice(1)),
    ...script.nodes('shorthand_property_identifier'),
  ].filter((value) => handsOnFailure(value, script, registry) || settlesOnSignal(value, value, script));
  return [
    ...calls,
    ...handedOn.map((arg) => implicit(arg, script.text(arg))),
    ...script.nodes('throw_statement').flatMap((node) => (isRethrow(node, script) ? [] : [implicit(node, 'throw')])),
    ...findPollingLoops(script).map((loop) => implicit(loop, 'while')),
    ...[...registry.failingBodies].map(({ start }) => implicit({ start, end: start + 1 }, 'fails')),
    ...compilerChecks.map((range) => implicit(range, COMPILER)),
  ];
}

export function implicitAt(range: Range, matcher: string, { source }: Script): Assertion {
  return { kind: 'implicit', matcher, negated: false, weak: false, ...source.span(range) };
}

/** Whether a query gives a Playwright locator, which looks for nothing until it is used. */
export function isLocator({ callee, name }: Call, script: Script): boolean {
  if (name !== 'locator' && !/^getBy[A-Z]/.test(name)) return false;
  const names = [callee.written, callee.binding?.name ?? '', ...callee.path.slice(0, -1)];
  const onPage = names.some((each) => /^(?:page|frame|locator|frameLocator)$/.test(each));
  const isOwn = callee.path.length > 1 || callee.from === 'parameter';
  const { source } = script;
  return (
    isOwn && !source.mentions(/testing-library/) && (onPage || (name !== 'locator' && source.mentions(/playwright/)))
  );
}

function failingCall(call: Call, script: Script, registry: TestRegistry): string | undefined {
  const { node, callee, name, chain, args } = call;
  const { from, path, binding } = callee;
  // The opposite of `assert` in referee and its kin.
  if (callee.written === 'refute' || path.includes('refute')) return `refute.${name}`;
  if (THROWING_QUERY.test(name)) return isLocator(call, script) ? undefined : name;
  if (WAIT_FOR.test(name) || (name === 'waitFor' && !script.functionOf(args[0]))) return name;
  if (/(?:^|\.)expect\.(?:assertions|hasAssertions)$/.test(chain)) return PLAN;
  if (from === 'parameter' && (chain === 'plan' || (chain === 'expect' && binding?.path.length === 0))) {
    return script.numberOf(args[0]) === 0 ? undefined : PLAN;
  }
  if (PLAN_MODULE.test(callee.module) && callee.calls.length === 0) return PLAN;
  if (from === 'import' && !callee.specifier.startsWith('.') && args.some((arg) => statesExpectation(arg, script)))
    return name;
  if (chain === WITH_RESOLVERS_REJECT) return name;
  if (isForeignAssertion(call, script, registry) || isPackageAssertion(call) || demandsFile(call)) return name;
  if (waitsForEvent(call, script) || settlesOnSignal(node.children[0] ?? node, node, script)) return name;
  if (/^(?:fail|expect\.(?:fail|unreachable)|process\.exit)$/.test(chain) && from !== 'local') return name;
  if (from === 'global' && path[0] === 'cy' && CYPRESS_QUERY.test(name)) {
    return script.numberOf(args[0]) === undefined ? `cy.${name}` : undefined;
  }
  // Playwright's `test.fail()`, and the last step of a saga's plan.
  if (name === 'fail' && /^(?:test|it)$/.test(callee.written) && !args.some(isFunction)) return 'fails';
  if (callee.module === 'redux-saga-test-plan' && path[0] === 'testSaga' && path.length > 3) return 'testSaga';
  if (chain === 'Promise.reject') return isOutcome(node, script, registry) ? chain : undefined;
  // nock and its kin throw when an expected request was not made.
  const endsScope = from === 'import' && callee.calls.length > 0 && args.length === 0;
  if (name === 'done' && (endsScope || /^(?:nock|fetch-mock)$/.test(callee.module))) return 'nock.done';
  if (!binding || from !== 'parameter') return undefined;
  if (path.length === 1 && /^(?:test|ctx|context)$/.test(binding.name) && CONTEXT_CHECK.test(name)) return name;
  if (path.length > 0) return undefined;
  const [error] = args;
  const passesError = error !== undefined && error.type !== 'null' && error.type !== 'undefined';
  if (isReject(binding, script) || (passesError && isDone(binding, registry))) return binding.name;
  if (isDone(binding, registry) && isInEventHandler(node, binding.scope, script)) return binding.name;
  const finishes = isDone(binding, registry) || isExecutorParameter(binding, 0, script);
  return finishes && isConditional(node, binding) ? binding.name : undefined;
}

/** `use` calls, or hands on, the `resolve` of a promise, in a place that waits for the code under test. */
function settlesOnSignal(resolve: Node, use: Node, script: Script): boolean {
  const isProperty = resolve.type === 'member_expression' && script.text(resolve.children.at(-1)) === 'resolve';
  if (!isName(resolve) && !isProperty) return false;
  const { binding, path, root } = script.nameOf(resolve);
  if (binding && path.length === 0 && isExecutorParameter(binding, 0, script)) {
    const promise = binding.scope.parent?.parent;
    if (promise?.parent?.type === 'expression_statement') return false;
    return isLeftToOthers(use, contains(binding.scope, use) ? binding.scope : root, script);
  }
  const isDeferred =
    path.at(-1) === 'resolve' && path.at(-2) === '()' && DEFERRED.test(script.text(root) + path.join('.'));
  return isDeferred && isLeftToOthers(use, root, script);
}

/** `template.hasResource(…);`, on an object of an assertion package, or named like the checks of one. */
function isPackageAssertion({ node, callee, name, args }: Call): boolean {
  const user = wrapped(node).parent;
  const isDropped = user?.type === 'expression_statement' || isFunction(user);
  if (!isDropped || node.children[0]?.type !== 'member_expression' || NO_CHECK.test(name)) return false;
  if (ASSERTION_PACKAGE.test(callee.specifier) && callee.calls.length > 0) return true;
  return args.length > 0 && PACKAGE_CHECK.test(name);
}

/** `{ expectedOutput: 'done' }`: a package that is told what to expect checks it. */
function statesExpectation(arg: Node, script: Script): boolean {
  return (
    arg.type === 'object' && arg.children.some((member) => /^(?:expect|notExpect)/.test(keyOf(member, script.source)))
  );
}

/** `checker.deepEqual(a, b);`, on an object that a helper is handed or that is made from the test's context. */
function isForeignAssertion({ node, callee, name }: Call, script: Script, registry: TestRegistry): boolean {
  if (!ASSERT_METHOD.test(name) || node.parent?.type !== 'expression_statement') return false;
  const { binding, calls, path, module, written } = callee;
  if (calls.length === 0) {
    const inHelper = binding?.kind === 'parameter' && binding.scope.parent?.type !== 'arguments';
    return inHelper && path.length <= 1 && written !== 'assert' && !CONTEXT_NAME.test(written);
  }
  const [given] = argumentsOf(calls[0] as Node);
  const context = given && isName(given) ? script.scopes.lookUp(given) : undefined;
  const isMade = path.at(-2) === '()' && written !== 'expect' && !PLAN_MODULE.test(module);
  return isMade && context?.index === 0 && registry.testBodies.has(context.scope);
}

/** `the(total).is.above(1);`, from a library that we do not know. */
function isFluentAssertion({ node, callee: { calls, path, from, specifier }, name }: Call): boolean {
  const isLibrary = from === 'global' || (from === 'import' && !specifier.startsWith('.'));
  if (!isLibrary || calls.length !== 1 || node.parent?.type !== 'expression_statement') return false;
  const words = path.slice(path.indexOf('()') + 1, -1);
  const isWorded = words.length > 0 ? meaningOf(name) !== undefined : /^(?:equals?|eql|isEqualTo)$/.test(name);
  return isWorded && words.every((word) => CHAIN_WORDS.has(word));
}

/** `await stat(file);` has no use but to throw when the file is missing. */
function demandsFile({ node, callee, name }: Call): boolean {
  if (!/^(?:l?stat|access)(?:Sync)?$/.test(name)) return false;
  const user = node.parent?.type === 'await_expression' ? node.parent.parent : node.parent;
  return user?.type === 'expression_statement' && (FS_MODULE.test(callee.module) || callee.path[0] === 'Deno');
}

/** `if (sum === 5) done()` fails by timing out when the sum is wrong. */
function isConditional(call: Node, { scope }: Binding): boolean {
  const above = ancestor(call, (node) => node === scope || BRANCH.test(node.type));
  return above !== undefined && above !== scope;
}

/** `.end(done)`, `{ onError: reject }` and `.then(fail)` let other code fail the test. A timer only finishes it. */
function handsOnFailure(arg: Node, script: Script, registry: TestRegistry): boolean {
  const binding = isName(arg) ? script.scopes.lookUp(arg) : undefined;
  if (!binding && /^(?:identifier|member_expression)$/.test(arg.type) && FAIL.test(script.text(arg))) return true;
  if (binding?.kind === 'parameter' && binding.path.join('.') === 'fail') return true;
  if (binding?.name === 'reject' && script.nameOf(arg).path.join('.') === WITH_RESOLVERS_REJECT) return true;
  if (binding?.kind !== 'parameter' || !(isDone(binding, registry) || isReject(binding, script))) return false;
  const call = arg.parent?.type === 'arguments' ? arg.parent.parent : undefined;
  return !call || isReject(binding, script) || !TIMER.test(script.call(call).name);
}

/** The callback that ends a test, also where a helper builds the test's body or is handed the callback. */
export function isDone({ name, scope, path }: Binding, registry: TestRegistry): boolean {
  if (path.length > 0) return false;
  return registry.testBodies.has(scope) ? DONE.test(name) : name === 'done' && scope.parent?.type !== 'arguments';
}

function isReject(binding: Binding, script: Script): boolean {
  return isExecutorParameter(binding, 1, script);
}

function isExecutorParameter({ scope, index }: Binding, position: number, script: Script): boolean {
  const creation = scope.parent?.parent;
  return index === position && creation?.type === 'new_expression' && script.text(creation.children[0]) === 'Promise';
}

/** A rejection that is awaited, or returned by the test or from a `then`, and not one that a stub is given. */
function isOutcome(rejection: Node, script: Script, registry: TestRegistry): boolean {
  if (rejection.parent?.type === 'await_expression') return true;
  const user = wrapped(rejection).parent;
  const fn = user?.type === 'return_statement' ? ancestor(user, isFunction) : user;
  if (!fn || !isFunction(fn)) return false;
  const call = fn.parent?.type === 'arguments' ? fn.parent.parent : undefined;
  if (!call) return fn.parent?.type !== 'pair';
  return registry.testBodies.has(fn) || /^(?:then|catch)$/.test(script.call(call).name);
}

/** `catch (error) { cleanUp(); throw error; }` adds no way to fail. */
function isRethrow(statement: Node, script: Script): boolean {
  const clause = statement.parent?.parent;
  return clause?.type === 'catch_clause' && script.text(statement.children[0]) === script.text(clause.children[0]);
}
