/** Steps through test code once, in order, and notes which values come from mocks and when real code runs. */
import type { Entry, Origin, Role, Stubbing } from '../analysis/stubbing.js';
import type { ShapeOf, View } from '../analysis/view.js';
import { type Node, unwrap, walk } from '../parse/tree.js';
import {
  combine,
  mayRunRealCode,
  mockValue,
  NOTHING,
  realValue,
  type State,
  type Stub,
  type Value,
} from './stub-values.js';

/** A mock that the traced code called itself. */
export type DirectCall = { node: Node; mock: Value; stub: Stub | undefined; args: Value; isOnInstance: boolean };

/** What the parameters of a callback hold, the keyword under which code runs, and whether it ran before any hook. */
type Mode = { parameter?: Value; under?: 'if' | 'loop'; isEarlier?: boolean };

/** Deeper code is unknown, which also ends recursion. */
const MAX_DEPTH = 80;
const ARGUMENT: Value = { ...NOTHING, isArgument: true };

export class Trace {
  readonly calls: DirectCall[] = [];
  /** The ids of the mocks that a constructor was handed. */
  readonly handed: string[] = [];
  /** Real code decided a branch. */
  branches = false;
  #depth = 0;
  #reads = 0;
  #returned: Value[] = [];
  #isOver = false;
  #mode: Mode = {};

  constructor(
    readonly state: State,
    private readonly view: View,
    private readonly stubbing: Stubbing,
    /** Absent in set-up code. `intercept` gives a value to the nodes that are its own business. */
    private readonly test?: { node: Node; intercept(node: Node): Value | undefined },
  ) {}

  /** Evaluates a hook, a fixture, a decorator or a shared initialiser, unless that has been done. */
  once(node: Node): Value {
    const known = this.state.variables.get(node);
    if (known) return known;
    this.state.variables.set(node, this.#unknown(node));
    const value = this.valueOf(node);
    this.state.variables.set(node, value);
    return value;
  }

  valueOf(written: Node | undefined): Value {
    if (!written) return NOTHING;
    if (this.#depth > MAX_DEPTH) return this.#runReal(written, []);
    this.#depth++;
    const node = unwrap(written);
    const value = this.test?.intercept(node) ?? this.#evaluate(node);
    this.#depth--;
    return value;
  }

  #evaluate(node: Node): Value {
    const { view, stubbing } = this;
    const variable = stubbing.variableOf(node);
    if (variable !== undefined) return this.#read(node, variable);
    const role = stubbing.roleOf(node);
    if (role) return this.#play(role, node);
    const binding = stubbing.bindingOf(node);
    if (binding) return this.#assign(binding.to, binding.value ? this.valueOf(binding.value) : this.#unknown(node));
    const entries = stubbing.entriesOf?.(node);
    if (entries) return this.#withMembers(this.#newId(node), entries);
    const shape = view.as('call', node) ?? view.shape(node);
    if (shape.is === 'call') return this.#call(shape);
    if (shape.is === 'member') return this.#readMember(this.valueOf(shape.of), shape.name, node);
    if (shape.is === 'with') return this.#enter(shape);
    const fn = view.as('function', node);
    if (fn) return this.#function(fn);
    if (shape.is === 'if') {
      this.branches ||= this.valueOf(shape.test).real.length > 0;
      return this.#within({ under: 'if' }, () => this.#all([shape.taken, ...shape.otherwise]));
    }
    if (shape.is === 'loop' && shape.over) return this.#iterate(shape.over, shape.body);
    const parts = stubbing.partsOf(node);
    if (parts === 'unknown') return this.#runReal(node, []);
    if (shape.is === 'loop' || /^(?:for|do)_statement$/.test(node.type))
      return this.#within({ under: 'loop' }, () => this.#all(parts));
    if (shape.is === 'block') {
      // What follows a fixture's `yield` runs after the test.
      for (const step of parts) if (!this.#isOver) this.valueOf(step);
      return NOTHING;
    }
    const values = parts.map((part) => this.valueOf(part));
    const isWrapper = values.length === 1 && shape.is !== 'new' && shape.is !== 'unary';
    const value = isWrapper ? (values[0] as Value) : combine(values, shape.is === 'new' ? this.#newId(node) : '');
    if (node.type === 'yield' || (shape.is === 'jump' && /return|throw|raise/.test(shape.how)))
      this.#returned.push(value);
    if (node.type === 'yield') this.#isOver = true;
    return value;
  }

  /** The loop's variable stands just before its collection. */
  #iterate(over: Node, body: Node): Value {
    const items = this.valueOf(over);
    const siblings = over.parent?.children ?? [];
    const variable = siblings[siblings.indexOf(over) - 1];
    // A real collection may be a generator, which runs as it is read.
    if (items.is === 'real') this.#note('call');
    if (variable) this.#assign(variable, combine([items]));
    return this.#within({ under: 'loop' }, () => this.valueOf(body));
  }

  #all(nodes: Node[]): Value {
    return combine(nodes.map((node) => this.valueOf(node)));
  }

  #within<Result>(mode: Mode, run: () => Result): Result {
    const before = this.#mode;
    this.#mode = { ...before, ...mode };
    const result = run();
    this.#mode = before;
    return result;
  }

  #newId({ start }: Node): string {
    return `@${start}:${this.state.times.now++}`;
  }

  #unknown(node: Node): Value {
    return realValue(this.#newId(node));
  }

  #note(event: keyof State['times']): void {
    if (!this.#mode.isEarlier) this.state.times[event] = this.state.times.now++;
  }

  #runReal(node: Node, given: Value[]): Value {
    this.#note('call');
    for (const id of given.flatMap(({ id, mocks }) => [id, ...mocks])) this.state.exposed.set(id, true);
    const result = this.#unknown(node);
    // The function around it depends on real code, whether or not it returns this.
    this.#returned.push(result);
    return result;
  }

  #read(name: Node, variable: unknown): Value {
    const value = this.state.variables.get(variable) ?? this.#fromOrigin(this.stubbing.originOf(name), name);
    if (value.is === 'data' && !value.isArgument) this.#reads++;
    return value.is === 'data' && value.id && this.state.exposed.get(value.id) ? { ...value, real: [value.id] } : value;
  }

  #fromOrigin(origin: Origin, name: Node): Value {
    if (origin.is === 'real') return realValue(origin.id);
    if (origin.is === 'member') return this.state.member(realValue(origin.owner), origin.name);
    if (origin.is === 'builtin') return { ...NOTHING, is: 'builtin' };
    if (origin.is === 'parameter') return this.#mode.parameter ?? realValue(`parameter ${this.view.text(name)}`);
    const earlier = (node: Node) => this.#within({ isEarlier: true, parameter: undefined }, () => this.once(node));
    if (origin.is === 'value') {
      const value = earlier(origin.node);
      // A helper runs when it is called, and may do anything then.
      if (!origin.isResult) return value.fn ? realValue(value.id) : value;
      return value.fn?.result ?? this.#unknown(name);
    }
    const made = origin.factory ? (earlier(origin.factory).fn?.result ?? this.#unknown(name)) : mockValue(origin.id);
    return origin.path.reduce<Value>((owner, key) => this.state.member(owner, key), {
      ...made,
      isOfMockedModule: true,
    });
  }

  #readMember(owner: Value, name: string, node: Node): Value {
    const member = this.state.member(owner, name);
    return this.state.stubs.get(member.id)?.isProperty ? this.#answer(member, NOTHING, owner, node) : member;
  }

  #withMembers(id: string, entries: Entry[]): Value {
    const values = entries.map(({ value }) => this.valueOf(value));
    for (const [at, { key }] of entries.entries()) {
      // A spread may overwrite the members before it.
      const isFinal = entries.slice(at).every((later) => later.key !== undefined);
      if (key !== undefined && isFinal) this.state.members.set(this.state.memberId(id, key), values[at]);
    }
    return combine(values, id);
  }

  #assign(target: Node, value: Value): Value {
    const { view, stubbing, state } = this;
    const held = this.#mode.under === 'if' ? this.#unknown(target) : value;
    const [variable, member] = [stubbing.variableOf(target), view.as('member', target)];
    if (variable !== undefined) state.variables.set(variable, held);
    else if (member) {
      const owner = this.valueOf(member.of);
      // Anything but a mock may go to a setter, and be part of what is tested.
      const isSetter = owner.is === 'real' && owner.id !== 'self' && held.is !== 'mock';
      if (isSetter) this.#note('touch');
      if (owner.is === 'real' && held.is === 'mock') this.#note('replace');
      if (owner.is === 'data' && held.real.length > 0) state.exposed.set(owner.id, true);
      state.members.set(this.state.memberId(owner.id, member.name), isSetter ? undefined : held);
    } else if (/subscript|element_access/.test(target.type)) {
      const owner = this.valueOf(target.children[0]);
      if (owner.is === 'real') this.#note('touch');
      else if (held.real.length > 0) state.exposed.set(owner.id, true);
    } else {
      walk(target, (part) => {
        const each = stubbing.variableOf(part);
        const isByName = part.parent === target && target.type === 'object_pattern';
        if (each !== undefined)
          state.variables.set(each, isByName ? this.state.member(held, view.text(part)) : combine([held]));
      });
    }
    return value;
  }

  #function({ node, body }: ShapeOf<'function'>): Value {
    const [returned, reads, isOver] = [this.#returned, this.#reads, this.#isOver];
    this.#returned = [];
    const direct = this.valueOf(body);
    const all = this.view.as('block', body) ? this.#returned : [...this.#returned, direct];
    const isFixture = this.#isOver && !isOver;
    const last = this.view.stepsOf(body).at(-1);
    const hasResult = isFixture || !this.view.as('block', body) || this.view.as('jump', last)?.how === 'return';
    const result = (hasResult && all.at(-1)) || combine(all);
    [this.#returned, this.#isOver] = [returned, isOver];
    const value = { ...combine(all, this.#newId(node)), fn: { result, hasState: this.#reads > reads } };
    const name = this.view.as('block', node.parent) && node.children[0];
    if (name && this.stubbing.variableOf(name) !== undefined) this.#assign(name, value);
    return value;
  }

  #enter({ items, body }: ShapeOf<'with'>): Value {
    const replaced: string[] = [];
    for (const { value, to } of items) {
      const role = this.stubbing.roleOf(value);
      const entered = this.valueOf(value);
      if (role?.does === 'replace') replaced.push(this.state.memberId(this.#ownerOf(role).id, role.name));
      else if (entered.is === 'real') this.#note('call');
      if (to) this.#assign(to, entered);
    }
    this.valueOf(body);
    if (!this.#isOver) for (const id of replaced) this.state.members.set(id, undefined);
    return NOTHING;
  }

  #call({ node, callee, args: written }: ShapeOf<'call'>): Value {
    // A generator that is Python's only argument stands in the place of the list.
    const list = node.children.at(-1);
    const args = list?.type === 'generator_expression' ? [list] : written;
    const member = this.view.as('member', callee);
    const owner = member ? this.valueOf(member.of) : NOTHING;
    const target = member ? this.state.member(owner, member.name) : this.valueOf(callee);
    const isMethodOfData = member && target.is === 'data' && !target.isArgument && target.real.length === 0;
    const parameter = isMethodOfData ? combine([owner]) : undefined;
    const given = this.#within(parameter ? { parameter } : {}, () => args.map((arg) => this.valueOf(arg)));
    if (this.state.isMock(target)) {
      const isAnswered = !this.test || (this.stubbing.isIntercepted?.(node, this.test.node) ?? true);
      if (isAnswered) return this.#answer(target, combine(given), owner, node);
    }
    const isOwn =
      (isMethodOfData && (target.mocks.length === 0 || target.answers.length > 0 || !owner.id)) ||
      (target.fn && target.real.length === 0);
    if (target.is !== 'builtin' && !isOwn) return this.#runReal(node, given);
    const result = combine([target, ...given]);
    if (result.real.length > 0) {
      this.#note('touch');
      this.state.exposed.set(owner.id, true);
    }
    return result;
  }

  #answer(mock: Value, args: Value, receiver: Value, node: Node): Value {
    const { stubs } = this.state;
    const stub = stubs.get(mock.id);
    const used = this.#mode.under === 'loop' ? Number.MAX_SAFE_INTEGER : 1;
    const inputs = stub?.inputs ?? [];
    const callsThrough = inputs.some(mayRunRealCode);
    if (callsThrough || (stub && stub.answersLeft < used)) return this.#runReal(node, [args]);
    if (stub) stubs.set(mock.id, { ...stub, answersLeft: stub.answersLeft - 1 });
    this.calls.push({ node, mock, stub, args, isOnInstance: receiver.instance !== undefined });
    const results = inputs.map((input) => input.fn?.result ?? input);
    const unset = mock.isOfMockedModule
      ? this.#unknown(node)
      : this.state.member({ ...mock, is: 'mock', real: [] }, 'return_value');
    const result = results.length > 1 ? combine(results) : (results[0] ?? unset);
    const passed = inputs.some(({ isArgument }) => isArgument)
      ? [...args.real, ...(receiver.instance ? receiver.real : [])]
      : [];
    return { ...result, real: [...result.real, ...passed], answers: [mock.id], isArgument: false };
  }

  #ownerOf({ owner }: Role & { does: 'replace' }): Value {
    return typeof owner === 'string' ? realValue(owner) : this.valueOf(owner);
  }

  #inputs(nodes: Node[]): Value[] {
    return this.#within({ parameter: ARGUMENT }, () => nodes.map((node) => this.valueOf(node)));
  }

  #make(node: Node, inputs: Node[], more: Partial<Stub> = {}): Value {
    const stub = { inputs: this.#inputs(inputs), answersLeft: Infinity, configuredAt: this.state.times.now, ...more };
    const mock = mockValue(this.#newId(node), this.#mode.isEarlier ? undefined : this.state.times.now++);
    this.state.stubs.set(mock.id, stub);
    return mock;
  }

  #play(role: Role, node: Node): Value {
    const { state } = this;
    if (role.does === 'alias') return this.valueOf(role.of);
    if (role.does === 'result') return this.valueOf(role.of).fn?.result ?? this.#unknown(node);
    if (role.does === 'construct') return this.#construct(role, node);
    if (role.does === 'make') {
      const mock = this.#make(node, role.inputs);
      this.#withMembers(mock.id, role.members ?? []);
      return mock;
    }
    if (role.does === 'replace') {
      const { by, inputs, callsThrough, isProperty } = role;
      const owner = this.#ownerOf(role);
      const [given] = by ? this.#inputs([by]) : [];
      const made = given?.fn ? state.stubOf(given, this.#newId(node), state.times.now++) : given;
      const mock = made ?? this.#make(node, inputs, { isProperty, answersLeft: callsThrough ? 0 : Infinity });
      const isSure = this.#mode.under !== 'if' && !this.#mode.isEarlier && mock.is === 'mock';
      state.members.set(this.state.memberId(owner.id, role.name), isSure ? mock : undefined);
      this.#note('replace');
      return mock;
    }
    if (role.does === 'restore' && state.times.replace >= 0) this.#note('restore');
    if (role.does === 'restore' || role.does === 'nothing') return NOTHING;

    const whole = this.valueOf(role.mock);
    const mock = role.member ? this.state.member(whole, role.member) : whole;
    if (role.does === 'record') return combine([{ ...NOTHING, mocks: [mock.id] }, ...this.#inputs(role.inputs ?? [])]);
    const before = state.stubs.get(mock.id);
    const inputs = [...(role.once || !before?.answersLeft ? (before?.inputs ?? []) : []), ...this.#inputs(role.inputs)];
    const left = before?.answersLeft ?? (mock.is === 'mock' && !mock.isOfMockedModule ? Infinity : 0);
    const answersLeft = this.#mode.under === 'if' ? left : role.once ? left + 1 : Infinity;
    const isProperty = role.isProperty ?? before?.isProperty;
    if (mock.id) state.stubs.set(mock.id, { inputs, answersLeft, isProperty, configuredAt: state.times.now++ });
    return mock;
  }

  #construct({ type, args }: Role & { does: 'construct' }, node: Node): Value {
    const cls = this.valueOf(type);
    const values = args.map((arg) => this.valueOf(arg));
    const given = combine(values, this.#newId(node));
    if (this.state.isMock(cls)) return this.#answer(cls, given, NOTHING, node);
    if (cls.is === 'builtin') return given;
    // A constructor whose object is dropped is run for what it does.
    if (this.view.as('statement', node.parent)) return this.#runReal(node, values);
    this.#note('creation');
    this.handed.push(...given.mocks);
    for (const { id } of values) this.state.exposed.set(id, true);
    const instance = { classId: cls.id, given: args.map((arg) => this.view.text(arg)).join() };
    return { ...realValue(given.id), real: [cls.id, ...given.real], instance };
  }
}
