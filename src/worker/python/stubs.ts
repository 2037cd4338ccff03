/** How unittest.mock, pytest-mock and `monkeypatch` stub things. */
import { memoize } from '../../shared/collections.js';
import type { Origin, Role, Stubbing } from '../analysis/stubbing.js';
import { childOfType, type Node } from '../parse/tree.js';
import type { Script } from './file.js';
import { CREATES, injectorOf, mockFunctionOf } from './mocks.js';
import { assignedValue } from './scope.js';
import { argumentsOf, decoratorsOf, isFunction, ownerOf } from './syntax.js';
import type { TestModule } from './test-module.js';

const GIVES = /^(?:return_value|side_effect)$/;
const RECORD = /^(?:(?:call|await)_(?:args(?:_list)?|count)|mock_calls|method_calls|called)$/;
const SETTING = /^(?:spec|spec_set|name|autospec|instance|unsafe|return_value|side_effect)$/;
const BUILTIN =
  /^(?:len|str|repr|int|float|bool|bytes|list|dict|set|tuple|sorted|range|enumerate|zip|sum|min|max|any|all|isinstance|type|print|object|\w*(?:Error|Exception)|json|datetime|uuid|decimal|pytest|unittest\.mock|asyncio)(?:\.|$)/;

/** Undefined for a file that has no mocks. */
export function stubbingOf(module: TestModule): Stubbing | undefined {
  const { script } = module;
  if (!/mock|monkeypatch/i.test(script.source.text)) return undefined;
  return {
    setUpOf: (test) => setUpOf(test, module),
    roleOf: memoize((node: Node) => roleOf(node, module)),
    variableOf: (node) => {
      if (node.type !== 'identifier') return undefined;
      return script.text(node) === 'self' ? 'self' : (script.scopes.lookUp(node) ?? script.text(node));
    },
    originOf: (name) => originOf(name, module),
    bindingOf: (node) => {
      const [to, over] = node.children;
      if (to && node.type === 'for_in_clause') return { to, value: over };
      return to && node.type === 'assignment' ? { to, value: assignedValue(node) } : undefined;
    },
    partsOf: ({ type, children }) => {
      if (/^(?:class_definition|decorated_definition|augmented_assignment|delete_statement)$/.test(type))
        return 'unknown';
      // A comprehension's clauses come first.
      if (/_comprehension$|^generator_expression$/.test(type)) return [...children.slice(1), ...children.slice(0, 1)];
      return type === 'keyword_argument' ? children.slice(1) : type.includes('import') ? [] : children;
    },
    memberId: (owner, name) => idOf(`${owner}.${name}`),
  };
}

/** A package offers a class under several paths, and all lead to the one class. */
function idOf(dotted: string): string {
  return dotted.replace(/^(\w+)(?:\.[a-z_]\w*)+(?=\.[A-Z]\w*\.)/, '$1');
}

function setUpOf(test: Node, module: TestModule): Node[] {
  const { script, classes, fixtures } = module;
  const cls = ownerOf(test);
  const automatic = fixtures.all.filter(({ autouse, fn, name }) => autouse && fixtures.named(name, test).includes(fn));
  const hooks = cls ? ['setUp', 'asyncSetUp', 'setup_method'].flatMap((name) => classes.member(cls, name) ?? []) : [];
  const steps = new Set<Node>();
  const seen = new Set<Node>();
  const addWithFixtures = (fn: Node): void => {
    if (seen.has(fn)) return;
    seen.add(fn);
    for (const { name, parameter } of script.scopes.declaredIn(fn).values()) {
      if (parameter !== undefined) fixtures.named(name, fn).slice(0, 1).forEach(addWithFixtures);
    }
    if (fn !== test) steps.add(fn);
  };
  [...automatic.map(({ fn }) => fn), ...hooks.filter(isFunction), test].forEach(addWithFixtures);
  const patches = [...(cls ? decoratorsOf(cls) : []), ...decoratorsOf(test)].filter(
    (node) => roleOf(node, module)?.does === 'replace',
  );
  return [...steps, ...patches];
}

function originOf(name: Node, module: TestModule): Origin {
  const { script, fixtures } = module;
  if (script.text(name) === 'self') return { is: 'real', id: 'self' };
  const binding = script.scopes.lookUp(name);
  if (binding?.parameter !== undefined) {
    const patch = injectorOf(binding.scope, binding.parameter, script);
    if (patch) return { is: 'value', node: patch };
    const [fixture, another] = binding.scope.type === 'lambda' ? [] : fixtures.named(binding.name, binding.scope);
    const isLocal = ownerOf(binding.scope)?.type === 'function_definition';
    return fixture && !another && !isLocal ? { is: 'value', node: fixture, isResult: true } : { is: 'parameter' };
  }
  const { qualified } = script.nameOf(name);
  if (qualified) {
    const isBuiltin = BUILTIN.test(qualified) && (binding !== undefined || script.scopes.wildcards.length === 0);
    if (isBuiltin) return { is: 'builtin' };
    // A function that imports a name gets what the module holds at that moment.
    const at = binding && isFunction(binding.scope) ? qualified.lastIndexOf('.') : -1;
    const isFresh = at > 0 && importsAfterPatches(binding?.scope as Node, script.text(name), script);
    return isFresh
      ? { is: 'member', owner: qualified.slice(0, at), name: qualified.slice(at + 1) }
      : { is: 'real', id: qualified };
  }
  const value = script.valueOf(name);
  return value !== name && !ownerOf(value) && !/definition$/.test(value.type)
    ? { is: 'value', node: value }
    : { is: 'real', id: `${script.text(name)}@${binding?.scope.start}` };
}

function importsAfterPatches(fn: Node, name: string, script: Script): boolean {
  const body = script.text(childOfType(fn, 'block'));
  const at = body.search(new RegExp(`\\bimport\\b[^\\n]*\\b${name}\\b`));
  return at >= 0 && !/patch/.test(body.slice(at));
}

function roleOf(node: Node, module: TestModule): Role | undefined {
  const { script } = module;
  const [first, second] = node.children;
  if (!first) return undefined;
  if (node.type === 'attribute') return RECORD.test(script.text(second)) ? { does: 'record', mock: first } : undefined;
  if (node.type === 'assignment') {
    const [mock, name] = first.type === 'attribute' ? first.children : [];
    const value = assignedValue(node);
    if (!mock || !value || !GIVES.test(script.text(name))) return undefined;
    return { does: 'configure', mock, inputs: [value] };
  }
  if (node.type !== 'call') return undefined;
  const callee = script.calleeOf(node);
  const { last, binding, steps } = callee;
  const name = mockFunctionOf(callee);
  const isMonkeypatch = binding?.name === 'monkeypatch' && steps.length === 1;
  if (
    /^(?:stopall|resetall)$/.test(name) ||
    (isMonkeypatch && last === 'undo') ||
    (last === 'stop' && patcherOf(first, module))
  ) {
    return { does: 'restore' };
  }
  if (isMonkeypatch) return last === 'setattr' ? monkeypatchOf(node, script) : { does: 'nothing' };
  if (last === 'start') {
    const patcher = patcherOf(first, module);
    return patcher && patchOf(patcher, script);
  }
  if (/^patch(?:\.object)?$/.test(name)) {
    const isApplied =
      binding?.parameter !== undefined ||
      /^(?:decorator|as_pattern|with_item|tuple|parenthesized_expression)$/.test(node.parent?.type ?? '');
    return isApplied ? patchOf(node, script) : { does: 'nothing' };
  }
  if (name === 'patch.dict' || /^(?:reset_mock|addCleanup)$/.test(last)) return { does: 'nothing' };
  if (CREATES.test(name)) {
    if (script.keyword(node, 'wraps')) return undefined;
    const members = (second?.children ?? [])
      .filter(({ type, children }) => type === 'keyword_argument' && !SETTING.test(script.text(children[0])))
      .map(({ children }) => ({ key: script.text(children[0]), value: children[1] as Node }));
    return { does: 'make', members, inputs: inputsOf(node, script) };
  }
  const isClass = /^_?[A-Z]+[a-z]/.test(last) && !name;
  return isClass ? { does: 'construct', type: first, args: second?.children ?? [] } : undefined;
}

function inputsOf(call: Node, script: Script): Node[] {
  const input = script.keyword(call, 'side_effect') ?? script.keyword(call, 'return_value');
  return input ? [input] : [];
}

/** The `patch(…)` behind `patcher.start` or `patcher.stop`. */
function patcherOf(method: Node, { script, classes }: TestModule): Node | undefined {
  const receiver = method.type === 'attribute' ? method.children[0] : undefined;
  const name = receiver && script.nameOf(receiver);
  const cls = name?.steps.length === 1 ? classes.selfOf(name) : undefined;
  const [value, other] = cls ? classes.valuesOf(cls, name?.last ?? '') : receiver ? [script.valueOf(receiver)] : [];
  return value?.type === 'call' && !other && /^patch(?:\.object)?$/.test(mockFunctionOf(script.calleeOf(value)))
    ? value
    : undefined;
}

function patchOf(call: Node, script: Script): Role | undefined {
  const isOnObject = script.calleeOf(call).last === 'object';
  const target = targetOf(argumentsOf(call), isOnObject, script);
  const maker = script.text(script.keyword(call, 'new_callable'));
  if (!target || (maker && !/Mock$/.test(maker))) return undefined;
  const by = script.argument(call, isOnObject ? 2 : 1, 'new');
  const callsThrough = script.keyword(call, 'wraps') !== undefined;
  return {
    does: 'replace',
    by,
    callsThrough,
    isProperty: maker.endsWith('PropertyMock'),
    inputs: inputsOf(call, script),
    ...target,
  };
}

function monkeypatchOf(call: Node, script: Script): Role | undefined {
  const args = argumentsOf(call);
  const target = targetOf(args, args.length > 2, script);
  return target && { does: 'replace', inputs: [], by: args.at(-1), ...target };
}

function targetOf([first, second]: Node[], isOnObject: boolean, script: Script) {
  const text = script.stringOf(isOnObject ? second : first);
  if (!first || text === undefined) return undefined;
  const at = text.lastIndexOf('.');
  return isOnObject ? { owner: first, name: text } : { owner: text.slice(0, at), name: text.slice(at + 1) };
}
