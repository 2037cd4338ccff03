/** What `useless prove` finds by running each test with one fault switched on at a time. */

export const PROOF_VERDICTS = ['blind', 'runs-nothing', 'crashes-only', 'unknown', 'catches'] as const;

export type ProofVerdict = (typeof PROOF_VERDICTS)[number];

/** How one run of a test ended. */
export type Outcome = 'pass' | 'assertion' | 'crash' | 'hang';

/** Why a test has no verdict. */
export type UnknownCause =
  'skipped' | 'failing' | 'not-run' | 'not-repeatable' | 'budget' | 'elsewhere' | 'load-time' | 'types' | 'resources';

/** One wrong edit of production code. */
export interface Fault {
  file: string;
  line: number;
  /** A clause, such as "`token()` returns undefined". */
  change: string;
  /** The whole lines that it touches, without and with it. Long stretches are cut short. */
  before: string[];
  after: string[];
}

/** One site in a test file. */
export interface ProvedTest {
  file: string;
  line: number;
  /** Its full name. */
  test: string;
  verdict: ProofVerdict;
  /** A sentence that gives the evidence. */
  reason: string;
  /** Null unless the verdict is `unknown`. */
  cause: UnknownCause | null;
  /** Whether it fails `--check`. */
  gates: boolean;
  /** The faults that ran in it, and those under which it failed. */
  tried: number;
  caught: number;
  /** From -1 to 1: how much more of its sample it caught than the other tests that drew the same faults. */
  lift: number | null;
  /** Faults under which it passed, the clearest first. */
  survivors: Fault[];
  /** A fault under which it failed. */
  killer: Fault | null;
  /** Of its source, so that a result is not applied to a test that has been edited since. */
  hash: string;
}

export interface ProofSummary {
  tests: number;
  /** Those whose verdict is not `unknown`. */
  judged: number;
  gating: number;
  verdicts: Record<ProofVerdict, number>;
  /** The size of each test's sample, and the seed that drew it. */
  faults: number;
  seed: number;
}

export interface Proof {
  summary: ProofSummary;
  /** By file and line. */
  tests: ProvedTest[];
}

export type SavedTest = Omit<ProvedTest, 'cause'>;

/** What a saved result says of a scanned test. `unit` counts the tests of its file from 1. */
export interface MatchedProof extends SavedTest {
  unit: number;
}

/** The sample of `prove` without options, which `review --prove` also draws. */
export const DEFAULT_SAMPLE = { faults: 16, seed: 1 };
