/** The globals, members and packages that are known to lead to no code of the repository. */

/**
 * `runtime` and `library` only compute. `settable`, `shared` and `page` hold state that other code can change.
 * `environment` can read the repository's files and settings.
 */
type Kind = 'runner' | 'runtime' | 'library' | 'settable' | 'shared' | 'page' | 'environment';

const RUNTIME = `Object Array String Number Boolean Symbol BigInt Math JSON Map Set WeakMap WeakSet WeakRef Promise RegExp
  Error TypeError RangeError SyntaxError ReferenceError AggregateError parseInt parseFloat isNaN isFinite NaN Infinity
  undefined arguments encodeURIComponent decodeURIComponent encodeURI decodeURI Reflect Proxy ArrayBuffer DataView
  Uint8Array Uint16Array Uint32Array Int8Array Int16Array Int32Array Float32Array Float64Array Buffer URL URLSearchParams
  TextEncoder TextDecoder structuredClone AbortController AbortSignal atob btoa`;

const GLOBALS: Partial<Record<Kind, string>> = {
  runner: `describe context suite it test specify xit xdescribe xtest fit fdescribe before after beforeAll afterAll
    beforeEach afterEach expect assert fail vi vitest jest jasmine spyOn sinon QUnit`,
  runtime: RUNTIME,
  settable: `Date Intl performance crypto setTimeout clearTimeout setInterval clearInterval setImmediate queueMicrotask Event
    EventTarget`,
  shared: 'console',
  page: `document localStorage sessionStorage navigator addEventListener removeEventListener dispatchEvent CustomEvent
    MessageEvent KeyboardEvent MouseEvent HTMLElement Element Node`,
};

const GLOBAL_KINDS = new Map(
  Object.entries(GLOBALS).flatMap(([kind, names]) => wordsOf(names).map((name) => [name, kind as Kind])),
);

export function globalKind(name: string, member: string | undefined): Exclude<Kind, 'library'> | undefined {
  if (name === 'process')
    return /^(?:nextTick|hrtime|memoryUsage|platform)$/.test(member ?? '') ? 'settable' : 'environment';
  return GLOBAL_KINDS.get(name) as Exclude<Kind, 'library'> | undefined;
}

const MODULES: [Kind, RegExp][] = [
  [
    'runner',
    /^(?:vitest|@jest\/globals|node:test|bun:test|mocha|ava|tape|qunit|uvu(?:\/assert)?|assert(?:\/strict)?|chai|expect|sinon|@testing-library\/jest-dom(?:\/.*)?|reflect-metadata|@std\/(?:assert|testing|expect)\b.*|https:\/\/deno\.land\/std[^/]*\/(?:assert|testing)\/.*)$/,
  ],
  [
    'library',
    /^(?:path(?:\/posix|\/win32)?|url|util|events|buffer|crypto|stream|string_decoder|querystring|zlib|timers\/promises|perf_hooks|lodash(?:-es)?(?:[./]\w+)?|ramda|zod(?:\/v\d)?|yup|joi|ajv|date-fns|dayjs|luxon|moment|uuid|nanoid|semver|yaml|js-yaml|rxjs(?:\/operators)?|immer|immutable|eventemitter3|react|preact)$/,
  ],
  ['page', /^(?:@testing-library\/(?:dom|react|preact|user-event)|react-dom(?:\/client|\/test-utils)?)$/],
  ['environment', /^(?:fs(?:\/promises)?|fs-extra|os|process|dotenv(?:\/config)?)$/],
];

export function moduleKind(module: string): Kind | undefined {
  return MODULES.find(([, pattern]) => pattern.test(module))?.[0];
}

/** What runners put on a test's context, or on `this`. */
export const TEST_CONTEXT =
  /^(?:expect|assert|task|skip|todo|signal|annotate|onTest\w+|mock|plan|end|diagnostic|comment|log|timeout|slow|retries|teardown)$/;

const OTHER_MEMBERS = `length size stack cause value done status reason index groups next return throw only each for concurrent
  sequential skip skipIf runIf todo not soft poll fn spyOn mock mocked calls results instances lastCall contexts type
  invocationCallOrder any anything objectContaining arrayContaining stringContaining stringMatching closeTo assertions
  hasAssertions hoisted waitFor isMockFunction createSpy createSpyObj returnValue returnValues callFake resolveTo count
  stub spy returns callsFake restore args firstCall strict on once off emit addListener removeListener removeAllListeners listenerCount log warn error info debug now nextTick
  hrtime memoryUsage heapUsed platform`;
const MOCK_MEMBER =
  /^(?:mock[A-Z]\w+|\w+All(?:Mocks|Timers|Globals|Envs)\w*|\w+Timers(?:ByTime)?(?:Async)?|setSystemTime|resetModules|stub(?:Env|Global))$/;

const STANDARD_MEMBERS = new Set([
  ...wordsOf(OTHER_MEMBERS),
  ...[...wordsOf(RUNTIME), 'Date', 'Function', 'EventTarget'].flatMap((name) => {
    const value = Reflect.get(globalThis, name);
    const holders = [value, value?.prototype, Object.getPrototypeOf(Uint8Array.prototype)];
    return holders.flatMap((holder) => (holder instanceof Object ? Object.getOwnPropertyNames(holder) : []));
  }),
  ...Object.getOwnPropertyNames(Object.prototype),
]);

/** A member of the language's own objects, or of a runner's. No module of a repository is needed for it to exist. */
export function isStandardMember(name: string): boolean {
  return STANDARD_MEMBERS.has(name) || MOCK_MEMBER.test(name);
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/);
}
