import { contains } from '../../shared/ranges.js';
import { ancestor, type Node, unwrap } from '../parse/tree.js';
import type { Script } from './file.js';
import { isFunction, managersOf } from './syntax.js';

export function handlersOf(statement: Node): Node[] {
  return statement.children.filter(({ type }) => type === 'except_clause');
}

/** The last names of the classes that an `except` clause catches. */
export function caughtBy(handler: Node, script: Script): string[] {
  const [first] = handler.children;
  if (!first || first.type === 'block') return ['BaseException'];
  const caught = script.valueOf(first.type === 'as_pattern' ? (first.children[0] as Node) : first);
  return (caught.type === 'tuple' ? caught.children : [caught]).map((each) => script.nameOf(unwrap(each)).last);
}

export function catches(caught: string[], error: string): boolean {
  return caught.some((name) => name === error || name === 'Exception' || name === 'BaseException');
}

/** The handler of the same function that takes an error of this class from `node`. */
export function catcherOf(node: Node, error: string, script: Script): Node | undefined {
  for (let above = node.parent; above && !isFunction(above); above = above.parent) {
    if (above.type !== 'try_statement' || !contains(above.children[0] as Node, node)) continue;
    const handler = handlersOf(above).find((each) => catches(caughtBy(each, script), error));
    if (handler) return handler;
  }
  return undefined;
}

/** A soft assertion, a subtest or a clean-up: what fails in it goes to the runner, and is not raised to the code around it. */
export function recordsFailure(node: Node, script: Script): boolean {
  if (node.type === 'with_statement') {
    return managersOf(node).some(
      (manager) => isSoft(manager, script) || /subtests?(?:\.test)?$/i.test(calleeText(manager, script)),
    );
  }
  if (node.type !== 'call') return false;
  return isSoft(node, script) || /^(?:expectThat|add(?:Async)?Cleanup|addfinalizer)$/.test(script.calleeOf(node).last);
}

/** Whether a check fails its test although the function that holds it is called under `except Exception`. */
export function escapesCaller(check: Node, script: Script): boolean {
  const records = (node: Node): boolean => recordsFailure(node, script);
  return script.called(check).startsWith('pytest.') || records(check) || ancestor(check, records) !== undefined;
}

/** pytest-check, as an import or a fixture, pytest-assume and delayed-assert. */
export function isSoft(node: Node, script: Script): boolean {
  const { qualified, binding, steps } = script.calleeOf(node);
  const isCheckFixture = binding?.name === 'check' && binding.parameter !== undefined;
  if (isCheckFixture) return steps.length === 1 || node.type === 'identifier';
  return /^pytest_(?:check|assume)\.|^pytest\.assume$|^delayed_assert\.(?:\w+\.)?expect$/.test(qualified);
}

function calleeText(node: Node, script: Script): string {
  return script.text(node.type === 'call' ? node.children[0] : node);
}
