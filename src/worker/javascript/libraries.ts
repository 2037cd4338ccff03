import type { Node } from '../parse/tree.js';
import type { Call, Script } from './file.js';

/** Modules that export test functions, and the runner behind each. */
const RUNNERS: [RegExp, string][] = [
  [/^(?:vitest|vite-plus\/test|@effect\/vitest|@fast-check\/vitest)$/, 'vitest'],
  [/^(?:@jest\/globals|@fast-check\/jest)$/, 'jest'],
  [/^node:test$/, 'node:test'],
  [/^bun:test$/, 'bun'],
  [/^mocha$/, 'mocha'],
  [/^ava$/, 'ava'],
  [/^(?:tap|tape|tape-promise\/tape)$/, 'tap'],
  [/^(?:@playwright\/(?:test|experimental-ct-\w+)|playwright\/test)$/, 'playwright'],
  [/^@std\/testing\b|\/testing\/bdd\.ts$/, 'deno'],
  [/^uvu$/, 'uvu'],
  [/^(?:ember-)?qunit$/, 'qunit'],
  [/^(?:@hapi\/)?lab$/, 'lab'],
];

export interface RunnerTraits {
  /** Its assertions record a failure and go on, so that a `catch` does not take the failure away. */
  recordsFailures?: boolean;
  /** It waits for an asynchronous assertion that is not awaited, or fails the test that leaves one. */
  waitsForAssertions?: boolean;
  /** It fails a test in which no assertion ran. */
  countsAssertions?: boolean;
}

const TRAITS: Record<string, RunnerTraits> = {
  ava: { recordsFailures: true, waitsForAssertions: true, countsAssertions: true },
  bun: { waitsForAssertions: true },
  cypress: { recordsFailures: true },
  jasmine: { recordsFailures: true, waitsForAssertions: true },
  qunit: { recordsFailures: true, waitsForAssertions: true, countsAssertions: true },
  tap: { recordsFailures: true, waitsForAssertions: true },
  vitest: { waitsForAssertions: true },
};

/** What any of the runners does, since a test is accused only if it cannot fail under each. */
export function traitsOf(runners: string[]): RunnerTraits {
  return Object.assign({}, ...runners.map((runner) => TRAITS[runner]));
}

/** Runners whose module is itself the test function. */
export const CALLABLE_RUNNERS = new Set(['node:test', 'ava', 'tap', 'playwright']);

/** It is asked for each call, and mostly of the module that it was asked of last. */
let last: { module: string; runner: string | undefined } = { module: '', runner: undefined };

export function runnerOf(module: string): string | undefined {
  if (module === '') return undefined;
  if (module !== last.module) last = { module, runner: RUNNERS.find(([pattern]) => pattern.test(module))?.[1] };
  return last.runner;
}

/** Modules whose every export is an assertion. */
export const ASSERT_MODULE =
  /^(?:assert(?:\/strict)?|power-assert|uvu\/assert|@std\/assert\b.*|.*\/(?:asserts|assert\/\w+)\.ts)$/;

/** Packages whose objects have methods that assert: `aws-cdk-lib/assertions`, `@aws-cdk/assert`. */
export const ASSERTION_PACKAGE = /^[^.].*(?:\/|-)assert(?:ions?|s)?(?:-alpha)?$|^assertions?[-/]/;

/** A module whose function gives an object with node:assert's methods, and counts their calls against a plan. */
export const PLAN_MODULE = /(?:^|\/)tspl$/;

/** Modules that are themselves an `expect` function. */
export const EXPECT_MODULE = /^(?:expect|expect\.js|unexpected|must|assume)$/;

/** Only test code imports these. `assert` is not among them, since production code uses it too. */
export function isTestLibrary(specifier: string): boolean {
  return (
    runnerOf(specifier.replace(/^(?:npm|jsr):/, '')) !== undefined ||
    /^(?:chai|expect|expect\.js|should|sinon|supertest|expect-type|@testing-library\/.*)$/.test(specifier)
  );
}

export const FS_MODULE = /^(?:fs|fs\/promises|fs-extra|graceful-fs)$/;

// Cypress's commands, and the ones that a project or a plugin adds.

/** These fail when they do not find what they look for. */
export const CYPRESS_QUERY = /^(?:get|contains|find|wait|request|readFile)$/;

/** The rest of Cypress's own commands, with `mount` from its component testing, and the methods of its spies. */
const BUILT_IN = new Set(
  `and as blur check children clear clearAllCookies clearAllLocalStorage clearAllSessionStorage clearCookie
  clearCookies clearLocalStorage click clock closest dblclick debug document each end eq exec filter first fixture
  focus focused getAllCookies getAllLocalStorage getAllSessionStorage getCookie getCookies go hash intercept invoke
  its last location log mount next nextAll nextUntil not origin parent parents parentsUntil pause press prev prevAll
  prevUntil reload rightclick root route screenshot scrollIntoView scrollTo select selectFile server session
  setCookie shadow should siblings spread spy stub submit task then tick title trigger type uncheck url viewport
  visit window within wrap writeFile on once off state`.split(/\s+/),
);

export function isCustomCommand({ callee: { from, path }, name }: Call): boolean {
  const isChain = from === 'global' && path[0] === 'cy' && !/^(?:spy|stub)$/.test(path[1] ?? '');
  return isChain && name !== 'cy' && !BUILT_IN.has(name) && !CYPRESS_QUERY.test(name);
}

/** The commands that `Cypress.Commands.add` defines with a function of the project. */
export function definedCommands(script: Script): { name: string; body: Node }[] {
  return script.calls.flatMap(({ chain, args }) => {
    const name = /^Cypress\.Commands\.(?:add|addQuery|overwrite)$/.test(chain) && script.stringOf(args[0]);
    const body = name && args.at(-1);
    const isOwn = body && (script.functionOf(body) || script.nameOf(body).specifier.startsWith('.'));
    return name && isOwn ? [{ name, body }] : [];
  });
}
