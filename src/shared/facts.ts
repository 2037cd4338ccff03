/**
 * The one vocabulary that every language front end speaks. Facts depend on a file's text, extension
 * and {@link ExtractOptions} alone, so they can be cached by content; whatever needs another file is left as a
 * {@link Target} for the linker. A fact belongs to each block and definition whose span holds its start.
 */

export type Language = 'javascript' | 'python' | 'csharp' | 'swift';

/** `start` and `end` are UTF-16 offsets into the text with LF line ends; lines count from 1. */
export interface Span {
  start: number;
  end: number;
  line: number;
  endLine: number;
}

export interface Point {
  start: number;
  line: number;
}

/** An index into {@link Facts.targets}. */
export type TargetId = number;

/** What a name stands for, as far as one file can tell. */
export type Target =
  | { kind: 'local'; name: string; definition: number }
  /** `name` is the exported name, `default`, or `*` for the module; `member` is the property then read from it. */
  | { kind: 'import'; name: string; specifier: string; member?: string }
  | { kind: 'global'; name: string }
  /** `receiver.name(…)`, whatever the receiver is. */
  | { kind: 'method'; name: string };

/** A use of a name. Repeats within one function are reported once. */
export interface Reference {
  start: number;
  target: TargetId;
  called: boolean;
}

/** `source` is program text; `repo` is any other text kept in the repository, such as docs or a manifest. */
export type TextKind = 'source' | 'repo';

/** A test's own hooks; the modules that its file imports; and the runner's setup files. */
export const WRITERS = ['hooks', 'imports', 'setup-files'] as const;

/** What some test code depends on, with the variables of its own file followed. Code that may reach anything has none. */
export interface Reach {
  /** The names that it takes from other files. */
  imports: TargetId[];
  /** The names that it takes from modules that are mocked without a factory. */
  automocked: TargetId[];
  /** The runners and self-contained libraries that it uses. */
  libraries: string[];
  /** Who else can change the state that it reads. Each of these includes those before it. */
  changedBy?: (typeof WRITERS)[number];
}

export interface TestReach extends Reach {
  /** What its hooks depend on. */
  setup?: Reach;
  /** What it checks, if it reaches no production code. The likeliest comes first. */
  checks: Subject[];
  /** The modules whose types it checks a value against. */
  types: string[];
}

/** `function` and `class` are those of test code. `logic` is written in the test's body. */
export interface Subject {
  kind: 'function' | 'class' | 'mock' | 'library' | 'runtime' | 'logic' | 'literal';
  name: string;
  line?: number;
  file?: string;
}

export interface Definition extends Span {
  name: string;
  /**
   * `data` is a value made of literals only. A `method` is reached by its name, and not merely by using the
   * class or object that it lies in; so constructors, getters and disposers are not defined, and stay part of that.
   */
  kind: 'function' | 'method' | 'class' | 'value' | 'data';
  /**
   * Calling it, or what it returns, registers a block, as `base.extend(…)` and wrappers of `it` do.
   * `retitles`: it adds to the title, or puts suites of its own around or inside the block.
   */
  registers?: { kind: 'test' | 'suite'; skipped: boolean; retitles?: boolean };
  /** It is a function whose every call gives a promise or a coroutine. */
  isAsync?: boolean;
  /** It is the production code of a file that also holds tests. */
  production?: boolean;
  /** It is an alias or extension of an import, and registers whatever that registers. */
  extends?: TargetId;
  /** It holds or returns a file's text; `given` when its caller picks the file. */
  text?: TextKind | 'given';
  /** Only in a test-side file without tests. */
  reach?: Reach;
}

export interface Export {
  /** `*` passes on every export of `target`'s module. */
  name: string;
  target: TargetId;
}

/**
 * A registration site. `line` is where the registering call, or the function's name, begins;
 * `start` may lie before it, so that decorators and attributes are inside.
 */
export interface Block extends Span {
  /** What a `teardown` asserts counts for every test of the suite around it. */
  kind: 'test' | 'suite' | 'setup' | 'teardown';
  title: string;
  /** A regular expression for the titles it gets at run time; absent when `title` is exact. */
  titlePattern?: string;
  /** Cases per run of the enclosing suite, from its table and the loops around it; null when only a run can tell. */
  cases: number | null;
  /** Never runs: skip, todo or no body. Says nothing of the blocks around it. */
  skipped: boolean;
  focused: boolean;
  /** Its body calls nothing, and sets nothing that a teardown could check. */
  empty?: boolean;
  /** Of a test: how many different words and numbers its literals hold, and whether it waits for a result. */
  words?: number;
  waits?: boolean;
  purpose?: Purpose;
  reach?: TestReach;
  /**
   * The call goes to no known runner, so the linker decides whether this is a block and of which kind.
   * `presumed` says that the name alone is good enough when the import leads nowhere. `resembles` says why it may
   * be a test all the same: the function's `name`, a `title` that is a sentence, or only the `shape` of the call.
   */
  via?: { target: TargetId; presumed: boolean; resembles?: 'name' | 'title' | 'shape' };
}

/** What a test says that it is for, where that needs no assertion. */
export interface Purpose {
  /** `accepted`: some input is accepted or tolerated. `regression`: it names the issue that it reproduces. */
  kind: 'does-not-throw' | 'accepted' | 'compiles' | 'benchmark' | 'regression';
  /** A `mark` is a decorator, an attribute or a fixture. */
  source: 'title' | 'docstring' | 'comment' | 'mark' | 'suite' | 'path' | 'last call';
  quote: string;
  /** How many of its assertions only mark that it got to the end, as `assert True` does. */
  markers: number;
}

/** A class as the runner sees it. The linker puts these together, so that a test can be inherited across files. */
export interface TestClass extends Span {
  name: string;
  /** What a runner's report calls it: its name, after those of the classes around it. */
  title: string;
  /** In the order of look-up. `isCase`: by its name it is the framework's base class for tests, or derives from that. */
  bases: { targets: TargetId[]; isCase: boolean }[];
  /** The names that its body binds, each of which hides an inherited test or teardown. */
  members: string[];
  /**
   * When the runner makes a suite of it, short of `always`. `named`: unless it has a constructor. `presumed`: if it
   * is a test case, or has a base that cannot be found. `case`: only if it is a test case.
   */
  runs: 'always' | 'named' | 'presumed' | 'case' | 'never';
  /** Its tests are declared as such, so they count even if no suite that inherits them is found. */
  isAbstract?: boolean;
  /** Switches it and its subclasses on or off, whatever their names. */
  enabled?: boolean;
  hasConstructor?: boolean;
  /** `inherited` holds for its subclasses too. */
  skipped?: 'here' | 'inherited';
  /** How often it runs each test; null when only a run can tell. */
  cases: number | null;
  /** The blocks that are tests only if a suite has them, with what holds for each in any class. */
  tests: (Pick<Block, 'start' | 'cases' | 'skipped'> & { only?: 'case' | 'named' })[];
  /** The code that runs after each test, or around it. One with a name can be overridden. */
  teardowns: (Span & { name?: string })[];
}

export type AssertionKind =
  | 'equal' // the whole value
  | 'partial' // a part or pattern of it
  | 'bound' // greater, less or close
  | 'condition' // true or false
  | 'presence' // that there is a value, or of what type
  | 'error' // throws or rejects
  | 'call' // what a mock recorded
  | 'snapshot'
  | 'type' // enforced by the compiler
  | 'other'
  | 'implicit'; // fails the test without being written as an assertion: a throw, `done(err)`, `getByText`

/** What an assertion copies from somewhere else, so that it must be edited whenever that changes. */
export type Pin = 'digest' | 'count' | 'sql' | 'snapshot' | 'inline-snapshot' | 'deleted-file';

/** What an assertion looks at, and how closely. */
export interface Observation {
  /** Hashes of the text of its subject and of what it expects, by which repeats are told. */
  subject: number;
  expected: number;
  /** The characters that it expects, without white space; 0 when it denies them or expects nothing. */
  size: number;
  /** Passes when there is nothing: it is negated, or expects null, false or an empty value. */
  absence: boolean;
  /** The subject is what a call returned. */
  direct: boolean;
  /** Checks that a value is there or has a type, and not what it is. */
  shape?: boolean;
  /** Expects an HTTP status from 400 up. */
  errorStatus?: boolean;
}

export interface Assertion extends Span {
  kind: AssertionKind;
  /** As written, for people: `toEqual`, `assert.ok`. */
  matcher: string;
  negated: boolean;
  /** Passes for nearly any value. */
  weak: boolean;
  /** For kind `call`: that it happened, how often (never included), or with what. */
  call?: 'bare' | 'counted' | 'with';
  /** For kind `call`, where an ordinary matcher reads a mock's record and asks less than equality: that matcher's kind. */
  looseKind?: AssertionKind;
  /** Absent when nothing is compared with. `lines` is what a literal occupies, 0 for other expressions. */
  expected?: { literal: boolean; lines: number };
  /** Absent for an implicit one. */
  observes?: Observation;
  pin?: Pin;
  /** The subject is the text of a file of the repository. */
  text?: TextKind;
  /** The subject comes from an import that may read files; `path` is the kind of file that it was handed. */
  textVia?: { target: TargetId; path?: TextKind };
  /** The expression that an equality, not negated, has on both sides. */
  selfComparison?: string;
  /** Its failure is recorded on the spot, or is no ordinary exception, so a handler around a call of its function misses it. */
  escapesCaller?: boolean;
  /** It stands for a call that may assert, and counts only when the linker cannot follow this target. */
  unlessResolved?: TargetId;
  /** It checks only that a call of this import gave something, and so always holds if that is an async function. */
  ifAsync?: { target: TargetId; detail: string };
  /** Why this assertion, as written, cannot fail. */
  flaw?: Pick<Flaw, 'rule' | 'detail'>;
}

export type FlawRule =
  | 'incomplete-assertion' // written, but never applied: no matcher, a matcher not called, a comparison dropped
  | 'unawaited-assertion' // the test is over before it settles
  | 'unreachable-assertion' // no passing run gets there
  | 'swallowed-failure' // a handler takes the failure away
  | 'conditional-assertion' // the code under test decides whether any assertion runs
  | 'always-true' // passes by construction
  | 'no-production-code' // nothing of the repository can decide the outcome
  | 'only-setup-runs' // production code runs in a hook, and the assertions are about something else
  | 'mock-tests-itself' // the test gets back what it gave a stub
  | 'never-runs'; // an empty table or suite, or a test that a later one overwrites

/** A defect of a stretch of test code, as opposed to one assertion. */
export interface Flaw extends Span {
  rule: FlawRule;
  /** One clause in this file's own values: "`expect(total)` has no matcher". */
  detail: string;
  /**
   * `span`: no assertion or helper call that starts in the span can fail; it is reported only if there is one.
   * `test`: the same for each test that it overlaps, which is reported in any case.
   * `nothing`: it disables no assertion, and is reported as it stands.
   */
  disables: 'span' | 'test' | 'nothing';
}

/** A `cant-fail-ok: <reason>` comment. */
export interface Exemption extends Point {
  reason: string;
  /** For a comment on a line of its own: where the code of the next line starts. */
  above?: number;
}

/** A test in a form that the front end cannot read. */
export interface Unrecognised {
  line: number;
  /** The form, for a message: "`scenario(…)`". */
  what: string;
}

export interface Mock extends Point {
  /** A `module` mock replaces code behind the subject's back; a `stub` is handed to it. */
  kind: 'module' | 'stub';
  /** The module that is replaced for the whole file. */
  specifier?: string;
}

export interface Effect extends Point {
  kind: 'git' | 'python' | 'wait' | 'fake-timers' | 'machine-path' | 'fixture-import';
}

/** A conditional skip. Its span is what it guards: a test, a suite, a helper or the file. */
export interface Gate extends Span {
  /** `machine`: one person's disk. `dependency`: a tool, device or opt-in. `platform`: anything else. */
  on: 'platform' | 'dependency' | 'machine';
  /** Guards a suite or the file, not one test. */
  suite: boolean;
}

export interface Facts {
  language: Language;
  lines: number;
  /** Test code or its support. For other modules the lists from `references` on are empty. */
  testSide: boolean;
  /** Where the parser lost its way, and may have lost a test or a call. Valid code has none. The rest is still reported. */
  syntaxErrors: Span[];
  /** The specifiers of the modules it loads at run time, in order. */
  imports: string[];
  exports: Export[];
  definitions: Definition[];
  targets: Target[];
  /** This list and the located ones below are sorted by `start`. */
  references: Reference[];
  blocks: Block[];
  assertions: Assertion[];
  mocks: Mock[];
  effects: Effect[];
  gates: Gate[];
  flaws: Flaw[];
  exemptions: Exemption[];
  /** In order. Absent where a test is a test whichever class inherits it. */
  classes?: TestClass[];
  /** The runner looks for tests among all the names of this module, including those that it imports. */
  collectsImports?: boolean;
  /** What runs after every test of this file, and of each file that has this one as a companion or imports from it. */
  sharedTeardowns?: Span[];
  /** What the code outside its functions and tests depends on. */
  loading?: Reach;
  /** What that code depends on together with the hooks outside any suite. */
  hooks?: Reach;
  /** What looks like a test and is not among `blocks`. It makes the file unread. */
  unrecognised?: Unrecognised[];
  /** `vitest`, `node:test`…; null when the file uses globals that several runners share. */
  runner: string | null;
  /** What stands between a suite's title and the next in a test's full name; a space if absent. */
  titleSeparator?: string;
  /** A 32-bit hash of each line that says something (no imports, comments or bare punctuation), in order. */
  lineHashes: number[];
}

/** What the project's settings say about the runner of one file. */
export interface RunnerSettings {
  /** The runners that may run the file. One that the file imports overrules them. */
  runners?: string[];
  /** A setting or a setup file fails every test in which no assertion ran. */
  requiresAssertions?: boolean;
  /** Absent if no configuration of pytest applies to the file. */
  pytest?: {
    /** Its name matches `python_files`. */
    collected: boolean;
    /** Regular expressions for `python_classes` and `python_functions`. */
    classes: string;
    functions: string;
    /** How the full names of the tests that `--deselect` takes out begin. */
    deselected: string[];
  };
}

export interface ExtractOptions {
  /** The path marks it as test code. Otherwise it is test-side only if it imports a test library. */
  testSide: boolean;
  /** Parse with the grammar; false parses JavaScript with Babel. */
  ast: boolean;
  settings?: RunnerSettings;
}
