/** Which runs one test gets, and in what order. `useless_prove.py` has the same search for pytest. */
import type { Outcome } from '../../../shared/proof.js';
import { RealSet } from './built-ins.js';
import { type Attempt, type CaseResult, type FileJob, type Job, KIND, KINDS } from './protocol.js';

export interface Step {
  /** 0 for a control. */
  fault: number;
  traced?: boolean;
  /** Wait much longer before calling it a hang. */
  patient?: boolean;
}

export interface Run {
  outcome: Outcome | 'skip';
  hit: boolean;
  message?: string;
  /** The time that it took, less any that a busy machine added. */
  ms: number;
  /** In the order in which they were first reached. Empty unless the run was traced. */
  reached: number[];
  /** The part of `reached` that the test's body reached. */
  inBody: number[];
}

export type Found = Pick<CaseResult, 'status' | 'attempts' | 'message' | 'culprit' | 'passedOver'>;
type Steps<Result> = Generator<Step, Result, Run>;

/** A slow test that has failed under a fault stops sampling after this long. */
const SAMPLE_MS = 750;
/** A test that has caught nothing is given up after this long. One that has crashed cannot be convicted, so gets less. */
const SEARCH_MS = 10_000;
const SEARCH_AFTER_CRASH_MS = 1500;
/** Fewer failures than this could be chance, so one of them is repeated. */
const TRUSTED_FAILURES = 3;
const FUNCTIONS_TO_EMPTY = 4;
const PILOT_FAULTS = 160;
const PILOT_MS = 2000;

export class Search {
  private readonly attempts: Attempt[] = [];
  private readonly repeated = new RealSet<Attempt>();
  /** The failures since the test last passed. If it cannot pass again, the first of them broke it. */
  private unchecked: Attempt[] = [];
  private spentMs = 0;
  private passedOver = 0;

  constructor(
    private readonly job: Pick<Job, 'faults' | 'seed' | 'thorough' | 'subjects' | 'pilot'>,
    private readonly work: Pick<FileJob, 'avoid' | 'hasSubject' | 'isPilot'>,
  ) {}

  /** The steps after the test has passed once. */
  *steps(): Steps<Found> {
    // The faults come from this second run: code behind a cache is out of reach from now on.
    const control = yield { fault: 0, traced: true, patient: true };
    if (control.outcome !== 'pass') return { status: 'unrepeatable', attempts: [], message: control.message };
    const ordered = inSeededOrder(control.reached, this.job.seed);
    // Most of what a test reaches can be plumbing that none of these tests is about.
    const subjects = this.work.hasSubject ? this.job.subjects : [];
    const inSubject = ordered.filter((id) => subjects.some(([first, last]) => first <= id && id <= last));
    const faults = this.untried([...inSubject, ...ordered]);
    const functions = [...new RealSet([...control.inBody, ...control.reached])].filter(isEntry);

    yield* this.sample(faults.filter((id) => id % KINDS !== KIND.extra));
    if (this.work.isPilot) return (yield* this.control()) ? this.found('done') : this.poisoned();
    const clearest = functions.slice(0, FUNCTIONS_TO_EMPTY);
    for (const fault of this.untried(this.job.thorough ? clearest : [])) yield* this.attempt(fault);
    if (!(yield* this.verify('assertion'))) return this.poisoned();

    // A sample can clear a test, but only all of its faults can convict it.
    let status: Found['status'] = 'done';
    for (const fault of this.untried([...clearest, ...faults, ...functions.map((id) => -id)])) {
      if (this.has('assertion')) break;
      if (this.spentMs > (this.has('crash') ? SEARCH_AFTER_CRASH_MS : SEARCH_MS)) {
        status = 'budget';
        break;
      }
      const { outcome } = yield* this.attempt(fault);
      if (outcome === 'assertion' && !(yield* this.verify('assertion'))) return this.poisoned();
    }
    for (const outcome of ['crash', 'hang'] as const) {
      if (this.has('assertion') || (outcome === 'hang' && this.has('crash'))) break;
      if (!(yield* this.verify(outcome))) return this.poisoned();
    }
    return this.found(status);
  }

  private *sample(faults: number[]): Steps<void> {
    const { isPilot, hasSubject } = this.work;
    const settled = new RealSet(this.job.pilot.settled);
    const telling = hasSubject ? [] : this.job.pilot.telling.filter((fault) => faults.includes(fault));
    for (const fault of new RealSet([...telling.slice(0, this.job.faults >> 1), ...faults])) {
      const hasFailed = this.has('assertion') || this.has('crash');
      if (this.spentMs > (isPilot ? PILOT_MS : hasFailed ? SAMPLE_MS : SEARCH_MS)) break;
      if (this.attempts.length === (isPilot ? PILOT_FAULTS : this.job.faults)) break;
      if (settled.has(fault)) this.passedOver++;
      else yield* this.attempt(fault, true);
    }
  }

  private found(status: Found['status']): Found {
    return { status, attempts: this.attempts, passedOver: this.passedOver };
  }

  private *attempt(fault: number, sampled = false): Steps<Attempt> {
    const run = yield { fault };
    const attempt = { fault, sampled, ...resultOf(run) };
    this.spentMs += run.ms;
    this.attempts.push(attempt);
    this.unchecked = attempt.outcome === 'pass' ? [] : [...this.unchecked, attempt];
    return attempt;
  }

  /** Checks that the test still passes, and that its failures of this kind can be had again. False if it is poisoned. */
  private *verify(outcome: Outcome): Steps<boolean> {
    if (!(yield* this.control())) return false;
    const failures = this.failures(outcome);
    // A busy machine can cause any number of hangs.
    const isTrusted = outcome !== 'hang' && failures.length >= TRUSTED_FAILURES;
    if (isTrusted || failures.some((failure) => this.repeated.has(failure))) return true;
    for (const failure of failures) {
      const again = resultOf(yield { fault: failure.fault, patient: true });
      // A slow run that passes given time has passed. A failure that does not repeat settles nothing.
      Object.assign(failure, again, { hit: again.hit && (again.outcome !== 'pass' || outcome === 'hang') });
      if (again.outcome === 'pass') continue;
      this.repeated.add(failure);
      this.unchecked = [failure];
      if (!(yield* this.control())) return false;
      if (again.outcome === outcome) break;
    }
    return true;
  }

  private *control(): Steps<boolean> {
    if (this.unchecked.length === 0) return true;
    if ((yield { fault: 0, patient: true }).outcome !== 'pass') return false;
    this.unchecked = [];
    return true;
  }

  private poisoned(): Found {
    const attempts = this.attempts.filter((attempt) => !this.unchecked.includes(attempt));
    return { ...this.found('poisoned'), attempts, culprit: this.unchecked[0]?.fault };
  }

  /** A forced throw that merely comes out of the test is no failure of note. */
  private failures(outcome: Outcome): Attempt[] {
    const counts = ({ fault }: Attempt) => fault > 0 || outcome === 'assertion';
    return this.attempts.filter((attempt) => attempt.hit && attempt.outcome === outcome && counts(attempt));
  }

  private has(outcome: Outcome): boolean {
    return this.failures(outcome).length > 0;
  }

  private untried(faults: number[]): number[] {
    const closed = new RealSet([...this.work.avoid, ...this.attempts.map(({ fault }) => fault)]);
    return [...new RealSet(faults)].filter((fault) => !closed.has(fault));
  }
}

/** A test that skips itself under a fault has not failed. */
export function resultOf({ outcome, hit, message }: Run): Pick<Attempt, 'outcome' | 'hit' | 'message'> {
  return { outcome: outcome === 'skip' ? 'pass' : outcome, hit, message };
}

function isEntry(fault: number): boolean {
  return fault % KINDS === KIND.entry;
}

/** Every test draws from this one order, so tests of the same code are compared on the same faults. */
function inSeededOrder(faults: number[], seed: number): number[] {
  const salt = mix(seed);
  const ranked = faults.map((fault) => ({ fault, rank: mix(fault ^ salt) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ fault }) => fault);
}

/** MurmurHash3's finaliser. */
function mix(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
