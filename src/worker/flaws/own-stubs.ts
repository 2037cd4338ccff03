/** Tests that call a stub themselves, and whose assertions only get back what the test put in. */
import type { Flaw } from '../../shared/facts.js';
import { contains } from '../../shared/ranges.js';
import type { Check } from '../analysis/checks.js';
import type { Stubbing } from '../analysis/stubbing.js';
import type { Node } from '../parse/tree.js';
import { checksIn, type FlawContext, flawAt } from './context.js';
import { type DirectCall, Trace } from './stub-trace.js';
import { combine, NOTHING, State, type Value } from './stub-values.js';

/** The state after some set-up, and after each step that has followed it. */
type Prepared = { state: State; next: Map<Node, Prepared> };

/** A mock that takes its shape from real code refuses a wrong call with these. */
const OF_SIGNATURE = /\b(?:Type|Attribute)Error\b/;

export function findOwnStubs(context: FlawContext): Flaw[] {
  const { view, tests, stubbing } = context;
  if (!stubbing) return [];
  const start: Prepared = { state: new State(stubbing), next: new Map() };
  return [...tests].flatMap((test) => {
    const body = view.as('function', test)?.body;
    const checks = test ? checksIn(test, context).filter(({ assertion }) => !assertion.flaw) : [];
    // Any other implicit check waits for, or looks at, something that cannot be followed.
    const isFollowable = checks.every(({ assertion: { kind }, isMarker }) => isMarker || !/implicit|type/.test(kind));
    if (!test || !body || checks.length === 0 || !isFollowable) return [];
    const prepared = stubbing.setUpOf(test).reduce((before, step) => prepare(before, step, context, stubbing), start);
    const call = new TestRun(test, checks, new State(stubbing, prepared.state), context, stubbing).echoedCall(body);
    if (!call) return [];
    const detail = `${view.quote(call.node)} calls a stub, and the test only gets back what it put in`;
    return flawAt(body, 'mock-tests-itself', 'span', detail, view);
  });
}

function prepare(before: Prepared, step: Node, { view }: FlawContext, stubbing: Stubbing): Prepared {
  let after = before.next.get(step);
  if (!after) {
    after = { state: new State(stubbing, before.state), next: new Map() };
    new Trace(after.state, view, stubbing).once(step);
    before.next.set(step, after);
  }
  return after;
}

class TestRun {
  readonly #trace: Trace;
  readonly #startedAt: number;
  readonly #pending: Map<Node, Check>;
  readonly #markers: Set<Node>;
  /** Checks of an error, which are judged once the block that they guard has run. */
  readonly #errors: Value[] = [];
  #isSound = false;
  #echoed: DirectCall | undefined;

  constructor(
    test: Node,
    checks: Check[],
    private readonly state: State,
    private readonly context: FlawContext,
    stubbing: Stubbing,
  ) {
    this.#pending = new Map(checks.filter(({ isMarker }) => !isMarker).map((check) => [check.node, check]));
    this.#markers = new Set(checks.filter(({ isMarker }) => isMarker).map(({ node }) => node));
    this.#startedAt = state.times.now++;
    this.#trace = new Trace(state, context.view, stubbing, { node: test, intercept: (node) => this.#intercept(node) });
  }

  /** The first call of a stub that the test checks, if it checks nothing else. */
  echoedCall(body: Node): DirectCall | undefined {
    this.#trace.valueOf(body);
    for (const expected of this.#errors) this.#isSound ||= !this.#isOwnError(expected);
    return this.#isSound || this.#pending.size > 0 || this.#trace.branches ? undefined : this.#echoed;
  }

  #intercept(node: Node): Value | undefined {
    if (this.#isSound) return NOTHING;
    const check = this.#pending.get(node);
    if (!check) return this.#markers.has(node) ? NOTHING : undefined;
    // The earlier links of a chain are checks of the same subject.
    for (const inner of this.#pending.keys())
      if (inner.start === node.start && contains(node, inner)) this.#pending.delete(inner);
    this.#judge(check);
    return NOTHING;
  }

  #judge(check: Check): void {
    const { claims, operands = [], assertion, node } = check;
    const groups = claims.length > 0 ? claims.map(({ left, right }) => (right ? [left, right] : [left])) : [operands];
    for (const group of groups) {
      // A check of C#'s mocking libraries names its mock and its call in ways of its own.
      const values = (group.length > 0 ? group : [node]).map((operand) => this.#trace.valueOf(operand));
      if (assertion.kind !== 'error' || assertion.negated) this.#isSound ||= !this.#isEcho(values, check);
      else if (OF_SIGNATURE.test(this.context.view.text(node))) this.#isSound = true;
      else this.#errors.push(combine(values.filter(({ answers }) => answers.length === 0)));
    }
  }

  #isEcho(values: Value[], { assertion }: Check): boolean {
    const isGot = (value: Value) =>
      value.answers.length > 0 || value.mocks.length > 0 || this.#callsOf(value.id).length > 0;
    const answered = values.filter(({ answers }) => answers.length > 0);
    // Beside an answer, a mock is the value that was put in.
    const got = answered.length > 0 ? answered : values.filter(isGot).slice(0, 1);
    const expected = combine(values.filter((value) => !got.includes(value))).real;
    if (answered.length > 0) {
      const { answers, real } = combine(got);
      const isNewObject = assertion.weak && got.every(({ instance }) => instance);
      const isSame =
        expected.every((id) => real.includes(id)) && (isNewObject || real.every((id) => expected.includes(id)));
      return isSame && answers.every((id) => this.#accept(this.#callsOf(id), 'answer'));
    }
    const [record] = got;
    if (!record) return false;
    const isWhole = record.is !== 'data';
    if (isWhole && assertion.kind !== 'call') return false;
    const isCounted = assertion.call === 'counted' && !/once/i.test(assertion.matcher);
    const calls = (isWhole ? [record.id] : record.mocks).map((id) => this.#callsOf(id));
    const passed = combine(calls.flat().map(({ args }) => args)).real;
    const isSame = [...expected, ...(isWhole ? [] : record.real)].every((id) => passed.includes(id));
    return isSame && calls.every((each) => this.#accept(each, isCounted ? 'count' : 'record'));
  }

  #isOwnError({ real }: Value): boolean {
    const calls = this.#trace.calls.filter(({ stub }) => stub?.inputs.length);
    const given = combine(calls.flatMap(({ stub }) => stub?.inputs ?? [])).real;
    // Whatever else ran may be what throws.
    const { call, creation } = this.state.times;
    const isAlone =
      Math.max(call, creation) < Math.max(this.#startedAt, ...calls.map(({ stub }) => stub?.configuredAt ?? 0));
    return isAlone && real.every((id) => given.includes(id)) && this.#accept(calls, 'answer');
  }

  /** A constructor can find a patched member or a mocked module without being handed it. */
  #isShared({ isOfMockedModule, is }: Value): boolean {
    return isOfMockedModule === true || is === 'real' || this.state.times.replace >= 0;
  }

  /** The test's own calls of a mock. */
  #callsOf(id: string): DirectCall[] {
    return this.#trace.calls.filter(({ mock }) => mock.id === id);
  }

  /** Whether there are such calls, and no real code can have changed what they give or what was recorded. */
  #accept(calls: DirectCall[], checked: 'answer' | 'record' | 'count'): boolean {
    const { call, creation, touch, restore } = this.state.times;
    const isAlone = ({ mock, stub, isOnInstance }: DirectCall): boolean => {
      const madeAt = mock.madeAt ?? 0;
      const readsState = stub?.inputs.some(({ fn }) => fn?.hasState);
      if (restore > madeAt || (readsState && Math.max(call, creation, touch) > madeAt)) return false;
      if (checked === 'answer') return call < madeAt || Math.max(call, this.#startedAt) < (stub?.configuredAt ?? 0);
      const mayAddCalls = creation > Math.max(madeAt, this.#startedAt) && !isOnInstance && this.#isShared(mock);
      if (checked === 'count' && mayAddCalls) return false;
      return Math.max(call, touch) < madeAt && !this.#trace.handed.some((id) => isWithin(mock.id, id));
    };
    this.#echoed ??= calls[0];
    return calls.length > 0 && calls.every(isAlone);
  }
}

function isWithin(id: string, owner: string): boolean {
  return id === owner || id.startsWith(`${owner}.`);
}
