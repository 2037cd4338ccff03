import type { Assertion, Mock } from '../../shared/facts.js';
import type { Claim } from '../analysis/checks.js';
import type { Node } from '../parse/tree.js';
import type { Name, Script } from './file.js';
import { argumentsOf, decoratorsOf, ownerOf, resultsOf, withoutAwait } from './syntax.js';
import type { TestModule } from './test-module.js';

const MOCKER = /^(?:(?:class|module|package|session)_)?mocker$/;
export const CREATES =
  /^(?:(?:NonCallable)?(?:Magic)?Mock|(?:Async|Property|Coroutine|Threading)Mock|create_autospec|mock_open|(?:async_)?stub)$/;
const PATCHES = /^patch(?:\.(?:object|multiple))?$/;
const RECORD = /^(?:(?:call|await)_args(?:_list)?|mock_calls|method_calls)$/;
/** Names that fall to a mock as it answers to any, though they look like its assertions. */
export const INVENTED =
  /^(?:(?:called|awaited)_(?:once|with|once_with)|not_(?:called|awaited)|any_(?:call|await)|has_(?:calls|awaits)|(?:was|is)_called\w*)$/;
const MAX_STEPS = 8;

export function findMocks(script: Script): Mock[] {
  return script.nodes('call').flatMap((call) => {
    const kind = mockKindOf(call, script);
    return kind ? [{ kind, start: call.start, line: script.source.lineAt(call.start) }] : [];
  });
}

/**
 * A patch is a `stub` though it works behind the subject's back: it replaces one attribute for one test, as a spy
 * does. Only an entry of `sys.modules`, or a patch that a whole class wears, weighs like a mocked module.
 */
function mockKindOf(call: Node, script: Script): Mock['kind'] | undefined {
  const callee = script.calleeOf(call);
  const name = mockFunctionOf(callee);
  const isMonkeypatch = callee.binding?.name === 'monkeypatch' && callee.steps.length === 1;
  if (name === 'patch.dict' || (isMonkeypatch && callee.last === 'setitem')) {
    return script.text(argumentsOf(call)[0]).includes('sys.modules') ? 'module' : undefined;
  }
  const wearer = call.parent?.type === 'decorator' ? call.parent.parent?.children.at(-1) : undefined;
  if (PATCHES.test(name)) return wearer?.type === 'class_definition' ? 'module' : 'stub';
  return CREATES.test(name) || name === 'spy' || (isMonkeypatch && callee.last === 'setattr') ? 'stub' : undefined;
}

/** The part of a name after `unittest.mock` or pytest-mock's fixture, or else nothing. */
export function mockFunctionOf({ qualified, binding, steps }: Name): string {
  if (binding?.parameter !== undefined && MOCKER.test(binding.name)) return steps.join('.');
  return qualified.startsWith('unittest.mock.') ? qualified.slice('unittest.mock.'.length) : '';
}

/** Whether an expression is a mock, or anything that is read from one. */
export function isMock(expression: Node, module: TestModule, depth = 0): boolean {
  const { script, classes, fixtures } = module;
  const name = script.nameOf(expression);
  const [maker = '', ...rest] = mockFunctionOf(name).split('.()');
  if (rest.length > 0) return CREATES.test(maker) || PATCHES.test(maker);
  const { binding, steps } = name;
  if (!binding || depth > MAX_STEPS) return false;
  const cls = classes.selfOf(name);
  let values = cls ? classes.valuesOf(cls, steps[0] ?? '') : binding.writes.map(({ node }) => node);
  if (!cls && binding.parameter !== undefined) {
    if (injectorOf(binding.scope, binding.parameter, script)) return true;
    values = fixtures.named(binding.name, binding.scope).flatMap(resultsOf);
  }
  return values.length > 0 && values.every((value) => isMock(value, module, depth + 1));
}

/** Each `@patch` without a replacement hands its mock to the next parameter, from the lowest up. */
export function injectorOf(fn: Node, position: number, script: Script): Node | undefined {
  const injected = decoratorsOf(fn).filter((decorator) => {
    const name = mockFunctionOf(script.calleeOf(decorator));
    const replacement = script.argument(decorator, name === 'patch' ? 1 : 2, 'new');
    return (name === 'patch' || name === 'patch.object') && !replacement;
  });
  return injected.reverse()[position - (ownerOf(fn)?.type === 'class_definition' ? 1 : 0)];
}

/** How a claim looks at what a mock recorded, if it does. */
export function callCheckOf({ operator, negated, left, right }: Claim, script: Script): Assertion['call'] {
  const record = recordIn(left, script) ?? (right && recordIn(right, script));
  if (!record) return undefined;
  const isTrue = operator === 'truth' || operator === 'null' || right?.type === 'true';
  if (isTrue && negated === (operator === 'null') && !/\[\]|args$/.test(record)) return 'bare';
  return /^(?:called|\w+_count|len)$/.test(record) || isTrue ? 'counted' : 'with';
}

/** The attribute of a mock's record that a value comes from; `len` for the length of any. */
function recordIn(expression: Node, script: Script, depth = 0): string | undefined {
  const node = withoutAwait(expression);
  if (depth > MAX_STEPS) return undefined;
  const inFirst = (nodes: Node[]) => nodes.map((each) => recordIn(each, script, depth + 1)).find(Boolean);
  if (script.called(node) === 'len') return inFirst(argumentsOf(node)) && 'len';
  if (/^(?:str|list|set|sorted|any|all|isinstance)$/.test(script.called(node)))
    return inFirst(argumentsOf(node).slice(0, 1));
  if (/_comprehension$|^generator_expression$/.test(node.type))
    return inFirst(node.children[1]?.children.slice(1) ?? []) && '[]';

  const { steps, binding } = script.nameOf(node);
  const record = steps.find((step) => RECORD.test(step));
  if (record) return steps.at(-1) === record ? record : '[]';
  // Elsewhere these are plain state, as in Twisted's `deferred.called`.
  const last = steps.at(-1) ?? '';
  if (/^(?:called|(?:call|await)_count)$/.test(last)) return script.source.mentions(/mock/i) ? last : undefined;
  const [write, another] = binding?.writes ?? [];
  const held = write && !another ? inFirst([write.node]) : undefined;
  return held && (steps.length > 0 || !write?.exact ? '[]' : held);
}
