import type { AuditRule } from './audit-rules.js';
import type { AssertionKind, FlawRule, Language, Purpose } from './facts.js';

/** What the audit observed in one file. */
export interface FileAudit {
  /** In the order of the file's units. */
  tests: TestAudit[];
  /** Those outside every test: an empty suite, a dead assertion in a helper. */
  flaws: LocatedFlaw[];
}

export interface TestAudit {
  skipped: boolean;
  /** The reason of its `cant-fail-ok` comment. */
  exemption: string | null;
  /** A syntax error or an unreadable helper may hide what it asserts. */
  unread: boolean;
  /** It depends on no function, constant, file or process of the repository. This is not stored. */
  runsNoProduction?: boolean;
  /** Its body calls nothing. */
  empty: boolean;
  purpose?: Purpose;
  /** How many test-side definitions it reaches. */
  helpers: number;
  oracles: Oracle[];
  /** Those that disable no oracle, or all of them at once. */
  flaws: LocatedFlaw[];
}

/** One way in which a test could fail. */
export interface Oracle {
  line: number;
  /**
   * `own`: an assertion in its body. `subtest`: one in a test inside it. `helper`: a use of test-side code that reaches
   * one. `name`: a call that is named like one. `teardown`: one that runs after each test of its suite.
   */
  origin: 'own' | 'subtest' | 'helper' | 'name' | 'teardown';
  /** For a helper, `call` or `implicit` when all that it reaches is of that kind, and otherwise `other`. */
  kind: AssertionKind;
  /** The matcher, or the name that is used. */
  matcher: string;
  weak: boolean;
  selfComparison?: string;
  /** Why it cannot fail after all. */
  flawRule?: FlawRule;
  flawDetail?: string;
}

export interface LocatedFlaw {
  rule: FlawRule;
  line: number;
  detail: string;
  /** No oracle of the test counts. */
  fatal: boolean;
}

export interface AuditFinding {
  rule: AuditRule;
  file: string;
  /** Where the test is declared; for a finding outside every test, where it is. */
  line: number;
  endLine: number;
  /** The test's full name; null outside every test. */
  test: string | null;
  /** Where the offending assertion is; `line` when there is none. */
  evidenceLine: number;
  /** Whether it fails `--check`. */
  gates: boolean;
  /** What fired, in this run's values. */
  message: string;
  repair: string;
}

export interface Counted {
  files: number;
  /** Registration sites. Each is judged, skipped, exempted or unread. */
  tests: number;
  judged: number;
  skipped: number;
  exempted: number;
  unread: number;
  /** Judged tests whose self-comparison was let pass because of their name. */
  declined: number;
}

export interface Coverage extends Counted {
  languages: Partial<Record<Language, Counted>>;
}

export interface Audit {
  coverage: Coverage;
  /** By file and line. */
  findings: AuditFinding[];
}
