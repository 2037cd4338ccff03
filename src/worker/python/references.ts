/** Records what test-side code leads to: by a name, through `self`, or by asking pytest for a fixture. */
import type { TargetId } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import type { Node } from '../parse/tree.js';
import type { ModuleSummary } from './definitions.js';
import { argumentsOf, attributeOf, callOf, decorated, ownerOf, parametersOf } from './syntax.js';
import type { TestModule } from './test-module.js';
import { isStatic, type Site } from './tests.js';

const DUNDER = /^__\w+__$/;

export class References {
  readonly #module: TestModule;
  readonly #summary: ModuleSummary;

  constructor(module: TestModule, summary: ModuleSummary) {
    this.#module = module;
    this.#summary = summary;
  }

  /** `understood` holds the callees of the assertions, which lead nowhere. */
  record(understood: Set<Node | undefined>): void {
    const { script, fixtures, collection } = this.#module;
    for (const { fn, name } of fixtures.all) this.#summary.define(fn, name);
    for (const fn of script.nodes('function_definition')) {
      if (ownerOf(fn)?.type === 'class_definition' && !DUNDER.test(script.titleOf(fn))) this.#define(fn);
    }
    for (const identifier of script.reads) this.#recordName(identifier, understood);
    for (const attribute of script.nodes('attribute')) if (!understood.has(attribute)) this.#recordAttribute(attribute);
    for (const call of script.nodes('call')) this.#recordLookUp(call);
    for (const { fn } of [...collection.sites, ...fixtures.all]) this.#recordParameters(fn);
    for (const site of collection.sites) this.#recordSetUp(site);
    for (const cls of script.nodes('class_definition').filter(isStatic)) this.#recordClass(cls);
  }

  #define(definition: Node): TargetId {
    return this.#summary.define(definition, this.#module.script.titleOf(definition));
  }

  #use({ start }: Node, targets: TargetId[], called = false): void {
    for (const target of targets) this.#summary.symbols.use(start, target, called);
  }

  #method(name: string): TargetId {
    return this.#summary.symbols.target({ kind: 'method', name });
  }

  #recordName(identifier: Node, understood: Set<Node | undefined>): void {
    const { script } = this.#module;
    const binding = script.scopes.lookUp(identifier);
    let chain = identifier;
    while (binding?.imports.length && attributeOf(chain)) chain = chain.parent as Node;
    if (understood.has(chain)) return;
    const called = isCalled(chain);
    if (binding?.parameter !== undefined && called) this.#useFixture(identifier, binding.name, binding.scope, true);
    if (!binding) {
      const isWorthIt = called || script.scopes.wildcards.length > 0;
      if (isWorthIt) this.#use(identifier, this.#summary.unboundTargets(script.text(identifier)), called);
      return;
    }
    this.#use(identifier, this.#summary.importTargets(script.nameOf(chain)), called);
    // A test's own variable has its value inside the test. Elsewhere it may leave its function, as `self.x = x`.
    const isOwn = this.#module.isTest(binding.scope) && ownerOf(identifier) === binding.scope;
    if (called || !isOwn) this.#use(identifier, this.#summary.localTargets(binding), called);
  }

  #recordAttribute(attribute: Node): void {
    const { script, classes } = this.#module;
    const [receiver, property] = attribute.children;
    const isAssigned = attribute.parent?.type === 'assignment' && attribute.parent.children[0] === attribute;
    if (!receiver || !property || isAssigned) return;
    const name = script.text(property);
    const called = isCalled(attribute);
    const from = script.nameOf(receiver);
    const cls = from.steps.length === 0 ? classes.selfOf(from) : undefined;
    const own = (cls ? classes.valuesOf(cls, name) : []).map((value) => this.#summary.define(value, name));
    const mayRun = called || cls !== undefined || /argument/.test(attribute.parent?.type ?? '');
    if (mayRun) this.#use(property, own.length > 0 ? own : [this.#method(name)], called);
  }

  /** `request.getfixturevalue("name")` and `getattr(self, name)`. */
  #recordLookUp(call: Node): void {
    const { script, classes } = this.#module;
    const [first, member] = argumentsOf(call);
    const owner = ownerOf(call);
    if (!first || !owner) return;
    if (member && isCalled(call) && script.called(call) === 'getattr') {
      this.#use(member, [this.#method(script.stringOf(member) ?? script.text(member))], true);
    }
    if (script.calleeOf(call).last === 'getfixturevalue') this.#useFixture(call, script.stringOf(first), owner);
    const cls =
      script.called(call) === 'getattr' && first.type === 'identifier' && classes.selfOf(script.nameOf(first));
    if (!cls) return;
    const members = classes.lineageOf(cls).flatMap((each) => [...script.scopes.declaredIn(each).values()]);
    const helpers = members.filter(({ name }) => !/^(?:test|setUp|__)/.test(name));
    for (const helper of helpers) this.#use(call, this.#summary.localTargets(helper));
  }

  #recordParameters(fn: Node): void {
    const { script, marks } = this.#module;
    const tables = marks.on(fn).filter(({ name, node }) => name === 'parametrize' && !script.keyword(node, 'indirect'));
    const given = tables.flatMap(({ node }) => script.text(argumentsOf(node)[0]).match(/\w+/g) ?? []);
    for (const parameter of parametersOf(fn)) {
      const name = script.text(parameter);
      if (name !== 'self' && !given.includes(name)) this.#useFixture(parameter, name, fn);
    }
  }

  #useFixture(at: Node, name: string | undefined, user: Node, called = false): void {
    if (name === undefined) return;
    const { script, fixtures } = this.#module;
    const own = fixtures.named(name, user).map((fn) => this.#define(fn));
    const binding = script.scopes.declaredIn(script.root).get(name);
    const imported = this.#summary.importTargets({ root: at, binding, steps: [], qualified: '', last: name });
    this.#use(at, own.length > 0 ? own : [...imported, ...this.#summary.unboundTargets(name)], called);
  }

  /** What runs with a test though it is written elsewhere: the marks of its classes and its module. */
  #recordSetUp({ fn, runsIn }: Site): void {
    const { script, marks } = this.#module;
    const around = (runsIn.length > 0 ? runsIn : [undefined]).flatMap((cls) => marks.around(cls));
    for (const { name, node } of new Set([...marks.on(fn), ...around])) {
      if (name === 'usefixtures') for (const each of argumentsOf(node)) this.#useFixture(fn, script.stringOf(each), fn);
      const { binding } = script.calleeOf(node);
      if (binding && !contains(decorated(fn), node)) this.#use(fn, this.#summary.localTargets(binding));
    }
  }

  /** A test that another file passes down can use any member of the class, and gets the fixtures that its marks name. */
  #recordClass(cls: Node): void {
    const { script, classes, marks } = this.#module;
    for (const { name, node } of marks.on(cls)) {
      if (name === 'usefixtures')
        for (const each of argumentsOf(node)) this.#useFixture(each, script.stringOf(each), cls);
    }
    for (const member of script.scopes.declaredIn(cls).values()) {
      if (!DUNDER.test(member.name)) this.#summary.localTargets(member);
    }
    for (const [name, values] of classes.fieldsOf(cls)) for (const value of values) this.#summary.define(value, name);
  }
}

function isCalled(node: Node): boolean {
  return callOf(node) !== undefined || node.parent?.type === 'decorator';
}
