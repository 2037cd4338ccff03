/**
 * What the prover and a runner's plugin tell each other: a job file one way, and a log of JSON lines the other.
 * `useless_prove.py` follows the same protocol.
 */
import type { Fault, Outcome } from '../../../shared/proof.js';

export const JOB_VARIABLE = 'USELESS_PROVE_JOB';
/** The global function that instrumented code asks whether a fault is on. */
export const SWITCH = '__useless__';

/**
 * A fault's id is a positive number whose remainder by `KINDS` is its kind, so a plugin needs no table of faults.
 * The negated id of an `entry` fault makes that function throw. 0 is no fault.
 */
export const KINDS = 4;
export const KIND = {
  ordinary: 0,
  /** The function returns at once. */
  entry: 1,
  /** Of a sort that mutation testers lack. It is never sampled, so that lift stays comparable with theirs. */
  extra: 2,
} as const;

/** A Python fault's id also holds the index of its file in `sources`. */
export const PYTHON_IDS_PER_FILE = 2 ** 20;

export interface Job {
  /** The prover's process. A plugin stops when it is gone. */
  pid: number;
  log: string;
  /** The copy of the repository, and the user's own. */
  top: string;
  original: string;
  /** A folder that lasts for the whole run. */
  cache: string;
  /** The production files. Every path of a job is absolute, and in the copy. */
  sources: string[];
  files: Record<string, FileJob>;
  faults: number;
  seed: number;
  /** The first and last ids of the faults in each source that some file of the run is the test of. */
  subjects: [number, number][];
  pilot: PilotFindings;
  /** Also empty the first functions that a test calls, since those faults make the clearest evidence. */
  thorough: boolean;
}

export interface PilotFindings {
  /** Faults that some pilot tests passed under and others failed under, the most evenly divided first. */
  telling: number[];
  /** Faults that they all treated alike, which samples pass over. */
  settled: number[];
}

export interface FileJob {
  /** The tests to prove; null for all. `title` is a regular expression, for tests whose line is unknown. */
  wanted: { line: number; endLine: number; title: string }[] | null;
  /** Whether it is the test of one of the job's `subjects`. */
  hasSubject?: boolean;
  /** Run only the wanted tests, each with a long sample and no search. */
  isPilot?: boolean;
  /** Cases that have a result. They run once, since later tests may depend on them. */
  done: string[];
  /** Cases that must not run at all. */
  skip: string[];
  /** Faults that killed or poisoned an earlier process. */
  avoid: number[];
  /** Run only this case, once, with this fault on from before the file loads. */
  alone?: { key: string; fault: number };
}

/** One test as the runner sees it. A table of cases is one site in the source, and many cases. */
export interface Identity {
  /** The same in every process. */
  key: string;
  file: string;
  /** Those of its suites, then its own. */
  titles: string[];
  line: number | null;
}

export interface Attempt {
  fault: number;
  outcome: Outcome;
  /** Whether the faulty code ran. If it did not, the outcome says nothing about the fault. */
  hit: boolean;
  sampled: boolean;
  message?: string;
}

export interface CaseResult extends Identity {
  /**
   * `tainted`: it failed with no fault on, in a process where faults had been on.
   * `poisoned`: it kept failing after `culprit` was switched off.
   */
  status: 'done' | 'budget' | 'skipped' | 'failing' | 'unrepeatable' | 'tainted' | 'poisoned';
  attempts: Attempt[];
  /** How many settled faults its sample passed over. */
  passedOver?: number;
  /** How many faults its first run reached. */
  reached: number;
  /** Whether its body, as opposed to its hooks, entered production code. */
  entered: boolean;
  /** Whether it started a process or a thread that runs code of its own. */
  spawned: boolean;
  /** How many assertions the runner counted; null if it counts none. */
  assertions: number | null;
  message?: string;
  culprit?: number;
  /** From a run alone with no fault: the faults that it reached, and those reached outside any test. */
  trace?: { test: number[]; setup: number[] };
}

export type LogEntry =
  | { is: 'opened'; file: string }
  | { is: 'closed'; file: string }
  | { is: 'begun'; test: Identity }
  /** Written before each run of a test, so that a process that dies names its killer. */
  | { is: 'running'; key: string; fault: number; limitMs: number | null }
  | { is: 'result'; result: CaseResult }
  /** Python is instrumented as it is imported, so its plugin describes the faults. */
  | { is: 'fault'; id: number; fault: Described }
  | { is: 'refused'; why: string };

export interface Described extends Fault {
  /** The function or top-level variable that holds it. */
  owner: string;
  /** It undoes all of its owner: the function is emptied, or the variable gets another value. */
  whole: boolean;
}
