/** What Python and its runners add to the rules, and where they hold them back. */
import type { Assertion, Flaw } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import type { Check, Claim } from '../analysis/checks.js';
import type { View } from '../analysis/view.js';
import { callsAny, checksIn, type FlawContext, flawAt, type Guards, type Try } from '../flaws/context.js';
import { isRunForItsError } from '../flaws/incomplete.js';
import { ancestor, find, type Node } from '../parse/tree.js';
import { type AssertionCall, meaningOf } from './dialects.js';
import type { Script } from './file.js';
import { catches, recordsFailure } from './handlers.js';
import { INVENTED, isMock } from './mocks.js';
import { deferralsOf, whyLikelyPresent, whyNotNone } from './results.js';
import { isSkip } from './skips.js';
import {
  argumentsOf,
  bodyOf,
  decorated,
  isFiller,
  isLiteral,
  managersOf,
  ownerOf,
  statementOf,
  withoutAwait,
} from './syntax.js';
import type { TestModule } from './test-module.js';

const FLUENT = /^(?:assertpy\.(?:assertpy\.)?assert_that|(?:expects|playwright\.a?sync_api)\.expect)\.\(\)(.*)$/;
const WATCHES = /rais|warn|assert|expect|check|suppress|catch|error|exc|fail|throw|deprecat/i;
const LOGS = /^(?:print|pprint\.\w+|logging\.\w+|traceback\.print_\w+)$/;
/** Named like an assertion, which subprocess's `check_call` and `check_output` only seem to be. */
const HELPER = /(?:^|_)(?:assert|check(?!_(?:call|output)$)|verify)/;
/** Calls that give something else each time, so that two of them are two values. */
const CONSUMES =
  /^(?:a?next|__a?next__|pop\w*|read(?:line|lines|into|1)?|recv\w*|send|get_nowait|fetch(?:one|many)|rand\w*|uuid[14]|now|time)$/;

export function checkOf(call: AssertionCall, assertion: Assertion, module: TestModule, view: View): Check {
  const { node, claims, isMarker, kind } = call;
  const { script } = module;
  const [claim, another] = claims;
  const tested = claim?.operator === 'truth' && !claim.negated && !another ? claim.left : undefined;
  const isAnyObject = script.called(tested) === 'isinstance' && script.text(argumentsOf(tested)[1]) === 'object';
  return {
    node,
    assertion,
    claims,
    operands: operandsOf(call),
    message: messageOf(call, script),
    failure: recordsFailure(node, script) ? 'recorded' : 'thrown',
    isMarker,
    // Two constants that differ may still be close.
    isStricter: kind === 'bound' && claim?.negated,
    unapplied: whyUnapplied(call, tested, module, view),
    vacuous: isAnyObject ? 'everything is an `object`' : undefined,
  };
}

function operandsOf({ node, callee, call }: AssertionCall): Node[] {
  if (node.type === 'assert_statement') return node.children.slice(0, 1);
  const given = node.type === 'call' ? (node.children[1]?.children ?? []) : [];
  const mock = call && callee?.children[0];
  return mock ? [mock, ...given] : given;
}

function messageOf({ node, matcher }: AssertionCall, script: Script): Node | undefined {
  if (node.type === 'assert_statement') return node.children[1];
  const isOfOneValue = node.type === 'call' && /^(?:truth|null)$/.test(meaningOf(matcher)?.operator ?? '');
  return isOfOneValue && script.calleeOf(node).steps.length > 0 ? argumentsOf(node)[1] : undefined;
}

/** `assert_that(x)` of assertpy and `expect(x)` only start a chain. PyHamcrest's `assert_that(x)` checks by itself. */
function whyUnfinished(expression: Node, script: Script): string | undefined {
  const { qualified } = script.nameOf(expression);
  const rest = FLUENT.exec(qualified)?.[1];
  if (rest === undefined) return undefined;
  if (/^(?:\.described_as\.\(\))?$/.test(rest)) return 'has no matcher';
  return expression.type === 'attribute' ? `names \`${script.nameOf(expression).last}\` and never calls it` : undefined;
}

function whyUnapplied({ node, kind }: AssertionCall, tested: Node | undefined, module: TestModule, view: View) {
  const { script } = module;
  if (node.parent?.type === 'expression_statement') {
    const isBare = kind === 'error' && /^(?:raises|warns|assertRaises|assertWarns)$/.test(script.calleeOf(node).last);
    const isIdle = isBare && argumentsOf(node).length === 1 && !find(node, ({ type }) => /splat|lambda/.test(type));
    const why = isIdle ? 'is not used in a `with`, and is given nothing to call' : 'is never called';
    if ((isIdle || node.type === 'attribute') && !expectsError(node, script)) return why;
  }
  const isNamed = tested?.type === 'attribute' && meaningOf(script.nameOf(tested).last)?.call;
  return isNamed ? `never calls ${view.quote(tested)}` : tested && whyInvented(tested, module);
}

/** `mock.called_once_with(…)` only makes another mock. */
function whyInvented(node: Node, module: TestModule): string | undefined {
  const { last, steps, binding } = module.script.calleeOf(node);
  if (steps.length === 0 || !INVENTED.test(last)) return undefined;
  const isOfMock = /mock/i.test([binding?.name, ...steps].join('.')) || isMock(node, module);
  return isOfMock ? `checks nothing, as a mock has no assertion \`${last}\`` : undefined;
}

export function guardsOf(module: TestModule, view: View, checks: Check[]): Guards {
  const { script, marks } = module;
  return {
    expectsError: (node) => expectsError(node, script),
    whyPresent: (value, { operator }) => {
      const held = script.valueOf(value);
      // A variable that is set elsewhere, or in a branch, shows by existing that that code ran.
      const isAtHand = held === value || contains(statementOf(held).parent as Node, value);
      return operator === 'null' && isAtHand && ownerOf(held) === ownerOf(value) ? whyNotNone(held, script) : undefined;
    },
    whyLikelyPresent: (subject, claim) => whyLikelyPresent(subject, claim?.operator === 'null', script),
    isImported: (node) => /^[\w.]+$/.test(view.text(node)) && !!script.nameOf(node).binding?.imports.length,
    deferralsOf: (statement, test) => deferralsOf(statement, test, script),
    comparedValue: (side) => (script.called(side) === 'pytest.approx' && argumentsOf(side)[0]) || side,
    // That two objects built alike are equal, or hash alike, is a real claim.
    mayDifferFromItself: (expression) =>
      /^(?:[A-Z]\w*|hash|id)$/.test(view.as('call', withoutAwait(expression))?.name ?? '') ||
      callsAny(expression, CONSUMES, view) ||
      isToldApart(expression, checks, view),
    isRestatement: (value) => value.type === 'identifier' || isLiteral(value),
    failsWithoutError: ({ node, body, handlers }) =>
      node.type === 'with_statement' ||
      // A handler of failures holds a looser check to fall back on.
      handlers.some(({ caught }) => caught.includes('AssertionError')) ||
      callsAny(body, HELPER, view) ||
      raisesByItself(body, script, view),
    handlerOfFailures: (attempt, inside) => handlerOfFailures(attempt, inside, script),
    leavesTrace: (attempt, offset) => attempt.node.type === 'try_statement' && setsVariable(attempt, offset, script),
    isCleanUp: ({ body }) => {
      const test = ownerOf(body);
      const isWholeTest = module.isTest(test) && bodyOf(test).filter((each) => !isFiller(each)).length === 1;
      return !isWholeTest && !callsAny(body, HELPER, view);
    },
    isLogging: (call) => {
      const { qualified, binding, steps } = script.calleeOf(call);
      return LOGS.test(qualified) || /^_?log(?:ger)?$/i.test(steps.at(-2) ?? binding?.name ?? '');
    },
    isSkip: (node) => isSkip(node, script),
    // A caller or a decorator may use the result.
    ignoresResult: (test) =>
      !script.isUsed(test) &&
      marks.on(test).every(({ node }) => /^(?:pytest|unittest)\./.test(script.calleeOf(node).qualified)),
  };
}

/** Inside a `with` that waits for an error or a warning. */
function expectsError(node: Node, script: Script): boolean {
  const watches = (manager: Node): boolean =>
    !contains(manager, node) && (manager.type !== 'call' || WATCHES.test(script.calleeOf(manager).last));
  return ancestor(node, (above) => above.type === 'with_statement' && managersOf(above).some(watches)) !== undefined;
}

/** `a == a` beside `a != b`, or `f(1) == f(1)` beside `f(1) < f(2)`, tests an operator, whatever the test is called. */
function isToldApart(operand: Node, checks: Check[], view: View): boolean {
  const callee = view.as('call', operand)?.callee;
  const tellsApart = ({ operator, negated, left, right }: Claim): boolean => {
    if (!right || isLiteral(left) || isLiteral(right)) return false;
    const differs = operator === '==' && negated;
    if (!callee) return differs && view.isSame(left, operand) !== view.isSame(right, operand);
    const isMadeAlike = (side: Node) => side.type === 'call' && view.isSame(side.children[0] as Node, callee);
    return (differs || /[<>]/.test(operator)) && isMadeAlike(left) && isMadeAlike(right);
  };
  const owner = ownerOf(operand);
  const near = owner ? checksIn(owner, { checks }) : checks;
  return near.some(({ node, claims }) => claims.some(tellsApart) && ownerOf(node) === owner);
}

function handlerOfFailures({ body, handlers }: Try, checks: Check[], script: Script) {
  const handler = handlers.find(({ caught }) => catches(caught, 'AssertionError'));
  if (!handler || find(body, (node) => recordsFailure(node, script))) return undefined;
  // What `pytest.fail` and `pytest.raises` raise is no `Exception`, and what a `raise` raises may be no AssertionError.
  const escapes = ({ node, assertion }: Check): boolean =>
    script.called(node).startsWith('pytest.') ||
    (assertion.matcher === 'raise' && !catches(handler.caught, script.calleeOf(node.children[0] ?? node).last));
  return handler.caught.includes('BaseException') || !checks.some(escapes) ? handler : undefined;
}

/** Whether the body of a `try`, from `offset` on, changes a variable that is read outside it. */
function setsVariable({ node: statement, body }: Try, offset: number, script: Script): boolean {
  const isReadLater = (node: Node): boolean => {
    const binding = node.type === 'identifier' && node.start >= offset ? script.scopes.lookUp(node) : undefined;
    const isChanged =
      script.scopes.targets.has(node) || /^\.(?:append|add)\(/.test(script.source.text.slice(node.end, node.end + 8));
    return !!binding && isChanged && script.usesOf(binding).some((use) => !contains(statement, use));
  };
  return find(body, isReadLater) !== undefined;
}

/** Dropped coroutines, invented assertions of mocks, and tests that a later definition replaces. */
export function findLanguageFlaws(module: TestModule, context: FlawContext): Flaw[] {
  const { script, collection, classes } = module;
  const { view } = context;
  const dropped = view.all('statement').flatMap(({ node, expression }) => {
    const isPending = view.scope.callsAsync?.(expression);
    const why = isPending ? 'is never awaited' : whyInvented(expression, module);
    if (!why || !module.isInTest(node) || isRunForItsError(node, context)) return [];
    const rule = isPending ? 'unawaited-assertion' : 'incomplete-assertion';
    return flawAt(expression, rule, isPending ? 'span' : 'nothing', `${view.quote(expression)} ${why}`, view);
  });
  const unfinished = view.all('statement').flatMap(({ expression }) => {
    const why = whyUnfinished(expression, script);
    // The chain's first link is named like an assertion, and must not pass for one.
    return why ? flawAt(expression, 'incomplete-assertion', 'span', `${view.quote(expression)} ${why}`, view) : [];
  });
  const overwritten = collection.sites.flatMap(({ fn }) => {
    const cls = ownerOf(fn);
    const later = overwriterOf(fn, script) ?? (cls && classes.heirsOf(cls).length === 1 && overwriterOf(cls, script));
    if (!later) return [];
    const detail = `\`${later.name}\` is defined again on line ${script.source.lineAt(later.start)}`;
    return flawAt(fn, 'never-runs', 'test', detail, view);
  });
  return [...dropped, ...unfinished, ...overwritten];
}

/** The later definition beside this one that takes its name before anything has used it. */
function overwriterOf(definition: Node, script: Script): { name: string; start: number } | undefined {
  const binding = script.scopes.declaredIn(ownerOf(definition) ?? script.root).get(script.titleOf(definition));
  const later = binding?.writes
    .map(({ node }) => node)
    .find((node) => node.start > definition.start && decorated(node).parent === decorated(definition).parent);
  if (!binding || !later) return undefined;
  const isUsed = script.usesOf(binding).some(({ start }) => start >= definition.end && start < later.end);
  return isUsed ? undefined : { name: binding.name, start: later.start };
}

export function findEmptySuites({ script, collection }: TestModule): Node[] {
  if (collection.sites.every(({ doubtful }) => doubtful)) return [];
  return script.nodes('class_definition').filter((cls) => {
    const name = script.titleOf(cls);
    if (!/^Test[A-Z]/.test(name) || /Base|Case|Mixin/.test(name) || cls.parent !== script.root) return false;
    const inheritsNothing = argumentsOf(cls).every((base) => script.nameOf(base).qualified === 'unittest.TestCase');
    const isSuite = collection.whenRun(cls) === 'named' || collection.isTestCase(cls);
    return isSuite && inheritsNothing && bodyOf(cls).every(isFiller) && !script.isUsed(cls);
  });
}

/** Whether test code raises on purpose, itself or in the functions of this file that it calls. */
function raisesByItself(body: Node, script: Script, view: View): boolean {
  const reached = new Set([body]);
  const raises = (node: Node): boolean => {
    const callee = node.type === 'call' ? script.valueOf(node.children[0] as Node) : undefined;
    if (callee?.type === 'function_definition') reached.add(callee);
    return node.type === 'raise_statement' || (node.type === 'binary_operator' && /\/\s*0$/.test(view.text(node)));
  };
  for (const code of reached) if (find(code, raises)) return true;
  return false;
}
