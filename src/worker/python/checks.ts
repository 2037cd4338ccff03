/** Finds everything that can fail a test, and says what it claims. */
import type { Assertion, AssertionKind } from '../facts.js';
import { contains, type Node } from '../tree.js';
import { catcherOf } from './handlers.js';
import { type Meaning, meaningOf } from './matchers.js';
import type { Name, Script } from './script.js';
import { isSkip } from './skips.js';
import {
  argumentsOf,
  bodyOf,
  callOf,
  decorated,
  expressionOf,
  isSplat,
  operatorOf,
  ownerOf,
  unwrap,
} from './syntax.js';
import type { TestModule } from './test-module.js';

/** `left operator right`, where `truth` and `none` are operators without a right side. */
export interface Claim {
  operator: string;
  negated: boolean;
  left: Node;
  right?: Node;
}

export interface Check {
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

const OPPOSITES: Record<string, string> = { '!=': '==', 'is not': 'is', 'not in': 'in' };
const TEST_LIBRARY = /test|^nose\b|compat/;
const EXPECTS_ERROR = /^(?:raises|warns|deprecated_call|RaisesGroup|RaisesExc)$/;
const CASE_NAME = /^(?:self|cls|t|tc|case|_?test\w*)$/;
const CHECKING_MARK =
  /^(?:xfail|expectedFailure\w*|raises|(?:mpl_)?image_compar\w+|array_compare|limit_memory|limit_leaks)$/;

export function findChecks(module: TestModule): Check[] {
  const { script } = module;
  return [
    ...script.nodes('assert_statement').flatMap((node) => assertCheck(node, script)),
    ...script.nodes('call').flatMap((node) => callCheck(node, module) ?? []),
    ...script.nodes('attribute').flatMap((node) => uncalledCheck(node, module) ?? []),
    ...script.nodes('raise_statement').flatMap((node) => (isFailure(node, module) ? marker(node, 'raise') : [])),
    ...script
      .nodes('keyword_argument')
      .flatMap((node) => (failsWhenCalled(node, script) ? implicit(node, 'side_effect') : [])),
    ...runnerChecks(module),
  ].sort((a, b) => a.node.start - b.node.start);
}

/** Splits a condition at `and`, and takes the negation out of each part. */
function claimsOf(condition: Node, negated: boolean, script: Script): Claim[] {
  const node = unwrap(condition);
  const [left, right, third] = node.children;
  if (node.type === 'not_operator' && left) return claimsOf(left, !negated, script);
  const operator = left && right && !third ? operatorOf(node, script.source) : '';
  if (node.type === 'boolean_operator' && operator === (negated ? 'or' : 'and')) {
    return node.children.flatMap((side) => claimsOf(side, negated, script));
  }
  if (node.type !== 'comparison_operator' || !operator) return [{ operator: 'truth', negated, left: node }];
  const opposite = OPPOSITES[operator];
  return [claimOf(opposite ?? operator, negated !== (opposite !== undefined), node.children.map(unwrap))];
}

function claimOf(operator: string, negated: boolean, [left, right]: Node[]): Claim {
  const isAboutNone = operator === 'none' || (right?.type === 'none' && (operator === 'is' || operator === '=='));
  return isAboutNone
    ? { operator: 'none', negated, left: left as Node }
    : { operator, negated, left: left as Node, right };
}

function assertCheck(node: Node, script: Script): Check[] {
  const [condition] = node.children;
  if (!condition) return [];
  if (/^(?:False|0|None)$/.test(script.text(unwrap(condition)))) return [marker(node, 'assert')];
  return [{ node, matcher: 'assert', claims: claimsOf(condition, false, script) }];
}

function callCheck(node: Node, module: TestModule): Check | undefined {
  const { script } = module;
  const callee = node.children[0];
  const name = script.calleeOf(node);
  const { qualified, last } = name;
  if (fails(name, module)) return { ...marker(node, script.source.quote(callee)), callee };
  if (EXPECTS_ERROR.test(last) && TEST_LIBRARY.test(qualified.slice(0, -last.length))) {
    return { node, callee, matcher: last, claims: [], kind: 'error' };
  }
  const meaning = isOwnFunction(name, module) ? undefined : meaningOf(last);
  if (meaning) return { ...matcherCheck(node, meaning, script), node, callee, matcher: last };
  if (/^pytest_check\./.test(qualified) || name.steps.some((step) => /^(?:should(?:_not|nt)?|must)$/.test(step))) {
    return { node, matcher: last, claims: [], kind: 'other' };
  }
  return failsImplicitly(node, name, script) ? implicit(node, last) : undefined;
}

function matcherCheck(node: Node, meaning: Meaning, script: Script): Omit<Check, 'node' | 'matcher'> {
  const { operator, negated = false, kind, call } = meaning;
  const operands = argumentsOf(node).slice(0, operator === 'truth' || operator === 'none' ? 1 : 2);
  const [first] = operands;
  const isComplete = operands.length === 2 || operator === 'truth' || operator === 'none';
  if (!operator || !first || !isComplete || operands.some(isSplat))
    return { claims: [], kind: kind ?? 'other', call, negated };
  if (operator !== 'truth') return { claims: [claimOf(operator, negated, operands)], kind };
  return { claims: claimsOf(first, negated, script), isMarker: first.type === (negated ? 'true' : 'false') };
}

/** A check that is named and not called: dropped if it stands alone, and otherwise handed to something that calls it. */
function uncalledCheck(node: Node, module: TestModule): Check | undefined {
  const holder = node.parent?.type ?? '';
  if (callOf(node) || !/^(?:expression_statement|argument_list|keyword_argument)$/.test(holder)) return undefined;
  const name = module.script.nameOf(node);
  const meaning = name.last.startsWith('assert') || name.steps.length === 1 ? meaningOf(name.last) : undefined;
  if (!meaning && !fails(name, module)) return undefined;
  if (holder !== 'expression_statement') return implicit(node, name.last);
  return { node, callee: node, matcher: name.last, claims: [], kind: meaning?.kind ?? 'other', call: meaning?.call };
}

/** The file's own function, whose body says what it does. */
function isOwnFunction(name: Name, { classes }: TestModule): boolean {
  if (name.steps.length === 0) return !name.qualified && name.binding?.writes[0]?.node.type === 'function_definition';
  const cls = name.steps.length === 1 ? classes.selfOf(name) : undefined;
  return cls !== undefined && classes.member(cls, name.last)?.type === 'function_definition';
}

function fails(name: Name, module: TestModule): boolean {
  const { qualified, last, steps, binding } = name;
  if (qualified) return last === 'fail' && TEST_LIBRARY.test(qualified);
  const receiver = steps.at(-2) ?? binding?.name ?? '';
  return last === 'fail' && steps.length > 0 && CASE_NAME.test(receiver) && !isOwnFunction(name, module);
}

function failsImplicitly(call: Node, { qualified, last }: Name, script: Script): boolean {
  if (/^warnings\.(?:simplefilter|filterwarnings|catch_warnings)$/.test(qualified)) {
    return script.stringOf(script.argument(call, 0, 'action')) === 'error';
  }
  if (qualified === 'subprocess.run') return script.keyword(call, 'check')?.type === 'true';
  if (qualified === 'numpy.errstate') return /["']raise["']/.test(script.text(call));
  return last === 'raise_for_status' || qualified === 'sys.exit' || qualified === 'pytest.exit';
}

/** `Mock(side_effect=AssertionError)` is a throw of the test's own. */
function failsWhenCalled({ children: [name, value] }: Node, script: Script): boolean {
  return script.text(name) === 'side_effect' && !!value && script.calleeOf(value).qualified === 'AssertionError';
}

function isFailure(raise: Node, module: TestModule): boolean {
  const { script } = module;
  const error = raise.children[0] && script.calleeOf(raise.children[0]).last;
  if (isSkip(raise, script) || (raise.children[0] && isSkip(raise.children[0], script))) return false;
  if (error === 'AssertionError' || error === 'failureException' || error === undefined) return true;
  // The protocols of iterators, attributes and abstract methods.
  if (/^(?:NotImplementedError|Stop(?:Async)?Iteration)$/.test(error) && !module.isInTest(raise)) return false;
  return !catcherOf(raise, error, script);
}

/** What the runner enforces for a test: an expected failure, a compared image, a doctest. */
function runnerChecks({ script, marks, collection }: TestModule): Check[] {
  return collection.sites.flatMap(({ fn, runsIn }) => {
    const enforced = [...marks.on(fn), ...marks.around(runsIn[0])].find(({ name, node }) => {
      const isStrict = name === 'filterwarnings' && /^error/.test(script.stringOf(argumentsOf(node)[0]) ?? '');
      return CHECKING_MARK.test(name) || (isStrict && contains(decorated(fn), node));
    });
    if (enforced) return implicit(fn.children[0] as Node, enforced.name);
    const docstring = expressionOf(bodyOf(fn)[0]);
    const isDoctest = docstring?.type === 'string' && /^\s*>>> /m.test(script.text(docstring)) && !ownerOf(fn);
    return isDoctest ? implicit(docstring, 'doctest') : [];
  });
}

function implicit(node: Node, matcher: string): Check {
  return { node, matcher, claims: [], kind: 'implicit' };
}

function marker(node: Node, matcher: string): Check {
  return { ...implicit(node, matcher), isMarker: true };
}
