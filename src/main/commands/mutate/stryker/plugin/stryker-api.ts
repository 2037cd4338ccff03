/** The parts of Stryker's plugin interface that we use. Stryker is the repository's dependency, not ours. */
import type { MutantStatus } from '../../../../evidence/mutation/report.js';

export interface TestResult {
  /** In Jest and mocha, only the full name. */
  id: string;
  name: string;
  status: number;
  fileName?: string;
  /** Added by our plugin: the index of its Jest project. */
  project?: number;
}

export const TEST_FAILED = 1;
export const TEST_SKIPPED = 2;

export interface DryRunResult {
  status: 'complete' | 'error' | 'timeout';
  tests?: TestResult[];
  errorMessage?: string;
}

interface MutantRunOptions {
  timeout: number;
  /** Added by our plugin: the files and projects of the covering tests. */
  places?: Pick<TestResult, 'fileName' | 'project'>[];
}

export interface MutantRunResult {
  status: 'killed' | 'survived' | 'timeout' | 'error';
  killedBy?: string[];
  nrOfTests?: number;
}

export interface TestRunner {
  dryRun(options: unknown): Promise<DryRunResult>;
  mutantRun(options: MutantRunOptions): Promise<MutantRunResult>;
}

export interface Outcome {
  status?: MutantStatus;
  statusReason?: string;
  killedBy?: string[];
  testsCompleted?: number;
}

export interface Mutant extends Outcome {
  id: string;
  fileName: string;
  mutatorName: string;
  replacement: string;
  location: Record<'start' | 'end', { line: number; column: number }>;
  coveredBy?: string[];
}

export interface MutantPlan {
  plan: 'Run' | 'EarlyResult';
  mutant: Mutant;
  runOptions?: MutantRunOptions;
}

export interface RunnerPlugin {
  kind: string;
  name: string;
  factory: ((...injected: unknown[]) => TestRunner) & { inject?: readonly string[] };
}
