/**
 * Checks an accusation in fresh processes. A test that has run before can pass under a fault for the wrong reason: a
 * cache keeps the faulty code from running, or a list still holds what the first run put there.
 */
import { groupBy } from '../../shared/collections.js';
import { type Attempt, type CaseResult, type FileJob, KIND, KINDS } from './plugins/protocol.js';
import type { Processes } from './rounds.js';
import type { Site } from './selection.js';

/** Each of these costs a process. */
const MOST_UNTRIED = 16;
const MOST_FUNCTIONS = 4;
const MOST_AT_LOAD_TIME = 6;
/** The cases of a table share their code, so only this many are confirmed, and any other that has untried faults. */
const CASES_PER_SITE = 2;

export interface Confirmation {
  key: string;
  finding: 'confirmed' | 'unneeded' | 'refuted' | 'not-repeatable' | 'budget' | 'elsewhere' | 'load-time';
  attempts: Attempt[];
  assertions: number | null;
}

export interface Suspect {
  site: Site;
  cases: CaseResult[];
}

interface Request {
  test: CaseResult;
  fault: number;
}

/** It is given the result of each request; null if the process died or the file did not load. */
type Steps<Result> = Generator<Request, Result, CaseResult | null>;

/** The sites that caught nothing and may yet be convicted, or that only crashed and may yet be cleared. */
export function isSuspect({ cases }: Suspect): boolean {
  const hasCaught = cases.some(({ attempts }) => attempts.some(({ hit, outcome }) => hit && outcome === 'assertion'));
  return !hasCaught && cases.every(({ status, spawned }) => /^(?:done|skipped|poisoned)$/.test(status) && !spawned);
}

export async function confirmAll(
  processes: Processes,
  suspects: Suspect[],
  onConfirmed: (confirmation: Confirmation) => void,
  onProgress: (left: number) => void,
): Promise<void> {
  const open = new Map<Steps<void>, Request>();
  const advance = (steps: Steps<void>, result: CaseResult | null) => {
    const next = steps.next(result);
    if (next.done) open.delete(steps);
    else open.set(steps, next.value);
  };
  for (const suspect of suspects) advance(confirmSite(processes, suspect, onConfirmed), null);

  // A fault can hang a file as it loads, so the limit for that is learnt from the processes that got to their test.
  let slowestMs = 0;
  while (open.size > 0 && !processes.isOutOfTime) {
    onProgress(open.size);
    // A file's modules are fresh only for the first test that uses them.
    const wave = [...groupBy(open, ([, { test }]) => test.file).values()].flatMap((waiting) => waiting.slice(0, 1));
    await processes.inBatches(wave, processes.launcher.isolatesFiles ? Infinity : 1, async (batch) => {
      const files = batch.map(([, { test, fault }]) => [test.file, aloneJob(test.key, fault)]);
      const [results, opened] = [new Map<string, CaseResult>(), new Set<string>()];
      let since = Date.now();
      const hasControl = batch.some(([, { fault }]) => fault === 0);
      await processes.run(
        Object.fromEntries(files),
        (entry) => {
          if (entry.is === 'opened') opened.add(entry.file);
          if (entry.is !== 'result') return;
          results.set(entry.result.key, entry.result);
          slowestMs = Math.max(slowestMs, Date.now() - since);
          since = Date.now();
        },
        hasControl ? undefined : 20_000 + 3 * slowestMs,
      );
      for (const [steps, { test }] of batch) {
        const result = results.get(test.key) ?? null;
        // A file that a dying process never came to is asked for again.
        const wasReached = opened.has(test.file) || opened.size === 0;
        if (result || (wasReached && !processes.isOutOfTime)) advance(steps, result);
      }
    });
  }
}

function aloneJob(key: string, fault: number): FileJob {
  return { wanted: null, done: [], skip: [], avoid: [], alone: { key, fault } };
}

function* confirmSite(processes: Processes, suspect: Suspect, onConfirmed: (found: Confirmation) => void): Steps<void> {
  const { site, cases } = suspect;
  const hasCrashed = cases.some(({ attempts }) => attempts.some(isFailure));
  const found: Confirmation[] = [];
  for (const [index, test] of cases.filter(({ reached }) => reached > 0).entries()) {
    const tried = test.attempts.filter(({ hit, fault }) => hit && fault > 0);
    const isNeeded = index < CASES_PER_SITE || tried.length < test.reached;
    const check = hasCrashed ? lookForAssertion : confirmCase;
    const confirmation = isNeeded ? yield* check(processes, site, test) : UNNEEDED;
    found.push({ key: test.key, ...confirmation });
    if (hasCrashed || !/^(?:confirmed|unneeded)$/.test(confirmation.finding)) break;
  }
  found.forEach(onConfirmed);
}

type Finding = Omit<Confirmation, 'key'>;

const UNNEEDED: Finding = { finding: 'unneeded', attempts: [], assertions: null };

/**
 * A test that crashes cannot be convicted, so it gets one fresh process at most: for the fault that poisoned it, or for
 * a function that it calls by name and passed without.
 */
function* lookForAssertion({ workspace }: Processes, site: Site, test: CaseResult): Steps<Finding> {
  const isCalled = (fault: number) => {
    const owner = workspace.ownerOf(site.language, fault)?.owner;
    return owner && site.text.includes(`${owner}(`);
  };
  const passed = test.attempts.filter(({ outcome, fault }) => outcome === 'pass' && fault % KINDS === KIND.entry);
  const fault = test.culprit ?? passed.find(({ fault }) => isCalled(fault))?.fault;
  const attempts = fault === undefined ? [] : ((yield { test, fault })?.attempts ?? []);
  if (attempts[0]?.outcome !== 'assertion') return UNNEEDED;
  const passesAlone = (yield { test, fault: 0 })?.status === 'done';
  return passesAlone ? { finding: 'refuted', attempts, assertions: null } : UNNEEDED;
}

function* confirmCase({ workspace }: Processes, site: Site, test: CaseResult): Steps<Finding> {
  const control = yield { test, fault: 0 };
  const attempts: Attempt[] = [];
  const end = (finding: Confirmation['finding']) => ({ finding, attempts, assertions: control?.assertions ?? null });
  if (control?.status !== 'done' || !control.trace) return end('not-repeatable');
  if (control.spawned) return end('elsewhere');

  const [inTest, inFile] = [wordsOf(site.text), wordsOf(site.fileText)];
  const ownerOf = (fault: number) => workspace.ownerOf(site.language, fault);
  const namedIn = (words: Set<string>, faults: number[]) => faults.filter((id) => words.has(ownerOf(id)?.owner ?? ''));
  const namedFirst = (faults: number[]) => [...new Set([...namedIn(inTest, faults), ...faults])];

  const { test: reached, setup } = control.trace;
  const outcomes = new Map(test.attempts.filter(({ hit }) => hit).map(({ fault, outcome }) => [fault, outcome]));
  const untried = reached.filter((fault) => !outcomes.has(fault));
  const functions = namedFirst(
    reached.filter((id) => id % KINDS === KIND.entry && (outcomes.get(id) ?? 'pass') === 'pass'),
  );
  // The test may check a constant, or the result of a call that was made before it began.
  const early = namedFirst(namedIn(inFile, setup).filter((id) => ownerOf(id)?.whole && !reached.includes(id)));

  const faults = [
    ...functions.slice(0, MOST_FUNCTIONS),
    ...early.slice(0, MOST_AT_LOAD_TIME),
    ...(untried.length > MOST_UNTRIED ? [] : untried),
  ];
  let isEarlyCodeOpen = early.length > MOST_AT_LOAD_TIME && !control.entered;
  for (const fault of new Set(faults)) {
    const died: Attempt = {
      fault,
      outcome: 'crash',
      hit: true,
      sampled: false,
      message: 'its process or its file failed',
    };
    const result = yield { test, fault };
    const attempt = result?.attempts[0] ?? died;
    // That a file cannot load without some function says nothing for the test, and leaves that function untried.
    if (!result && early.includes(fault)) isEarlyCodeOpen ||= !control.entered;
    // Nor is the test to blame for passing under a fault in code that it does not run.
    else if (isFailure(attempt) || !early.includes(fault)) attempts.push(attempt);
    if (attempt.hit && attempt.outcome === 'assertion') break;
  }
  if (attempts.some(isFailure)) return end('refuted');
  if (attempts.some(({ hit }) => !hit)) return end('not-repeatable');
  if (untried.length > MOST_UNTRIED) return end('budget');
  return end(isEarlyCodeOpen || reached.length === 0 ? 'load-time' : 'confirmed');
}

function isFailure({ hit, outcome, fault }: Attempt): boolean {
  return hit && outcome !== 'pass' && fault > 0;
}

export function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[\p{L}_$][\p{L}\d_$]*/gu));
}
