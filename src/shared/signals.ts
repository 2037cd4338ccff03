/** What is counted for a test file and for each of its tests. Everything after this is SQL. */
import type { AuditFinding, TestAudit } from './audit.js';
import type { Features } from './strength.js';

export interface Counts {
  lines: number;
  /** Test declarations, skipped ones included. A parameterised test counts once. */
  tests: number;
  expects: number;
  /** Calls to asserting helpers of other files. They only widen the denominator of each share. */
  helperExpects: number;
  weakExpects: number;
  /** Assertions on a mock's calls. Those neither `With` nor `Counted` are bare. */
  callExpects: number;
  callExpectsWith: number;
  callExpectsCounted: number;
  sqlTextAsserts: number;
  /** Stubs and module mocks together. */
  mocks: number;
  /** A test counts all module mocks of its file. */
  moduleMocks: number;
  /** The part of `repoTextAsserts` that is about program text. */
  sourceTextAsserts: number;
  repoTextAsserts: number;
  /** Assertions against a literal. */
  literalExpects: number;
  fixtureImports: number;
  /** Assertions against a literal of several lines, and the lines that those occupy. */
  largeLiteralExpects: number;
  literalLines: number;
  /** Snapshots kept in a file of their own. */
  snapshotAsserts: number;
  inlineSnapshots: number;
  digestPins: number;
  countPins: number;
  deletedFileAsserts: number;
  /** Suites that skip on any condition. */
  gatedSuites: number;
  /** Tests that skip unless a tool, device or opt-in is present. */
  dependencyGates: number;
  /** Skips that depend on one person's disk. */
  machineGates: number;
  gitShellouts: number;
  pythonShellouts: number;
  /** Waits on the real clock, in a file without fake timers. */
  realWaits: number;
  machinePaths: number;
  /** Tests that never run. */
  skipped: number;
  focused: number;
}

/** Null when history was not read. */
export interface Churn {
  testCommits: number | null;
  sourceCommits: number | null;
  coChangeCommits: number | null;
}

export interface Timing {
  durationMs: number;
  failed: boolean;
}

/** Found by comparing the test files of one repository. A single test has none of it. */
export interface Likeness {
  duplicateOf: string | null;
  /** `share` is the part of this file's distinct lines that the other file has too, from 0 to 1. */
  similarTo: { file: string; share: number } | null;
  /** Lines in blocks that three or more files repeat, and the most files that share one such block. */
  sharedHarnessLines: number;
  sharedHarnessFiles: number;
}

export interface RowSignals extends Counts, Churn, Likeness {
  /** Relative to the scanned root, with forward slashes. */
  file: string;
  /** The module under test; null when none was found. */
  source: string | null;
  /** Its size, with a barrel counted as the modules behind it. */
  sourceLines: number | null;
  sourceFiles: number | null;
  /** Everything that the test imports from its source is literal data. */
  dataSubject: boolean;
  /** Null without a timing report. */
  durationMs: number | null;
  failed: boolean;
  /** A script that registers no tests, listed under `--standalone`. */
  standalone?: boolean;
}

export interface UnitSignals extends RowSignals {
  name: string;
  /** Suite titles and name, joined by spaces. */
  fullName: string;
  /** A regular expression for `fullName` at run time; null when that is exact. */
  titlePattern?: string | null;
  line: number;
  endLine: number;
  /** Cases that this declaration registers; null when only a run can tell. */
  staticCases?: number | null;
  /** What `strength` is estimated from; null for a test that is skipped or could not be read. */
  features?: Features | null;
  /** The first finding by which the audit gates it; null if there is none. */
  cannotFail?: Pick<AuditFinding, 'rule' | 'message'> | null;
  /** From `analyzeTest`, in place of `cannotFail`: what `score` runs the audit's rules on. */
  audit?: TestAudit;
}

export interface Signals extends RowSignals {
  /** In source order. Two tests can share a line. */
  units?: UnitSignals[];
}

/** The first and the last of some consecutive lines, counting from 1. */
export type Stretch = [first: number, last: number];
