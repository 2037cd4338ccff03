/**
 * Stands in front of jest-circus as the `testRunner`, which reaches every environment, also one that a file names in a
 * docblock. Circus cannot be made to repeat a test at will, so the trial calls the hooks and the body itself.
 */
import { lineIn } from './failures.js';
import type { Identity } from './protocol.js';
import { callTestFunction, closeFile, identify, installSwitch, openFile, roleOf, Trial } from './session.js';

type TestFunction = (...args: unknown[]) => unknown;

interface Block {
  type: 'describeBlock';
  name: string;
  parent?: Block;
  mode?: string;
  children: (Block | Test)[];
  hooks: { type: string; fn: TestFunction }[];
}

interface Test {
  type: 'test';
  name: string;
  parent: Block;
  fn: TestFunction;
  mode?: string;
  concurrent: boolean;
  failing: boolean;
  timeout?: number;
  errors: unknown[];
  asyncError: Error;
}

interface State {
  rootDescribeBlock: Block;
  testTimeout: number;
  hasFocusedTests: boolean;
}

interface Environment {
  global: Record<symbol, unknown>;
  handleTestEvent?(event: { name: string; test?: Test }, state: State): unknown;
}

interface ExpectState {
  assertionCalls: number;
  expectedAssertionsNumber: number | null;
  isExpectingAssertions: boolean;
  suppressedErrors: unknown[];
  snapshotState?: { _counters: Map<string, number> };
}

interface Runtime {
  clearAllMocks(): void;
  /** Jest 30 refuses `require` and `jest.*` outside a test or hook. */
  enterTestCode?(): void;
}

type Config = { id: string; displayName?: { name: string } };
type Arguments = [globalConfig: object, config: Config, Environment, Runtime, file: string, ...rest: unknown[]];

export async function runTestFile(circus: (...args: Arguments) => Promise<unknown>, args: Arguments): Promise<unknown> {
  const [, config, environment, runtime, file] = args;
  const toProve = new Map<Test, Identity>();
  const ownHandler = environment.handleTestEvent?.bind(environment);
  let restoreHooks = () => {};

  // Some events are dispatched synchronously, and Jest warns of a promise there.
  environment.handleTestEvent = (event, state) => {
    const { name, test } = event;
    if (name === 'run_start') prepare(state.rootDescribeBlock, config.id, file, toProve);
    if (name === 'test_done') restoreHooks();
    const identity = name === 'test_start' && test && toProve.get(test);
    if (!identity || !willRun(test, state)) return ownHandler?.(event, state);
    return (async () => {
      await ownHandler?.(event, state);
      await prove(test, new Trial(identity, test.timeout ?? state.testTimeout), environment, runtime);
      restoreHooks = leaveNothingToRun(test);
    })();
  };
  installSwitch(environment.global);
  openFile(file);
  try {
    return await circus(...args);
  } finally {
    closeFile(file);
  }
}

function prepare(root: Block, project: string, file: string, toProve: Map<Test, Identity>): void {
  let index = 0;
  const visit = (block: Block, titles: string[]) => {
    for (const child of block.children) {
      if (child.type === 'describeBlock') {
        visit(child, [...titles, child.name]);
        continue;
      }
      // There is one switch, so tests must take turns.
      child.concurrent = false;
      const test = identify(project, file, index++, [...titles, child.name], lineIn(file, child.asyncError.stack));
      const role = child.failing ? 'skip' : roleOf(test);
      if (role === 'skip') child.mode = 'skip';
      if (role === 'prove') toProve.set(child, test);
    }
  };
  visit(root, []);
}

/** It has errors already if a `beforeAll` hook failed. */
function willRun(test: Test, { hasFocusedTests }: State): boolean {
  const isSkipped = [test, ...blocksAround(test)].some(({ mode }) => mode === 'skip' || mode === 'todo');
  return !isSkipped && test.errors.length === 0 && (test.mode === 'only' || !hasFocusedTests);
}

async function prove(test: Test, trial: Trial, environment: Environment, runtime: Runtime): Promise<void> {
  const blocks = blocksAround(test);
  const hooks = (type: string, among: Block[]) => among.flatMap(({ hooks }) => hooks.filter((h) => h.type === type));
  const [before, after] = [hooks('beforeEach', blocks.toReversed()), hooks('afterEach', blocks)];
  // `expect.setState` assigns to this object, which `expect` keeps on the global so that its copies agree.
  const { state } = environment.global[Symbol.for('$$jest-matchers-object')] as { state: ExpectState };
  const { snapshotState } = state;
  const counters = new Map(snapshotState?._counters);
  let assertions: number;
  do {
    if (trial.isRerun) {
      // The calls of an earlier run would satisfy `toHaveBeenCalledWith`.
      runtime.clearAllMocks();
      // A snapshot's key counts the snapshots that its test has taken.
      if (snapshotState) snapshotState._counters = new Map(counters);
    }
    const context = Object.create(null);
    runtime.enterTestCode?.();
    trial.start();
    for (const { fn } of before) if (!trial.hasFailed) await trial.guard('hook', () => call(fn, context));
    if (!trial.hasFailed) await trial.guard('body', () => call(test.fn, context));
    for (const { fn } of after) await trial.guard('hook', () => call(fn, context));
    assertions = settleExpect(state, trial);
  } while (await trial.finish({ assertions }));
}

/** Jest also takes a generator, and awaits what it yields. */
async function call(fn: TestFunction, context: object): Promise<void> {
  if (fn.constructor.name !== 'GeneratorFunction') return void (await callTestFunction(fn, context));
  const steps = fn.call(context) as Generator;
  for (let step = steps.next(); !step.done; ) {
    step = await Promise.resolve(step.value).then(steps.next.bind(steps), steps.throw.bind(steps));
  }
}

/** Records the failures that `expect` holds back until a test ends, and resets it. Returns the count of assertions. */
function settleExpect(state: ExpectState, trial: Trial): number {
  const { assertionCalls, expectedAssertionsNumber, isExpectingAssertions, suppressedErrors } = state;
  const assertionError = (message: unknown) => ({ name: 'AssertionError', message });
  for (const error of suppressedErrors) trial.fail(assertionError((error as Error).message));
  const isMiscounted = typeof expectedAssertionsNumber === 'number' && expectedAssertionsNumber !== assertionCalls;
  if (isMiscounted || (isExpectingAssertions && assertionCalls === 0)) {
    trial.fail(assertionError(`expected ${expectedAssertionsNumber ?? 'some'} assertions, but got ${assertionCalls}`));
  }
  Object.assign(state, {
    assertionCalls: 0,
    expectedAssertionsNumber: null,
    isExpectingAssertions: false,
    suppressedErrors: [],
  });
  return assertionCalls;
}

/** Circus is about to run the test itself. Returns a function that gives the hooks back. */
function leaveNothingToRun(test: Test): () => void {
  const saved = blocksAround(test).map((block) => ({ block, hooks: block.hooks }));
  for (const { block } of saved) block.hooks = [];
  test.fn = () => {};
  return () => {
    for (const { block, hooks } of saved.splice(0)) block.hooks = hooks;
  };
}

/** Innermost first. */
function blocksAround({ parent }: Test | Block): Block[] {
  return parent ? [parent, ...blocksAround(parent)] : [];
}
