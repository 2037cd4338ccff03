/** What fails a test without being written as an assertion. */
import type { Node } from '../parse/tree.js';
import { type AssertionCall, meaningOf } from './dialects.js';
import type { Script } from './file.js';
import { catcherOf } from './handlers.js';
import { isSkip } from './skips.js';
import { argumentsOf, bodyOf, expressionOf, ownerOf, ownNodes, SEQUENCES } from './syntax.js';
import type { TestModule } from './test-module.js';
import { findWaits } from './waits.js';

/** Marks by which a plugin or the runner judges the outcome. pytest-bdd's `scenario` runs steps that assert. */
const CHECKING_MARK =
  /^(?:xfail|expectedFailure\w*|raises|scenario|(?:mpl_)?image_compar\w+|array_compare|limit_memory|limit_leaks)$/;

/** Fixtures that fail the test when the code starts another process, or makes another request, than the one described. */
const STRICT_FAKE =
  /^(?:(?:fp|fake_process)\.register(?:_subprocess)?|httpx_mock\.add_\w+|httpserver\.expect_\w+|respx_mock\.(?:get|post|put|patch|delete|route))$/;

export function findImplicitChecks(module: TestModule): AssertionCall[] {
  const { script } = module;
  const strictCalls = script.nodes('call').filter((call) => isStrict(call, script));
  const traps = [...script.nodes('keyword_argument'), ...script.nodes('assignment')].filter((node) =>
    setsTrap(node, script),
  );
  const throws = script.nodes('raise_statement').filter((raise) => isFailure(raise, module));
  return [
    ...strictCalls.map((call) => implicit(call, script.calleeOf(call).last)),
    ...traps.map((trap) => implicit(trap, 'side_effect')),
    ...throws.map((raise) => marker(raise, 'raise')),
    ...findWaits(module).map((wait) => implicit(wait, wait.type === 'call' ? script.calleeOf(wait).last : 'await')),
    ...runnerChecks(module),
  ];
}

/** A call whose purpose is to turn some outcome into an error. */
function isStrict(call: Node, script: Script): boolean {
  const { qualified, last, binding, steps } = script.calleeOf(call);
  if (binding?.parameter !== undefined && STRICT_FAKE.test([binding.name, ...steps].join('.'))) return true;
  if (/^warnings\.(?:simplefilter|filterwarnings|catch_warnings)$/.test(qualified)) {
    return script.stringOf(script.argument(call, 0, 'action')) === 'error';
  }
  if (qualified === 'subprocess.run') return script.keyword(call, 'check')?.type === 'true';
  // It fails on leaving its `with` if a request that was set up was not made.
  if (qualified === 'responses.RequestsMock')
    return script.keyword(call, 'assert_all_requests_are_fired')?.type !== 'false';
  if (qualified === 'numpy.errstate') return /["']raise["']/.test(script.text(call));
  return last === 'raise_for_status' || qualified === 'sys.exit' || qualified === 'pytest.exit';
}

/** `Mock(side_effect=AssertionError)` is a throw of the test's own. */
function setsTrap({ children: [name, value] }: Node, script: Script): boolean {
  return /\bside_effect$/.test(script.text(name)) && !!value && script.calleeOf(value).qualified === 'AssertionError';
}

function isFailure(raise: Node, module: TestModule): boolean {
  const { script } = module;
  const error = raise.children[0] && script.calleeOf(raise.children[0]).last;
  if (isSkip(raise, script) || (raise.children[0] && isSkip(raise.children[0], script))) return false;
  if (error === 'AssertionError' || error === 'failureException' || error === undefined) return true;
  // These belong to the protocols of abstract methods and iterators.
  if (/^(?:NotImplementedError|Stop(?:Async)?Iteration)$/.test(error) && !module.isInTest(raise)) return false;
  return !catcherOf(raise, error, script);
}

/** What the runner enforces for a test: an expected failure, a compared image, a doctest. */
function runnerChecks({ script, marks, collection }: TestModule): AssertionCall[] {
  return collection.sites.flatMap(({ fn, runsIn }) => {
    const enforced = [...marks.on(fn), ...marks.around(runsIn[0])].find(({ name, node }) => {
      const isError = (filter: Node): boolean => /^error/.test(script.stringOf(filter) ?? '');
      return CHECKING_MARK.test(name) || (name === 'filterwarnings' && argumentsOf(node).some(isError));
    });
    if (enforced) return implicit(fn.children[0] as Node, enforced.name);
    // nose runs each function that a test yields.
    const [yielded] = ownNodes(fn, ({ type }) => type === 'yield').flatMap(({ children }) => children);
    const [callee] = yielded && SEQUENCES.has(yielded.type) ? yielded.children : [];
    if (callee && meaningOf(script.nameOf(callee).last)) return implicit(callee, script.nameOf(callee).last);
    const docstring = expressionOf(bodyOf(fn)[0]);
    const isDoctest =
      docstring?.type === 'string' && /^\s*(?:>>>|In \[\d+\]:) /m.test(script.text(docstring)) && !ownerOf(fn);
    return isDoctest ? implicit(docstring, 'doctest') : [];
  });
}

export function implicit(node: Node, matcher: string): AssertionCall {
  return { node, matcher, claims: [], kind: 'implicit' };
}

export function marker(node: Node, matcher: string): AssertionCall {
  return { ...implicit(node, matcher), isMarker: true };
}
