/** Stryker's report format. Stored reports leave out much that its schema requires, so little is required here. */

export const MUTANT_STATUSES = [
  'Killed',
  'Survived',
  'NoCoverage',
  'Timeout',
  'CompileError',
  'RuntimeError',
  'Ignored',
  'Pending',
] as const;

export type MutantStatus = (typeof MUTANT_STATUSES)[number];

/** Lines and columns count from 1, and `end` is exclusive. */
export interface ReportedLocation {
  start: { line: number; column?: number };
  end?: { line: number; column?: number };
}

export interface ReportedMutant {
  id: string;
  status: MutantStatus;
  statusReason?: string;
  mutatorName?: string;
  replacement?: string;
  /** Stands for `replacement` in a reduced report. */
  replacementHash?: string;
  location?: ReportedLocation;
  /** Ids of tests. Stryker.NET writes "every test" as an empty list. */
  coveredBy?: string[];
  killedBy?: string[];
  /** Runs when its module loads, so tests that do not cover it can kill it. */
  static?: boolean;
}

export interface ReportedTest {
  /** Unique within one report only. */
  id: string;
  name: string;
  location?: ReportedLocation;
}

export interface MutationReport {
  schemaVersion?: string;
  /** The folder of the run, on whatever machine that was. Relative keys start there. */
  projectRoot?: string;
  config?: { testRunner?: string; coverageAnalysis?: string; disableBail?: boolean; ignoreStatic?: boolean };
  /**
   * Only from `useless mutate`: false if every covered mutant was run with every test. `covered` is the number that
   * the sample was drawn from, and `filtered` says that `--filter` left tests out.
   */
  sample?: false | { covered: number; filtered: boolean };
  files: Record<string, { mutants: ReportedMutant[] }>;
  /** A key is a path, a class name, or '' when the runner named no file. */
  testFiles?: Record<string, { tests: ReportedTest[] }>;
}
