/** The values of a test as far as mocks go, and the state that holds them. */
import type { Stubbing } from '../analysis/stubbing.js';

export interface Value {
  /** `data` is the test's own: literals, functions, and what is computed from them. */
  is: 'data' | 'mock' | 'real' | 'builtin';
  id: string;
  /** The ids of the real values that it depends on. */
  real: string[];
  /** The ids of the mocks whose answers it holds. */
  answers: string[];
  /** The ids of the mocks that it holds, or whose records it holds. */
  mocks: string[];
  /** When it was made, on the clock of {@link State}. Absent for what is older than the set-up. */
  madeAt?: number;
  /** Of a function: what it returns, and whether it reads a variable. */
  fn?: { result: Value; hasState: boolean };
  /** Of a new real object: its class, and the text of its arguments. */
  instance?: { classId: string; given: string };
  /** It comes from a parameter of a fake, and so is whatever a caller passes. */
  isArgument?: boolean;
  /** It comes from a mocked module, which may have a hand-written stand-in. */
  isOfMockedModule?: boolean;
}

export interface Stub {
  inputs: Value[];
  /** How many more calls it answers before real code does. */
  answersLeft: number;
  configuredAt: number;
  isProperty?: boolean;
}

export const NOTHING: Value = { is: 'data', id: '', real: [], answers: [], mocks: [] };

export function realValue(id: string): Value {
  return { is: 'real', id, real: [id], answers: [], mocks: [] };
}

export function mockValue(id: string, madeAt?: number): Value {
  return { is: 'mock', id, real: [], answers: [], mocks: [id], madeAt };
}

/** Data that is computed from all of `parts`. */
export function combine(parts: Value[], id = ''): Value {
  const union = (key: 'real' | 'answers' | 'mocks') => [...new Set(parts.flatMap((part) => part[key]))];
  const isArgument = parts.some((part) => part.isArgument);
  return { is: 'data', id, real: union('real'), answers: union('answers'), mocks: union('mocks'), isArgument };
}

/** Whether what a mock is given may be real code to run: a fake that uses some, or a function of the project. */
export function mayRunRealCode({ is, id, fn, real, instance }: Value): boolean {
  return fn ? real.length > 0 : is === 'real' && !instance && !/(?:Error|Exception|\.[A-Z_]+)$/.test(id);
}

/** A map that starts as a view of another. */
class Layer<Key, Item> {
  readonly #own = new Map<Key, Item>();

  constructor(private readonly below?: Layer<Key, Item>) {}

  get(key: Key): Item | undefined {
    return this.#own.has(key) ? this.#own.get(key) : this.below?.get(key);
  }

  set(key: Key, item: Item | undefined): void {
    this.#own.set(key, item as Item);
  }
}

/** A state is layered on the one before it, so that the tests of a suite share one run of its hooks. */
export class State {
  readonly variables: Layer<unknown, Value>;
  /** By the id that the member would otherwise have. */
  readonly members: Layer<string, Value>;
  readonly stubs: Layer<string, Stub>;
  /** The data that real code was handed, and may have changed. */
  readonly exposed: Layer<string, true>;
  /** The clock, and its readings when real code last ran in each way. -1 for never. */
  readonly times: { now: number; call: number; creation: number; touch: number; replace: number; restore: number };

  constructor(
    private readonly stubbing: Stubbing,
    before?: State,
  ) {
    this.variables = new Layer(before?.variables);
    this.members = new Layer(before?.members);
    this.stubs = new Layer(before?.stubs);
    this.exposed = new Layer(before?.exposed);
    this.times = { ...(before?.times ?? { now: 1, call: -1, creation: -1, touch: -1, replace: -1, restore: -1 }) };
  }

  memberId(owner: string, name: string): string {
    return this.stubbing.memberId?.(owner, name) ?? `${owner}.${name}`;
  }

  member(owner: Value, name: string): Value {
    const { members, stubs } = this;
    const { answers, instance, isOfMockedModule } = owner;
    const id = this.memberId(owner.id, name);
    const classId = instance && (this.stubbing.prototypeOf?.(instance.classId) ?? instance.classId);
    const returned = name === 'return_value' ? stubs.get(owner.id)?.inputs.at(-1) : undefined;
    const set =
      returned ??
      (owner.id ? members.get(id) : undefined) ??
      (classId ? members.get(this.memberId(classId, name)) : undefined);
    // Real code that could reach the member since may have wrapped it.
    const isReachable =
      owner.is === 'real' ? this.times.call > (set?.madeAt ?? Infinity) : this.exposed.get(set?.id ?? id);
    if (set?.is === 'mock' && owner.is !== 'mock' && isReachable) return realValue(id);
    if (set) {
      const value = isOfMockedModule && set.fn ? this.stubOf(set, id) : set;
      const real =
        owner.real.includes(owner.id) && owner.is === 'data' && value.is === 'data' ? owner.real : value.real;
      return {
        ...value,
        real,
        answers: [...answers, ...value.answers],
        isOfMockedModule: value.is === 'data' && isOfMockedModule,
      };
    }
    if (owner.is === 'builtin') return owner;
    if (owner.is === 'mock') return { ...owner, id, mocks: [id] };
    if (owner.is === 'data') return combine([owner]);
    // The test gave the constructor this member, and the mock handed the object back.
    const isGiven = answers.length > 0 && instance?.given.split(/\W+/).includes(name);
    return isGiven
      ? { ...NOTHING, answers, real: owner.real.filter((each) => each !== instance?.classId) }
      : realValue(id);
  }

  isMock({ is, id }: Value): boolean {
    return is === 'mock' || (is === 'real' && this.stubs.get(id) !== undefined);
  }

  /** A plain function in the place of real code. */
  stubOf(fake: Value, id: string, madeAt?: number): Value {
    if (!this.stubs.get(id)) this.stubs.set(id, { inputs: [fake], answersLeft: Infinity, configuredAt: 0 });
    return mockValue(id, madeAt);
  }
}
