/** The values of a test as far as mocks go, and the state that holds them. */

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

  constructor(before?: State) {
    this.variables = new Layer(before?.variables);
    this.members = new Layer(before?.members);
    this.stubs = new Layer(before?.stubs);
    this.exposed = new Layer(before?.exposed);
    this.times = { ...(before?.times ?? { now: 1, call: -1, creation: -1, touch: -1, replace: -1, restore: -1 }) };
  }
}
