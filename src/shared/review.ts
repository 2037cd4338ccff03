/** What `review` compares, and what it reports. The paths of both are relative to the root. */

export const CHANGE_KINDS = {
  'cannot-fail': {
    summary: 'A new or changed test has a gating finding that it did not have.',
    repair: 'Assert on the result or the effect that the title promises.',
  },
  focused: {
    summary: 'A test or suite was focused, so the runner leaves out the others.',
    repair: 'Remove the `.only`.',
  },
  weakened: {
    summary: 'An assertion was removed or loosened.',
    repair: 'Restore the check. If the right value changed, expect the new value just as exactly.',
  },
  skipped: {
    summary: 'A test that ran is now skipped.',
    repair: 'Run the test again, and fix what makes it fail.',
  },
  removed: {
    summary: 'A test, or some of its cases, is gone.',
    repair: 'Restore the test, unless the behaviour that it checked is gone too.',
  },
  exempted: {
    summary: 'A `cant-fail-ok` comment was added, so the test is not judged.',
    repair: 'Check that the reason holds. If not, remove the comment and give the test an assertion.',
  },
  excluded: {
    summary: 'A setting or a baseline now keeps tests from running or from being judged.',
    repair: 'Check that the entry is deliberate. If not, remove it and repair the tests.',
  },
  repaired: { summary: 'A finding is gone, or a check became exact.', repair: null },
} as const;

export type ChangeKind = keyof typeof CHANGE_KINDS;

export interface FileLine {
  file: string;
  line: number;
}

/** For a removed test, `file` and `line` are where it stood at the base. */
export interface Change extends FileLine {
  kind: ChangeKind;
  /** The test's full name; null for a setting. */
  test: string | null;
  /** Whether it fails `--check`. */
  gates: boolean;
  message: string;
  repair: string | null;
  /** The code of an assertion at the base and now. */
  before: string | null;
  after: string | null;
}

/** A change, with what is needed to find a changed line for it. */
export interface LocatedChange extends Change {
  /** The test's number in its file, from 1; null for a setting, and for a test that is gone. */
  unit: number | null;
  /** The assertion or setting that it is about. With `atBase`, the lines are those of the base. */
  site: FileLine & { endLine: number; atBase: boolean };
}

export interface SuiteCounts {
  tests: number;
  cannotFail: number;
  skipped: number;
}

/** How closely an assertion pins its subject down. */
export const EXACTNESS = { dead: 0, presence: 1, partial: 2, exact: 3 } as const;

/** What an assertion demands, in terms that can be compared across matchers and languages. */
export interface Precision {
  /** One of {@link EXACTNESS}; null when the assertion is not understood. */
  exactness: number | null;
  /**
   * `whole` compares with a written string or collection, and `value` with any other value but a `boolean`. `truth` is
   * a bare condition, `subset` some fields of an object, and `count` the number of a mock's calls.
   */
  form:
    | 'whole'
    | 'value'
    | 'boolean'
    | 'truth'
    | 'size'
    | 'subset'
    | 'arguments'
    | 'count'
    | 'error'
    | 'no-error'
    | 'other';
  negated: boolean;
  /** If it expects nothing: 1 for undefined, 2 for null, 3 for false, zero or empty. */
  expectsNothing: number | null;
  /** For a check of presence: the highest `expectsNothing` that fails it. */
  refusesNothing: number | null;
  /** How many conditions it joins, and how many wildcards stand in its expected value. */
  parts: number;
  wildcards: number;
  absoluteTolerance: number | null;
  relativeTolerance: number | null;
}

/** One assertion that a test runs. That of a helper appears once for each call. */
export interface ComparedCheck extends Precision {
  /** Hashes that ignore layout. `code` covers the call of the helper too. */
  code: string;
  subject: number | null;
  expected: number | null;
  /** Its expected value is not written out, so it may stand for the rows of a table. */
  isComputed: boolean;
  /** It counts only when it is new, and then it may stand for any other: a throw, or one of several overloads. */
  isUncertain: boolean;
  literals: string[];
  names: string[];
  /** As a report quotes it. */
  text: string;
  /** The call in the test that leads to it, if it is in a helper. */
  via: string | null;
  /** Why it cannot fail. */
  flaw: string | null;
  /** The line in the test's own file. */
  line: number;
  siteFile: string;
  siteLine: number;
  siteEndLine: number;
}

/** A test of a file that the change reaches. */
export interface ComparedTest {
  file: string;
  unit: number;
  /** Hashes that ignore layout, comments and the title. `deepCode` covers its helpers too. */
  code: string;
  deepCode: string;
  /** The different names and literals of its body, and of its body and helpers. */
  words: string[];
  deepWords: string[];
  /** The innermost focused block around it, which may be the test itself. */
  focusKind: 'test' | 'suite' | null;
  focusLine: number | null;
  /** It is skipped under some condition. */
  isConditional: boolean;
  /** The reason and the line of its own `cant-fail-ok` comment. */
  reason: string | null;
  reasonLine: number | null;
  /** At the base: the production code that it used, and that the change deletes. */
  lostSubject: string | null;
  /** Its file cannot be read on the other side, so nothing is known about what became of it, or where it came from. */
  isUnknown: boolean;
  checks: ComparedCheck[];
}
