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
interface ReportedLocation {
  start: { line: number; column?: number };
  end?: { line: number; column?: number };
}

export interface ReportedMutant {
  id: string;
  status: MutantStatus;
  mutatorName?: string;
  replacement?: string;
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
  files: Record<string, { mutants: ReportedMutant[] }>;
  /** A key is a path, a class name, or '' when the runner named no file. */
  testFiles?: Record<string, { tests: ReportedTest[] }>;
}
