/**
 * Vitest's own retry loop runs each test again, so fixtures, `aroundEach` and snapshots behave as they always do. The
 * loop goes on while the test's state is `fail`, so that state is set by the trial and not by the outcome.
 */
import { closeFile, die, identify, installSwitch, openFile, roleOf, Trial } from './session.js';

type Hook = (...args: unknown[]) => unknown;

interface Task {
  type: string;
  name: string;
  mode: string;
  tasks?: Task[];
  suite?: Task;
  filepath?: string;
  projectName?: string;
  location?: { line: number };
  concurrent?: boolean;
  fails?: boolean;
  retry?: number;
  repeats?: number;
  timeout?: number;
  onFinished?: Hook[];
  context?: { _local?: boolean; expect: Expect };
  result?: { state: string; errors?: unknown[]; pending?: boolean };
}

interface Expect {
  getState(): { assertionCalls: number };
  setState(state: { assertionCalls: number }): void;
}

interface Runner {
  onBeforeCollect?(paths: string[]): unknown;
  onBeforeRunSuite?(suite: Task): unknown;
  onAfterRunSuite?(suite: Task): unknown;
  onBeforeTryTask?(test: Task, options: unknown): unknown;
}

/** What the project's own Vitest supplies, since this module cannot import it. */
export interface Vitest {
  Base: new (config: object) => Runner;
  getFn(test: Task): () => unknown;
  getHooks(suite: Task): Record<'beforeEach' | 'afterEach', Hook[]>;
  expect: Expect;
  vi: { clearAllMocks(): void };
}

const ENDLESS = 1e9;

export function provingRunner({ Base, getFn, getHooks, expect, vi }: Vitest): Vitest['Base'] {
  installSwitch(globalThis);
  const toProve = new Map<Task, ReturnType<typeof identify>>();
  const trials = new Map<Task, Trial>();
  let running: Trial | undefined;

  function prepare(file: Task): void {
    let index = 0;
    const visit = (suite: Task, titles: string[]) => {
      const hooks = getHooks(suite);
      for (const name of ['beforeEach', 'afterEach'] as const) hooks[name] = hooks[name].map(guarded);
      for (const task of suite.tasks ?? []) {
        // There is one switch, so tests must take turns.
        task.concurrent = false;
        if (task.tasks) {
          visit(task, [...titles, task.name]);
          continue;
        }
        const line = task.location?.line ?? null;
        const test = identify(file.projectName ?? '', file.filepath as string, index++, [...titles, task.name], line);
        const role = task.fails ? 'skip' : roleOf(test);
        if (role === 'skip') task.mode = 'skip';
        if (role === 'prove') toProve.set(Object.assign(task, { retry: ENDLESS, repeats: 0 }), test);
      }
    };
    visit(file, []);
  }

  /** Vitest keeps the time limit of a hook's cleanup in properties of the function. */
  function guarded(hook: Hook): Hook {
    const wrapper: Hook = (...args) => (running ? running.guard('hook', () => hook(...args)) : hook(...args));
    return Object.assign(wrapper, hook);
  }

  async function finish(test: Task, trial: Trial): Promise<void> {
    const result = test.result as NonNullable<Task['result']>;
    for (const error of result.errors ?? []) trial.fail(error);
    const local = test.context?._local ? test.context.expect.getState().assertionCalls : 0;
    const assertions = local + expect.getState().assertionCalls;
    const goesOn = await trial.finish({ skipped: result.pending, assertions });
    running = undefined;
    if (!goesOn) toProve.delete(test);
    // Vitest 4.1 retries only a test that has an error.
    Object.assign(result, { state: goesOn ? 'fail' : 'pass', pending: false, errors: goesOn ? [{}] : undefined });
  }

  return class extends Base {
    override onBeforeCollect(paths: string[]) {
      for (const path of paths) openFile(path);
      return super.onBeforeCollect?.(paths);
    }

    override onBeforeRunSuite(suite: Task) {
      if (suite.filepath && getHooks(suite)) prepare(suite);
      return super.onBeforeRunSuite?.(suite);
    }

    override onAfterRunSuite(suite: Task) {
      if (suite.filepath) closeFile(suite.filepath);
      return super.onAfterRunSuite?.(suite);
    }

    override onBeforeTryTask(test: Task, options: unknown) {
      const identity = toProve.get(test);
      if (identity) {
        const trial = trials.get(test) ?? new Trial(identity, test.timeout ?? 0);
        trials.set(test, trial);
        if (trial.isRerun) {
          // The calls of an earlier run would satisfy `toHaveBeenCalledWith`.
          vi.clearAllMocks();
          if (test.context?._local) test.context.expect.setState({ assertionCalls: 0 });
        }
        Object.assign(test.result ?? {}, { errors: undefined });
        // These run in reverse order, after `afterEach` and the teardown of fixtures.
        test.onFinished = [() => finish(test, trial).catch(die)];
        running = trial;
        trial.start();
      } else if (trials.has(test)) {
        // Its trial is over, and the teardown of an `aroundEach` hook failed.
        test.onFinished = [() => Object.assign(test.result ?? {}, { state: 'pass' })];
      }
      return super.onBeforeTryTask?.(test, options);
    }

    runTask(test: Task) {
      if (!running) return getFn(test)();
      return running.hasFailed ? undefined : running.guard('body', getFn(test));
    }
  };
}
