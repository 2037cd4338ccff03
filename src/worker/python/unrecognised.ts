/** Tests that some runner finds, in a form that cannot be read as a function with a test's name. */
import type { Unrecognised } from '../../shared/facts.js';
import type { Range } from '../../shared/ranges.js';
import { childOfType, find, type Node } from '../parse/tree.js';
import type { Script } from './file.js';
import { assignedValue } from './scope.js';
import { argumentsOf, callOf, decoratorsOf, isFunction, managersOf, ownerOf, resultsOf } from './syntax.js';
import type { TestModule } from './test-module.js';
import { isStatic } from './tests.js';

const TEST_DECORATOR = /^(?:test|it|spec|should|fact|test_?case)$/;
const TEST_BLOCK = /^f?(?:it|description|describe)$/;
/** `f"test_{name}"`, `"test_%s" % name`, `"test_" + name` and the like. */
const COMPUTED_NAME = /^\w{0,2}["'][tT]est(?!ing|ed)/;

export function findUnrecognised(module: TestModule): Unrecognised[] {
  const { script } = module;
  const found = [
    ...script.nodes('function_definition').map((fn) => registeredBy(fn, module)),
    ...script.nodes('class_definition').map((cls) => (isMadeByFactory(cls, module) ? cls.children[0] : undefined)),
    ...script.nodes('with_statement').map((statement) => specBlockOf(statement, script)),
    ...script.nodes('call').filter((call) => makesTests(call, module)),
    ...script.nodes('assignment').map((node) => (attachesTest(node, module) ? node.children[0] : undefined)),
  ];
  return found
    .filter((range) => range !== undefined)
    .sort((a, b) => a.start - b.start)
    .map((range) => ({ line: script.source.lineAt(range.start), what: `\`${script.source.quote(range)}\`` }));
}

/** ward's `@test("…")`, pytest-describe's `describe_cart`, and the `it_…` of a runner whose settings are not known. */
function registeredBy(fn: Node, module: TestModule): Range | undefined {
  const { script, collection } = module;
  const owner = ownerOf(fn);
  if (module.isTest(fn) || (owner && !isStatic(owner))) return undefined;
  const decorator = decoratorsOf(fn).find((each) => {
    const { last, qualified } = script.calleeOf(each);
    return TEST_DECORATOR.test(last) && !qualified.startsWith('pytest.');
  });
  // Jinja's `@env.test` and the like register a function that answers.
  if (decorator && resultsOf(fn).length === 0) return decorator;

  const name = script.titleOf(fn);
  const body = childOfType(fn, 'block') ?? fn;
  if (!/^(?:describe|it|should)_/.test(name) || script.isUsed(fn) || decoratorsOf(fn).length > 0) return undefined;
  const isSuite = name.startsWith('describe_') && !owner && find(body, isFunction) && resultsOf(fn).length === 0;
  const isAlone = collection.byPytest && !collection.isConfigured && collection.sites.length === 0;
  return isSuite || (isAlone && find(body, ({ type }) => type === 'assert_statement')) ? fn.children[0] : undefined;
}

/** A class with tests that a function returns, when the module calls that function. */
function isMadeByFactory(cls: Node, { script }: TestModule): boolean {
  const factory = ownerOf(cls);
  if (factory?.type !== 'function_definition' || ownerOf(factory)) return false;
  const hasTests = [...script.scopes.declaredIn(cls).values()].some(
    ({ name, writes }) => name.startsWith('test_') && writes.some(({ node }) => isFunction(node)),
  );
  const binding = hasTests ? script.scopes.lookUp(factory.children[0] as Node) : undefined;
  const isCalled = binding !== undefined && script.usesOf(binding).some((use) => callOf(use) && !ownerOf(use));
  return isCalled && resultsOf(factory).some((result) => script.valueOf(result) === cls);
}

/** mamba's `with it("…"):`, outside any function. */
function specBlockOf(statement: Node, script: Script): Range | undefined {
  if (ownerOf(statement)) return undefined;
  return managersOf(statement).find((each) => each.type === 'call' && TEST_BLOCK.test(script.calleeOf(each).last));
}

function makesTests(call: Node, module: TestModule): boolean {
  const { script } = module;
  const { qualified } = script.calleeOf(call);
  const [, name, value] = argumentsOf(call);
  if (qualified === 'setattr') return isTestName(name, script) && isCode(value, script) && runsOnImport(call, module);
  return /^pytest_bdd\.scenarios$|^unittest\.FunctionTestCase$/.test(qualified) && runsOnImport(call, module);
}

/** `globals()[name] = test`, a metaclass's `attrs[name] = test`, `Cart.test_total = test` and `test_total = make(…)`. */
function attachesTest(assignment: Node, module: TestModule): boolean {
  const { script, collection } = module;
  const [target] = assignment.children;
  const value = assignedValue(assignment);
  if (!target || !value) return false;
  const owner = ownerOf(assignment);
  if (target.type === 'subscript') {
    const [holder, key] = target.children as [Node, Node | undefined];
    const isNamespace = /^(?:globals|locals|vars)$/.test(script.called(holder));
    const isInMetaclass = owner !== undefined && script.titleOf(owner) === '__new__';
    if (!(isNamespace || isInMetaclass) || !runsOnImport(assignment, module)) return false;
    const isClass = script.called(script.valueOf(value)) === 'type';
    return isTestName(key, script) && (isClass || isCode(value, script));
  }
  if (owner && !isStatic(owner)) return false;
  if (!/^test(?:_|[A-Z])/.test(script.nameOf(target).last) || script.nameOf(target).steps.length > 1) return false;
  const isCollected = owner
    ? collection.whenRun(owner) === 'named' || collection.isTestCase(owner)
    : collection.byPytest;
  const isAlias = module.isTest(script.valueOf(value));
  return isCollected && !isAlias && isFunctionValue(value, script);
}

/** Not in a test, a hook or a fixture, which run when the runner has finished looking. */
function runsOnImport(node: Node, module: TestModule): boolean {
  const { script } = module;
  for (let owner = ownerOf(node); owner; owner = ownerOf(owner)) {
    const isHook = /^(?:set_?up|tear_?down)/i.test(script.titleOf(owner));
    if (module.isTest(owner) || isHook || script.decorator(owner, /fixture$/)) return false;
  }
  return true;
}

function isTestName(name: Node | undefined, script: Script): boolean {
  if (!name) return false;
  const writes = name.type === 'identifier' ? (script.scopes.lookUp(name)?.writes ?? []) : [];
  const values = [name, ...writes.filter(({ exact }) => exact).map(({ node }) => node)];
  return values.some((value) => COMPUTED_NAME.test(script.text(value)));
}

/** Anything but plain data. */
function isCode(value: Node | undefined, script: Script): boolean {
  return value !== undefined && /^(?:call|lambda|identifier|function_definition)$/.test(script.valueOf(value).type);
}

/** A function, or a call of what makes one. `test_client = Client()` is none. */
function isFunctionValue(value: Node, script: Script): boolean {
  const node = script.valueOf(value);
  if (node.type !== 'call') return isFunction(node);
  const { qualified, last } = script.calleeOf(node);
  if (/^functools\.partial(?:method)?$/.test(qualified)) return true;
  const factory = script.valueOf(node.children[0] as Node);
  if (!isFunction(factory)) return /^_?(?:make|create|build|gen(?:erate)?)_(?:\w+_)?test$/.test(last);
  return resultsOf(factory).some((result) => isFunction(script.valueOf(result)));
}
