/** How Jest, Vitest, Bun, Jasmine, sinon and node:test stub things. */
import { memoize } from '../../shared/collections.js';
import { contains } from '../../shared/ranges.js';
import type { Entry, Origin, Role, Stubbing } from '../analysis/stubbing.js';
import type { Node } from '../parse/tree.js';
import { type Call, isName, type Script } from './file.js';
import { runnerOf } from './libraries.js';
import { mockKindOf } from './mocks.js';
import { argumentsOf, initialiserOf, isClass, isFunction, keyOf, unwrap } from './syntax.js';
import type { Site } from './tests.js';

const CONFIGURES = /^mock(?:(?:Return|Resolved|Rejected)Value|Implementation)(Once)?$/;
const SINON_CONFIGURES = /^(?:returns|resolves|rejects|throws|callsFake)$/;
const JASMINE_CONFIGURES = /^(?:returnValues?|resolveTo|rejectWith|throwError|callFake|stub)$/;
const RESTORES =
  /^(?:mockRestore|mockReset|(?:restore|reset)AllMocks|restore(?:All)?|callThrough\w*|unstubAllGlobals|(?:doU|u)nmock|resetModules|mockReturnThis)$/;
const HARMLESS = /^(?:mockClear|clearAllMocks|mockName|resetHistory|useFakeTimers|useRealTimers)$/;
const RECORD = /^(?:mock|calls|called\w*|callCount|notCalled|args|(?:first|last)Call|getCalls?)$/;
const BUILTIN =
  /^(?:JSON|Object|Array|Math|Date|Promise|String|Number|Boolean|BigInt|Symbol|RegExp|\w*Error|Map|Set|Buffer|Uint8Array|Response|Headers|URL|console|expect|jasmine|parseInt|parseFloat|NaN|Infinity|undefined)$/;
const GLOBAL = 'globalThis';

/** Undefined for a file that has no mocks. */
export function stubbingOf(script: Script, sites: Site[]): Stubbing | undefined {
  if (!script.calls.some((call) => mockKindOf(call) || CONFIGURES.test(call.name) || call.name === 'stubGlobal'))
    return undefined;
  const hooks = sites.flatMap(({ kind, call, body }) =>
    kind === 'setup' && body && /^(?:beforeEach|setup)$/.test(call.name)
      ? { body, suite: call.node.parent?.parent ?? script.root }
      : [],
  );
  // Outer hooks run first, wherever they stand.
  hooks.sort((a, b) => a.suite.start - b.suite.start);
  // A fake that is given once for the whole file or suite is not followed, and may be the real function.
  const followed = [
    ...hooks.map(({ body }) => body),
    ...sites.flatMap(({ kind, body }) => (kind === 'test' && body) || []),
  ];
  const reimplemented = new Set(
    script.calls
      .filter(({ name, node }) => name === 'mockImplementation' && !followed.some((body) => contains(body, node)))
      .flatMap(({ node }) => script.text(node.children[0]?.children[0]).match(/[\w$]+/g) ?? []),
  );
  const modules = mockedModulesOf(script);
  const usesSinon = script.calls.some(
    ({ callee }) => callee.module === 'sinon' || (callee.from === 'global' && callee.written === 'sinon'),
  );
  return {
    setUpOf: (test) => hooks.filter(({ suite }) => contains(suite, test)).map(({ body }) => body),
    roleOf: memoize((node: Node) => roleOf(node, script, usesSinon)),
    variableOf: (node) => {
      if (node.type === 'this') return 'this';
      if (!isName(node) && node.type !== 'shorthand_property_identifier_pattern') return undefined;
      return script.scopes.lookUp(node) ?? script.text(node);
    },
    originOf: (name) => originOf(name, modules, script),
    bindingOf: (node) => {
      const [to, value] = node.children;
      if (to && node.type === 'variable_declarator') return { to, value: initialiserOf(node) };
      return to && node.type === 'assignment_expression' ? { to: unwrap(to), value } : undefined;
    },
    entriesOf: (node) => (node.type === 'object' ? entriesOf(node, script) : undefined),
    partsOf: (node) => {
      if (node.type.startsWith('jsx_') || isClass(node) || node.type === 'augmented_assignment_expression')
        return 'unknown';
      return unwrap(node) === node ? node.children : [unwrap(node)];
    },
    isIntercepted: (call) => !reimplemented.has(script.call(call).name),
    prototypeOf: (classId) => `${classId}.prototype`,
  };
}

function entriesOf(object: Node, script: Script): Entry[] {
  return object.children.map((member) => ({
    key:
      member.type === 'spread_element' || member.children[0]?.type === 'computed_property_name'
        ? undefined
        : keyOf(member, script.source),
    value: member.type === 'pair' ? (member.children.at(-1) as Node) : member,
  }));
}

/** The modules that are mocked for the whole file, each with its factory if it has one. */
function mockedModulesOf(script: Script): Map<string, Node | undefined> {
  const modules = new Map<string, Node | undefined>();
  if (script.calls.some(({ name }) => /^(?:doU|u)nmock$|^dontMock$/.test(name))) return modules;
  for (const call of script.calls) {
    if (call.name !== 'mock' || call.node.parent?.parent !== script.root || mockKindOf(call) !== 'module') continue;
    const [first, second] = call.args;
    const specifier = first && (script.stringOf(first) ?? script.loadedModule(first));
    // `{ spy: true }` keeps the real code.
    if (specifier && (!second || isFunction(second))) modules.set(specifier, second);
  }
  return modules;
}

function originOf(name: Node, modules: Map<string, Node | undefined>, script: Script): Origin {
  const text = script.text(name);
  if (name.type === 'this') return { is: 'real', id: 'self' };
  const binding = script.scopes.lookUp(name);
  if (!binding) {
    if (/^(?:globalThis|global|window)$/.test(text)) return { is: 'real', id: GLOBAL };
    return BUILTIN.test(text) ? { is: 'builtin' } : { is: 'member', owner: GLOBAL, name: text };
  }
  if (binding.kind === 'parameter') return { is: 'parameter' };
  const { from, specifier, path, calls, isDefault } = script.nameOf(name);
  if (from === 'import' && calls.length === 0) {
    if (runnerOf(specifier) && path[0] === 'expect') return { is: 'builtin' };
    const factory = modules.get(specifier);
    if (!modules.has(specifier)) return { is: 'real', id: [specifier, ...path].join('.') };
    return { is: 'mocked-module', id: specifier, path: isDefault ? ['default', ...path] : path, factory };
  }
  const [value, other] = binding.values;
  const isInitialiser = value?.node.parent?.type === 'variable_declarator' && !other && value.path.length === 0;
  return isInitialiser ? { is: 'value', node: value.node } : { is: 'real', id: `${text}@${binding.scope.start}` };
}

function roleOf(node: Node, script: Script, usesSinon: boolean): Role | undefined {
  const [first, second] = node.children;
  if (!first) return undefined;
  if (node.type === 'new_expression') return { does: 'construct', type: first, args: argumentsOf(node) };
  if (node.type === 'member_expression') {
    const name = script.text(second);
    if (name === 'and') return { does: 'alias', of: first };
    const isRecord = name === 'mock' || ((usesSinon || name === 'calls') && RECORD.test(name));
    return isRecord ? { does: 'record', mock: first } : undefined;
  }
  if (node.type !== 'call_expression') return undefined;
  const call = script.call(node);
  const { args } = call;
  const receiver = first.type === 'member_expression' ? first.children[0] : undefined;
  const name = receiver ? script.text(first.children.at(-1)) : call.name;
  if (RESTORES.test(name)) return { does: 'restore' };
  if (HARMLESS.test(name)) return { does: 'nothing' };
  const isOfRunner = /^(?:vi|vitest|jest|rs)$/.test(script.text(receiver));
  if (isOfRunner && name === 'mocked' && args[0]) return { does: 'alias', of: args[0] };
  if (isOfRunner && name === 'hoisted' && args[0]) return { does: 'result', of: args[0] };
  if (isOfRunner && name === 'stubGlobal') {
    return { does: 'replace', owner: GLOBAL, name: script.stringOf(args[0]) ?? '', inputs: [], by: args[1] };
  }
  if (receiver) {
    const isJasmine = /\.and$/.test(script.text(receiver)) && JASMINE_CONFIGURES.test(name);
    if (CONFIGURES.test(name) || isJasmine || (usesSinon && SINON_CONFIGURES.test(name))) {
      // node:test configures a mock through its record.
      const mock = /\.mock$/.test(script.text(receiver)) ? (receiver.children[0] ?? receiver) : receiver;
      return { does: 'configure', mock, inputs: args, once: name.endsWith('Once') };
    }
    if (usesSinon && /^(?:withArgs|on(?:First|Second|Third)?Call)$/.test(name)) return { does: 'alias', of: receiver };
    if (usesSinon && RECORD.test(name) && name !== 'mock') return { does: 'record', mock: receiver, inputs: args };
  }
  return mockKindOf(call) === 'stub' ? creationOf(call, script) : undefined;
}

function creationOf({ name, args, callee }: Call, script: Script): Role | undefined {
  const [owner, key, third] = args;
  const member = script.stringOf(key);
  if (/^create/.test(name)) return { does: 'make', inputs: name === 'createSpy' ? args.slice(1) : [] };
  if (/^(?:spyOn|stub|spy|method|getter)$/.test(name) && owner && key) {
    const isProperty = name === 'getter' || script.stringOf(third) === 'get';
    const inputs = third && name !== 'spyOn' ? [third] : [];
    // Jasmine's global `spyOn` stubs, and the others watch.
    const stubs =
      name === 'stub' ||
      (name === 'spyOn' && callee.from === 'global' && callee.written === 'spyOn') ||
      inputs.length > 0;
    return member === undefined
      ? undefined
      : { does: 'replace', owner, name: member, inputs, isProperty, callsThrough: !stubs };
  }
  const isOfObject = /^(?:stub|mock)$/.test(name) && owner && !isFunction(owner);
  return isOfObject ? undefined : { does: 'make', inputs: args.slice(0, 1) };
}
