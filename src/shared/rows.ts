import type { FileMutation, UnitMutation } from '../store/mutation/evidence.js';
import type { Coefficients } from '../store/strength/coefficients.js';
import type { RowSignals, UnitSignals } from './signals.js';

export type SignalName = 'tautology' | 'weak' | 'mockBurden' | 'cost' | 'mirror' | 'environment' | 'skipped';

export type Weights = Record<SignalName, number>;

/** All that can be set of the judging: the weights of `score`, and the coefficients of `strength`. */
export type Weighting = Weights & { strength: Coefficients };

export type Finding =
  | 'duplicate'
  | 'overlapping-tests'
  | 'source-inspection'
  | 'restates-implementation'
  | 'external-dependency'
  | 'oversized-unit'
  | 'transcribes-fixture'
  | 'review'
  | 'clean';

export interface Verdict {
  /** From 0 to 100, to one decimal; higher is more useless. */
  score: number;
  /** Each from 0 to 1, before its weight. */
  components: Record<SignalName, number>;
  /** Most points first. */
  reasons: string[];
  finding: Finding;
  /** From 0 to 100, to one decimal; higher is likelier to catch a bug. Null where no test runs. */
  strength: number | null;
  /** Up to three, the largest first. */
  strengthCauses: string[];
}

export interface ScoredUnit extends UnitSignals, Verdict {
  /** Present once a mutation report is joined; null if that has no evidence for this test. */
  mutation?: UnitMutation | null;
}

export interface Scored extends RowSignals, Verdict {
  /** Present once a mutation report is joined; null if that has no evidence for this file. */
  mutation?: FileMutation | null;
  units: ScoredUnit[];
}

export interface Summary {
  files: number;
  standaloneFiles: number;
  lines: number;
  tests: number;
  expects: number;
  weakExpects: number;
  mocks: number;
  moduleMocks: number;
  findings: Record<Finding, number>;
  median: number;
  p90: number;
  sharedHarnessLines: number;
  sharedHarnessFiles: number;
  units: number;
  flaggedUnits: number;
  /** Cases beyond one per site, from literal tables and loops. */
  staticCaseExpansion: number;
  dynamicCaseSites: number;
}
