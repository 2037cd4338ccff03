/**
 * Loaded with `--require`. A failed hook makes mocha abandon its suite, so the trial calls the hooks and the body
 * itself, and mocha is told that every test passed.
 */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { lineIn, slashed } from './failures.js';
import type { Identity } from './protocol.js';
import { callTestFunction, closeFile, die, identify, installSwitch, job, openFile, roleOf, Trial } from './session.js';

interface Runnable {
  fn: (...args: unknown[]) => unknown;
  ctx: { runnable(runnable: Runnable): void; currentTest?: Test };
  pending: boolean;
  timeout(): number;
}

interface Test extends Runnable {
  file: string;
  parent: Suite;
  titlePath(): string[];
}

interface Suite {
  parent?: Suite;
  _beforeEach: Runnable[];
  _afterEach: Runnable[];
}

type Done = () => void;

const REGISTERS_TESTS = /^\s*(?:describe|context|suite|it|test)(?:\.\w+)?\(/m;

// The program that is running is the project's own mocha.
const Mocha = createRequire(process.argv[1] as string)('../lib/mocha.js');
const toProve = new Map<Test, Identity>();
const counts = new Map<string, number>();
const aloneIn = Object.keys(job.files).find((file) => job.files[file]?.alone);

installSwitch(globalThis);
if (aloneIn) openFile(aloneIn);
// A late error of an earlier attempt must not end the run.
Mocha.Runner.prototype._uncaught = () => {};
process.on('unhandledRejection', () => {});

/** Replaces a method. `replacement` gets the original, bound and with its arguments. */
function around<Self, Args extends unknown[]>(
  owner: Record<string, (this: Self, ...args: Args) => unknown>,
  name: string,
  replacement: (self: Self, original: () => unknown, ...args: Args) => unknown,
): void {
  const original = owner[name];
  owner[name] = function (...args) {
    return replacement(this, () => original?.apply(this, args), ...args);
  };
}

// The project's own list is kept, less the test files of other jobs: it may name files that only set things up.
around(Mocha.prototype, 'loadFilesAsync', (mocha: { files: string[] }, original) => {
  const listed = mocha.files.map((file) => slashed(resolve(file)));
  const kept = listed.filter((file) => file in job.files || !REGISTERS_TESTS.test(readFileSync(file, 'utf8')));
  mocha.files = kept.some((file) => file in job.files) ? kept : [...kept, ...Object.keys(job.files)];
  return original();
});

around(Mocha.Suite.prototype, 'addTest', (_suite, original, test: Test) => {
  const added = original();
  const file = test.file ?? '';
  const index = counts.get(file) ?? 0;
  counts.set(file, index + 1);
  const identity = identify('', file, index, test.titlePath(), lineIn(file, new Error().stack));
  const role = roleOf(identity);
  if (role === 'skip') test.pending = true;
  if (role === 'prove') toProve.set(test, identity);
  return added;
});

for (const name of ['hookDown', 'hookUp']) {
  around(Mocha.Runner.prototype, name, ({ test }: { test: Test }, original, _hooks: string, done: Done) =>
    toProve.has(test) ? done() : original(),
  );
}

around(Mocha.Runner.prototype, 'runTest', ({ test }: { test: Test }, original, done: Done) => {
  const identity = toProve.get(test);
  if (!identity) return original();
  return prove(test, new Trial(identity, test.timeout())).then(() => Mocha.Runner.immediately(done), die);
});

export const mochaHooks = {
  afterAll() {
    for (const file of Object.keys(job.files)) closeFile(file);
  },
};

async function prove(test: Test, trial: Trial): Promise<void> {
  const suites = suitesAround(test);
  const before = suites.toReversed().flatMap((suite) => suite._beforeEach);
  const after = suites.flatMap((suite) => suite._afterEach);
  const run = (part: 'hook' | 'body', runnable: Runnable) =>
    trial.guard(part, () => {
      runnable.ctx.runnable(runnable);
      if (part === 'hook') runnable.ctx.currentTest = test;
      const running = callTestFunction(runnable.fn, runnable.ctx);
      // It may have called `this.timeout()`.
      trial.timeoutMs = runnable.timeout();
      return running;
    });
  let skipped: boolean;
  do {
    trial.start();
    for (const hook of before) if (!trial.hasFailed) await run('hook', hook);
    if (!trial.hasFailed) await run('body', test);
    for (const hook of after) await run('hook', hook);
    // `this.skip()` marks its caller, and throws.
    skipped = [...before, test].some(({ pending }) => pending);
    for (const runnable of [...before, test]) runnable.pending = false;
  } while (await trial.finish({ skipped }));
}

/** Innermost first. */
function suitesAround({ parent }: Test | Suite): Suite[] {
  return parent ? [parent, ...suitesAround(parent)] : [];
}
