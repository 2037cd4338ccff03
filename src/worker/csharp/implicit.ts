import type { Assertion } from '../../shared/facts.js';
import { contains, type Range, touching } from '../../shared/ranges.js';
import type { Node } from '../parse/tree.js';
import { isStatement } from './checks.js';
import type { Step, Unit } from './file.js';
import { strictMockIn } from './mocks.js';
import { declaredName, isCreation, memberAround, typeAround } from './syntax.js';
import { isCertain, type Site } from './tests.js';
import { findSignalWaits } from './waits.js';

/** Calls that fail a test by design, in bUnit, Selenium, Playwright, SpecFlow, BDDfy, LightBDD, Akka and FsCheck. */
const ORACLE =
  /^(?:MarkupMatches|WaitFor(?:Assertion|State|Elements?|Selector|URL)(?:Async)?|FindElement|CollectScenarioErrors(?:Async)?|AwaitCondition(?:Async)?|BDDfy|RunScenario(?:Async)?|Add(?:Async)?Steps|(?:Quick|Verbose)CheckThrowOnFailure)$/;
/** The AWS CDK's `Template`, whose names no other library has. */
const TEMPLATE_CHECK = /^(?:(?:Has|All)Resources?Properties|Resource(?:Properties)?CountIs|TemplateMatches)$/;
/** A question whose answer is dropped, which in an assertion package is asked in order to throw. */
const CLAIM = /^(?:Has|Have|Is|Are|All|Contains|Matches)(?:[A-Z]|$)/;
/** ChainingAssertion's extension methods. */
const CHAINED_CHECK = /^Is(?:Not)?(?:Null|True|False|InstanceOf|SameReferenceAs|StructuralEqual)?$/;
/** The calls that throw in Alba, RestAssured.Net and CsCheck, by the namespace that brings them. */
const LIBRARY_CHECKS: [using: RegExp, names: RegExp][] = [
  [/^Alba\b/, /^Scenario$/],
  [/^RestAssured\b/, /^(?:StatusCode|Body|Header|ContentType|MatchesJsonSchema)$/],
  [/^CsCheck\b/, /^Sample(?:Async)?$/],
  [/^OpenQA\b/, /^Until$/],
];
/** What a helper throws to mark a stub or guard its parameters, and not to fail a test. */
const NO_VERDICT = /^(?:NotImplemented|NotSupported|Argument\w*|ObjectDisposed)Exception$/;
/** What a test throws to be skipped. */
const SKIP = /^(?:Skip\w*|Ignore|(?:Assert)?Inconclusive)Exception$/;

/** The ways to fail a test that are not written as assertions. `written` are those that are. */
export function findImplicit(unit: Unit, sites: Site[], written: Range[]): Assertion[] {
  const implicit = (node: Range, matcher: string): Assertion => {
    return { ...unit.source.span(node), kind: 'implicit', matcher, negated: false, weak: false };
  };
  const tests = sites.filter(isCertain);
  const testClasses = new Set(tests.map(({ method }) => typeAround(method)));
  const throws = unit.nodes('throw_statement', 'throw_expression').filter((node) => {
    const [thrown] = node.children;
    // A bare `throw;` only lets on what would have failed the test without the handler.
    if (!thrown || isCaught(node, unit)) return false;
    const type = isCreation(thrown) ? unit.createdType(thrown) : '';
    return !SKIP.test(type) && (testClasses.has(typeAround(node)) || !NO_VERDICT.test(type));
  });
  const unchecked = tests.filter(
    ({ method }) => !touching(written, method).some((assertion) => contains(method, assertion)),
  );
  return [
    ...throws.map((node) => implicit(node, 'throw')),
    ...unit.calls.filter((call) => isOracle(call, unit)).map(({ node, name }) => implicit(node, name)),
    ...findSignalWaits(unit).map(({ node, name }) => implicit(node, name)),
    ...sites.flatMap((site) => declaredOracles(site, unit)).map(({ node, name }) => implicit(node, name)),
    ...declaredHelpers(unit).map((node) => implicit(node, unit.text(node))),
    ...unchecked.flatMap(({ method }) => strictMockIn(method, unit) ?? []).map((node) => implicit(node, 'Strict')),
  ];
}

/** `try { throw … } catch (Exception e) { … }` is how a test gets an exception with a stack trace. */
function isCaught(node: Node, unit: Unit): boolean {
  const attempt = node.parent?.parent;
  const [block, handler] = attempt?.type === 'try_statement' ? attempt.children : [];
  if (block !== node.parent || handler?.type !== 'catch_clause') return false;
  return /^catch\s*(?:\{|\(\s*Exception\b)/.test(unit.text(handler)) && !/\b(?:throw|when)\b/.test(unit.text(handler));
}

function isOracle({ node, name, receiver }: Step, unit: Unit): boolean {
  if (ORACLE.test(name) || TEMPLATE_CHECK.test(name)) return true;
  if (LIBRARY_CHECKS.some(([using, names]) => names.test(name) && unit.uses(using))) return true;
  if (receiver && CLAIM.test(name) && isStatement(node) && isClaim(node, name, receiver, unit)) return true;
  if (/^Find(?:Component)?$/.test(name))
    return unit.uses(/^Bunit\b/) || /\bRender(?:Component)?</.test(around(node, unit));
  if (name === 'Throw') return unit.text(receiver).includes('ExceptionDispatchInfo');
  if (name !== 'RunAsync' || !receiver) return false;
  // Roslyn's analyzer tests are objects that compare diagnostics when they are run.
  const test = unit.locals.valueOf(receiver);
  const isNamedTest = /Test$|^test$/.test(isCreation(test) ? unit.createdType(test) : (unit.step(test)?.name ?? ''));
  return isNamedTest || unit.uses(/^Microsoft\.CodeAnalysis\b/) || /\bTest(?:Code|State)\b/.test(around(node, unit));
}

function isClaim(node: Node, name: string, receiver: Node, unit: Unit): boolean {
  // The links of an assertion that is known are counted with it.
  if (unit.stepsTo(node).some((step) => /^(?:Should|That)$|Assert$/.test(step.name))) return false;
  const [origin] = unit.stepsTo(unit.locals.valueOf(receiver));
  const isOnTemplate = /^(?:Template|Annotations)$/.test(origin?.name ?? '');
  return isOnTemplate || CHAINED_CHECK.test(name) || unit.uses(/^(?!TUnit|UnityEngine).*\.Assert(?:ion)?s$/);
}

function around(node: Node, unit: Unit): string {
  return unit.text(memberAround(node));
}

/** The marks of helpers that fail tests: an `[AssertionMethod]`, and a project's own `[ExpectedException]`. */
function declaredHelpers(unit: Unit): Node[] {
  const bases = unit.nodes('base_list').flatMap(({ children }) => children);
  return [
    ...unit.nodes('attribute').filter(({ children }) => /^AssertionMethod/.test(unit.typeName(children[0]))),
    ...bases.filter((base) => /^ExpectedException/.test(unit.typeName(base))),
  ];
}

/** What a test's head tells the runner to check. */
function declaredOracles({ method, attributes }: Site, unit: Unit): { node: Node; name: string }[] {
  const declared = attributes.filter(
    ({ name, named }) =>
      /^(?:Expected\w*Exception\w*|MaxTime)$/.test(name) ||
      ['ExpectedResult', 'Result', 'ExpectedException'].some((key) => named.has(key)),
  );
  if (declared.length > 0) return declared;
  // NUnit fails a test that returns a value unless its data says which, and FsCheck checks the value itself.
  const returnsValue = !/^(?:[\w.]*\b(?:void|Task|ValueTask|IEnumerator))$/.test(unit.resultTypeOf(method));
  const isCompared = attributes.some(({ name }) => /^(?:TestCaseSource|Property)$/.test(name));
  const name = declaredName(method);
  return returnsValue && isCompared && name ? [{ node: name, name: 'Returns' }] : [];
}
