import type { FileMutation, UnitMutation } from './mutation.js';
import type { RowSignals, UnitSignals } from './signals.js';
import type { Coefficients } from './strength.js';

export type SignalName = 'tautology' | 'weak' | 'mockBurden' | 'cost' | 'mirror' | 'environment' | 'skipped';

export type Weights = Record<SignalName, number>;

/** All that can be set of the judging: the weights of `score`, and the coefficients of `strength`. */
export type Weighting = Weights & { strength: Coefficients };

export type Finding =
  | 'cannot-fail'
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
  /** Why it cannot fail, if so; then most points first. */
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

/** What to ask while reading a file that has the finding. None of it is a reason to delete a test unread. */
export const FINDING_GUIDANCE: Readonly<Record<Finding, string>> = {
  'cannot-fail':
    'The test, or at least half of the tests in the file, would pass on a wrong result. Make each check what its title promises.',
  duplicate: 'Another file has the same text. Find out whether the two copies run against different code.',
  'overlapping-tests':
    'Nearly all of its lines are in another file. Compare the two: the few that differ may reach another entry point.',
  'source-inspection':
    'It mostly asserts on the text of repository files. Ask whether that text is a promise to someone, or only how the code is written today.',
  'restates-implementation':
    'It mostly repeats what the code does, or runs on one machine only. Name a real bug that would make it fail.',
  'external-dependency':
    'It needs a program, device or opt-in from outside. Decide whether it belongs with the unit tests or in a suite that provides those.',
  'oversized-unit':
    'The test strains against a very large module. Look for a seam in the source before reshaping the test.',
  'transcribes-fixture':
    'It copies data that must be pasted again at every change. Keep the values that are promised, and assert properties of the rest.',
  review: 'No one pattern dominates, but its reasons add up to a file worth reading.',
  clean: 'Nothing here calls for attention.',
};

/** In order of precedence: a row gets the first finding whose trigger fires. */
export const FINDING_ORDER = Object.keys(FINDING_GUIDANCE) as readonly Finding[];

type Ranked = { finding: string; score: number };

/** A sort key, higher for a worse row. What cannot fail is worse than all that can, whatever the scores. */
export function rankKey({ finding, score }: Ranked): number {
  return finding === 'cannot-fail' ? score + 1000 : score;
}

export function worstFirst(a: Ranked, b: Ranked): number {
  return rankKey(b) - rankKey(a);
}

type Located = { file: string; line?: number | null };

export function byPlace(a: Located, b: Located): number {
  return a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : a.file < b.file ? -1 : 1;
}
