/** What the plugins of the three JavaScript runners share: the job, the log, the fault switch, and each test's trial. */
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import {
  clearInterval,
  clocks,
  kill,
  RealPromise,
  RealSet,
  setImmediate,
  setInterval,
  stringify,
  writeSync,
} from './built-ins.js';
import { describeFailure, FORCED_THROW, HANG, type Project, slashed } from './failures.js';
import { type FileJob, type Identity, JOB_VARIABLE, type Job, type LogEntry, SWITCH } from './protocol.js';
import { type Found, type Run, resultOf, Search, type Step } from './search.js';

export const job: Job = JSON.parse(fs.readFileSync(process.env[JOB_VARIABLE] as string, 'utf8'));
const project: Project = { top: job.top, sources: new RealSet(job.sources) };
const logFile = fs.openSync(job.log, 'a');

export function log(entry: LogEntry): void {
  writeSync(logFile, `${stringify(entry)}\n`);
}

/** Runners replace `process.exit`. The prover blames the run that was going on, and starts a new process. */
export function die(): void {
  kill(process.pid, 'SIGKILL');
}

/** The state of the switch. One test runs at a time, so a process has one. */
const board = {
  /** The id that instrumented code must ask for. */
  target: 0,
  throws: false,
  hit: false,
  /** Counts down with each question, to end an endless loop. */
  fuel: Number.POSITIVE_INFINITY,
  asked: 0,
  traces: [] as Set<number>[],
  /** The faults that were reached outside any test. */
  setup: new RealSet<number>(),
  /** Whether a fault has ever been on. */
  isTainted: false,
  /** Whether a run with no fault has hung since then, as when a fault kept a lock. Later tests would hang too. */
  isStuck: false,
  spawns: 0,
};

function isOn(id: number): boolean {
  for (const trace of board.traces) trace.add(id);
  if (++board.asked > board.fuel) throw new Error(HANG);
  if (id !== board.target) return false;
  board.hit = true;
  if (board.throws) throw new Error(FORCED_THROW);
  return true;
}

function switchTo(fault: number): void {
  Object.assign(board, { target: Math.abs(fault), throws: fault < 0, hit: false });
  board.isTainted ||= fault !== 0;
}

/** Not enumerable, or mocha's `--check-leaks` would report it. */
export function installSwitch(global: object): void {
  Object.defineProperty(global, SWITCH, { value: isOn, configurable: true });
}

/** Faults do not reach other processes or threads, so a test that starts one cannot be convicted. */
function countSpawns(): void {
  const counting = (owner: object, name: string) => {
    const original = Reflect.get(owner, name);
    Reflect.set(owner, name, function (this: unknown, ...args: unknown[]) {
      // Loaders such as tsx start esbuild.
      if (!/esbuild/.test(String((args[0] as { file?: string })?.file ?? args[0]))) board.spawns++;
      return original.apply(this, args);
    });
  };
  counting(childProcess.ChildProcess.prototype, 'spawn');
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) counting(childProcess, name);
  syncBuiltinESMExports();
  process.on('worker', () => board.spawns++);
}
countSpawns();

/** Call before a test file loads, or for mocha before its first test. */
export function openFile(file: string): void {
  const alone = job.files[slashed(file)]?.alone;
  board.setup = new RealSet();
  board.traces = alone ? [board.setup] : [];
  board.spawns = 0;
  board.isStuck = false;
  switchTo(alone?.fault ?? 0);
  log({ is: 'opened', file: slashed(file) });
}

export function closeFile(file: string): void {
  switchTo(0);
  log({ is: 'closed', file: slashed(file) });
}

/** `index` counts the tests of the file. Titles would not do as a key: they repeat, and some are random. */
export function identify(
  project: string,
  file: string,
  index: number,
  titles: string[],
  line: number | null,
): Identity {
  return { key: `${project}:${slashed(file)}:${index}`, file: slashed(file), titles, line };
}

/** What to do with a test: prove it, let it run once for its neighbours' sake, or skip it. */
export function roleOf({ key, file, line, titles }: Identity): 'prove' | 'run' | 'skip' {
  const work = job.files[file];
  if (!work || work.skip.includes(key)) return 'skip';
  if (work.alone) return work.alone.key === key ? 'prove' : 'skip';
  const isWanted = work.wanted?.some((site) =>
    line === null ? new RegExp(site.title).test(titles.join(' ')) : site.line <= line && line <= site.endLine,
  );
  if (isWanted !== false && !work.done.includes(key)) return 'prove';
  return work.isPilot ? 'skip' : 'run';
}

const STRAY_ERRORS = ['uncaughtException', 'unhandledRejection'] as const;
const POLL_MS = 10;
const PATIENCE_MS = 2000;
/** A test that waits longer than this in a stuck process is left for the next process. */
const STUCK_MS = 100;

/**
 * The runs of one test. A plugin calls `start`, runs each hook and the body through `guard`, and calls `finish`, for as
 * long as that says to go on.
 */
export class Trial {
  private readonly work: FileJob;
  private readonly steps: Generator<Step, Found, Run>;
  private step: Step;
  /** The first run, which sets the limits of the others. */
  private first: (Run & { asked: number; wallMs: number; idleMs: number; assertions: number | null }) | undefined;
  private failures: unknown[] = [];
  private reached = new RealSet<number>();
  private inBody = new RealSet<number>();
  private started = clocks();
  private interrupt: (error: unknown) => void = () => {};
  private restoreListeners = () => {};
  private readonly spawnsBefore: number;

  /** `timeoutMs` is the runner's limit for this test; 0 for none. */
  constructor(
    private readonly test: Identity,
    public timeoutMs: number,
  ) {
    try {
      kill(job.pid, 0);
    } catch {
      die();
    }
    this.work = job.files[test.file] as FileJob;
    // Alone, a process that a `beforeAll` hook started is known to be this test's.
    this.spawnsBefore = this.work.alone ? 0 : board.spawns;
    this.steps = this.plan();
    this.step = this.steps.next().value as Step;
    log({ is: 'begun', test });
  }

  private *plan(): Generator<Step, Found, Run> {
    const { alone } = this.work;
    const { isTainted } = board;
    const first = yield { fault: alone?.fault ?? 0, traced: true };
    if (alone?.fault) return { status: 'done', attempts: [{ fault: alone.fault, sampled: false, ...resultOf(first) }] };
    if (first.outcome === 'skip') return { status: 'skipped', attempts: [] };
    if (first.outcome !== 'pass') {
      return { status: isTainted && !alone ? 'tainted' : 'failing', attempts: [], message: first.message };
    }
    if (alone || first.reached.length === 0) return { status: 'done', attempts: [] };
    return yield* new Search(job, this.work).steps();
  }

  /** Whether the test has run before, so that the plugin must clear what that run left behind. */
  get isRerun(): boolean {
    return this.first !== undefined;
  }

  start(): void {
    const { first, step } = this;
    log({ is: 'running', key: this.test.key, fault: step.fault, limitMs: first ? this.limits().totalMs : null });
    this.failures = [];
    this.reached = new RealSet();
    this.inBody = new RealSet();
    this.catchStrayErrors();
    if (!this.work.alone) switchTo(step.fault);
    board.traces = step.traced ? [this.reached] : [];
    board.asked = 0;
    board.fuel = step.fault === 0 ? Number.POSITIVE_INFINITY : first ? 100_000 + 100 * first.asked : 1e8;
    this.started = clocks();
  }

  /** A test that waits for nothing is idle, which tells a hang from a busy machine much sooner than a time limit can. */
  private limits(): { idleMs: number; totalMs: number } {
    const { first, step } = this;
    const own = this.timeoutMs || Number.POSITIVE_INFINITY;
    if (!first) return { idleMs: board.isStuck ? STUCK_MS : own, totalMs: Number.POSITIVE_INFINITY };
    const totalMs = 2 * PATIENCE_MS + 10 * first.wallMs;
    return { idleMs: Math.min(own, (step.patient ? PATIENCE_MS : 30) + 3 * first.idleMs), totalMs };
  }

  /** Runs a hook or the body until it ends, hangs or causes a stray error. Never rejects: a failure is recorded. */
  async guard<Result>(part: 'hook' | 'body', call: () => Result): Promise<Awaited<Result> | undefined> {
    const started = clocks();
    let [polled, waitedMs] = [started, 0];
    if (part === 'body' && this.step.traced) board.traces = [this.reached, this.inBody];
    let poll: NodeJS.Timeout | undefined;
    try {
      return await new RealPromise<Awaited<Result>>((resolve, reject) => {
        this.interrupt = reject;
        poll = setInterval(() => {
          const { idleMs, totalMs } = this.limits();
          const present = clocks();
          // The event loop is idle too while other threads work for it, as they do for cryptography.
          if (present.cpuMs - polled.cpuMs < POLL_MS / 5) waitedMs += present.idleMs - polled.idleMs;
          polled = present;
          if (waitedMs > idleMs || present.ms - started.ms > totalMs) reject(new Error(HANG));
        }, POLL_MS);
        RealPromise.resolve(call()).then(resolve, reject);
      });
    } catch (error) {
      this.fail(error);
      return undefined;
    } finally {
      clearInterval(poll);
      this.interrupt = () => {};
      if (part === 'body' && this.step.traced) board.traces = [this.reached];
    }
  }

  /** A hook that cleans up must not be starved by the loop that came before it. */
  fail(error: unknown): void {
    this.failures.push(error);
    board.asked = 0;
  }

  get hasFailed(): boolean {
    return this.failures.length > 0;
  }

  /** Ends a run. Resolves to whether the test is to run again. */
  async finish({ skipped = false, assertions = null as number | null }): Promise<boolean> {
    // Rejections that nobody handled are reported after a turn of the event loop, and belong to this run.
    await new RealPromise((resolve) => setImmediate(resolve));
    const { hit, asked } = board;
    switchTo(0);
    board.traces = [];
    board.fuel = Number.POSITIVE_INFINITY;
    this.restoreListeners();
    const failure = this.hasFailed && !skipped ? describeFailure(this.failures[0], project) : null;
    const ended = clocks();
    const [wallMs, idleMs] = [ended.ms - this.started.ms, ended.idleMs - this.started.idleMs];
    const run: Run = {
      outcome: skipped ? 'skip' : 'pass',
      hit,
      ms: Math.min(wallMs, idleMs + ended.cpuMs - this.started.cpuMs),
      reached: [...this.reached],
      inBody: [...this.inBody],
      ...failure,
    };
    board.isStuck ||= board.isTainted && this.step.fault === 0 && run.outcome === 'hang';
    this.first ??= { asked, wallMs, idleMs, assertions, ...run };
    const next = this.steps.next(run);
    if (next.done) this.report(next.value);
    else this.step = next.value;
    return !next.done;
  }

  private report(found: Found): void {
    const { reached = [], inBody = [], assertions = null } = this.first ?? {};
    const trace = this.work.alone?.fault === 0 ? { test: reached, setup: [...board.setup] } : undefined;
    const seen = { reached: reached.length, entered: inBody.length > 0, spawned: board.spawns > this.spawnsBefore };
    log({ is: 'result', result: { assertions, trace, ...this.test, ...seen, ...found } });
  }

  /** The runner would end the file on such an error, or blame another test. */
  private catchStrayErrors(): void {
    const onError = (error: unknown) => {
      this.fail(error);
      this.interrupt(error);
    };
    const emitter: NodeJS.EventEmitter = process;
    const others = STRAY_ERRORS.map((event) => ({ event, listeners: emitter.listeners(event) }));
    for (const event of STRAY_ERRORS) emitter.removeAllListeners(event).on(event, onError);
    this.restoreListeners = () => {
      for (const { event, listeners } of others) {
        emitter.off(event, onError);
        for (const listener of listeners) emitter.on(event, listener as () => void);
      }
    };
  }
}

/** Calls a test or hook in the style of mocha and Jest, where a function with a parameter waits for that callback. */
export function callTestFunction(fn: (...args: unknown[]) => unknown, context: object): unknown {
  if (fn.length === 0) return fn.call(context);
  return new RealPromise<void>((resolve, reject) => {
    const returned = fn.call(context, (error?: unknown) => (error ? reject(error) : resolve()));
    RealPromise.resolve(returned).catch(reject);
  });
}
